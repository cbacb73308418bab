"""Who is told of a message, or of a change to stored data."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ...user.wcdcos.values import Json
from ..core import request
from ..core.app import App
from ..process.workers.state import WorkersState

type ChangeHook = Callable[
    [App, str, Callable[[str], bool], Json, request.Request[Any] | None], None
]
"""Takes an app that may care, the kind of change, a test of names, the change, and who made it."""


@dataclass(kw_only=True)
class MessagingState(WorkersState):
    changed: ChangeHook = field(init=False)


Request = request.Request[MessagingState]
