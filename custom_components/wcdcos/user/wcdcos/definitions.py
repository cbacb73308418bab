"""Checks the text of a pipeline or agent, for tools outside wcdcOS."""

from .flows.definitions import check

__all__ = ["check"]
