"""What users, automations and other apps can ask of the ledger."""

from . import accounts, corrections, mail, questions, readings, spreadsheet, statements

__all__ = ["accounts", "corrections", "mail", "questions", "readings", "spreadsheet", "statements"]
