"""Bank statement files. The way in is `reader.read_statement`; its types are in `model`."""
