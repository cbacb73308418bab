"""Connections: the logins to outside services that an administrator gives an app.

Whoever embeds the kernel keeps them, and hands them over as settings and secrets.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Annotated

from ...user.wcdcos.errors import NotFound
from ...user.wcdcos.schema import Schema
from ...user.wcdcos.values import Json
from ..core.request import Name
from ..schedules.state import Request, SchedulesState
from .shapes import FLAG, by_identifier, mapping

SETTING = "@connections"
"""No setting in app.yaml can have this name."""
_PREFIX = "connection/"

_TEXT: Schema = {"type": "string", "minLength": 1}
_FIELDS = by_identifier(
    mapping(description=_TEXT, selector={"type": "object"}, default={}, secret=FLAG, optional=FLAG)
)
SCHEMA = mapping(
    "name",
    "fields",
    name=_TEXT,
    description=_TEXT,
    fields=_FIELDS,
    steps={"type": "object", "additionalProperties": _FIELDS},
    setup=_TEXT,
    then=_TEXT,
)


@dataclass(frozen=True)
class Connection:
    id: str
    app: str
    kind: str
    title: str
    values: dict[str, Json] = field(default_factory=dict)
    secrets: dict[str, str] = field(default_factory=dict, repr=False)

    def named_secrets(self, draft: str = "") -> dict[str, str]:
        """By their names in the vault. A draft's stand beside those that are in use."""
        return {self._secret_name(name, draft): value for name, value in self.secrets.items()}

    def for_app(self, draft: str = "") -> dict[str, Json]:
        """With the names of its secrets in place of their values."""
        names = {name: self._secret_name(name, draft) for name in self.secrets}
        shown = {"id": self.id, "kind": self.kind, "title": self.title, "values": self.values}
        return shown | {"secret_names": names}

    def _secret_name(self, name: str, draft: str) -> str:
        return "/".join(filter(None, (f"{_PREFIX}{self.id}", draft, name)))


def functions_named(kinds: dict[str, Json]) -> Iterator[tuple[tuple[str, str, str], str]]:
    """Each function that the section names, with its place in app.yaml."""
    for kind, declared in kinds.items():
        for key in sorted(declared.keys() & {"setup", "then"}):
            yield ("connections", kind, key), declared[key]


def list_own(request: Request, kind: Name | None = None) -> Json:
    own = request.system.settings.get(request.job.app, {}).get(SETTING, [])
    return [connection for connection in own if kind in (None, connection["kind"])]


def report(
    request: Request,
    id: Name,
    message: Annotated[str, {"maxLength": 2000}] | None,
    fields: Annotated[list[Name], {"maxItems": 50}] | None,
) -> None:
    """Say that a connection needs the user, or with no message that it works."""
    if not any(connection["id"] == id for connection in list_own(request)):
        raise NotFound(f'The app "{request.job.app}" has no connection "{id}".')
    request.detail = {"connection": id}
    request.changed = message is not None
    said = request.system.vault.redact(request.job.app, message)
    request.system.emit("connection", {"id": id, "message": said, "fields": fields})


def forget_others(system: SchedulesState, kept: Iterable[str]) -> None:
    """Drop the secrets that apps have obtained for connections that are no more."""
    folders = tuple(f"{_PREFIX}{id}/" for id in kept)
    for app in system.apps:
        for name in system.vault.secrets(app):
            if name.startswith(_PREFIX) and not name.startswith(folders):
                system.vault.store(app, name, None)
