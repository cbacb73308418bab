"""Where transactions and receipts come from."""
