"""Checks the text of a pipeline or agent, for tools outside wcdcOS."""

from .flows.checking import check

__all__ = ["check"]
