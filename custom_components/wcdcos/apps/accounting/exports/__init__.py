"""What users, automations and other apps can ask of the ledger."""

from . import corrections, questions, settling, spreadsheet

__all__ = ["corrections", "questions", "settling", "spreadsheet"]
