"""What users, automations and other apps can ask of the ledger."""

from . import accounts, corrections, questions, settling, spreadsheet, statements

__all__ = ["accounts", "corrections", "questions", "settling", "spreadsheet", "statements"]
