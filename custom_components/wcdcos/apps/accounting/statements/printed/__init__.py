"""Statements that are text PDFs. Their rows count only if the statement's own figures agree."""

from .reader import read_pdf

__all__ = ["read_pdf"]
