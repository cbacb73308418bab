"""What users, automations and other apps can ask of the ledger."""

from . import accounts, corrections, mail, questions, settling, spreadsheet, statements

__all__ = ["accounts", "corrections", "mail", "questions", "settling", "spreadsheet", "statements"]
