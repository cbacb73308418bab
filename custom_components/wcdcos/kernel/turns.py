"""The numbers from `System.turn`, as callers hand them back."""

from typing import Annotated

type Turn = Annotated[int, {"minimum": 0, "maximum": 2**62}]
"""A document's version, a message's id, a position in a channel or a claim on a cache's entry."""
