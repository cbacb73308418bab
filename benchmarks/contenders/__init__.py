"""The systems that `jobs.py` compares. Each offers the same four pieces of work."""
