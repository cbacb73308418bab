"""The accounting app: bank transactions, annotated from the receipts in your mail."""
