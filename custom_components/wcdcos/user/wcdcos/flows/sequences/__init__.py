"""Runs Home Assistant's action sequences as jobs.

The host checks a sequence at submit and stores it as a tree of steps. We walk its control flow,
and ask the host to render, test and act. Those calls are recorded, so a replay takes the same way.
"""

from .runner import SequenceRunner

__all__ = ["SequenceRunner"]
