"""The call that lets an entity be watched as a resource. The host serves it."""

from typing import Any

from ..core.request import Name, Request, Wait
from ..process.journal import host_requests


def wait_for_state(request: Request, entity_id: Name, known: dict[str, Any] | None) -> Wait:
    """An entity's state, once it or its attributes differ from `known`. None is no entity."""
    arguments = {"entity_id": entity_id, "known": known}
    return host_requests.for_home(request, "ha.wait_for_state", arguments, idle=True)
