"""What pipelines and agents share: their files' vocabulary, the checks and the operations."""

from .checking import check

__all__ = ["check"]
