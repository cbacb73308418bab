"""Grants that are narrower than a job's app's. Its descendants, detached or not, inherit them."""

import json
from dataclasses import replace
from functools import lru_cache

from ...user.wcdcos.errors import LimitExceeded
from ...user.wcdcos.schema import Schema, conform
from ...user.wcdcos.values import Json, dumps
from ..core.app import App
from ..core.identity import (
    NAME_GRANTS,
    SCOPE_CAPABILITIES,
    SHORTHANDS,
    Grants,
    Identity,
    identity_of,
)
from ..core.request import Request

_MOST_BYTES = 64 * 1024
_FLAG: Schema = {"type": "boolean"}
_NAMES: Schema = {"type": "array", "items": {"type": "string", "minLength": 1}}
_CAPABILITIES: Schema = {
    "type": "array",
    "items": {"type": "string", "enum": [*SCOPE_CAPABILITIES, *SHORTHANDS]},
}
PERMISSIONS: Schema = {
    "type": "object",
    "properties": dict.fromkeys(("app", "pipeline"), _CAPABILITIES)
    | dict.fromkeys(("models", "approvals"), _FLAG)
    | dict.fromkeys(NAME_GRANTS, _NAMES),
    "additionalProperties": False,
}
"""As in app.yaml."""


def for_new_job(request: Request, grants: dict[str, Json] | None) -> str | None:
    """What its row stores: the submitter's narrowings, and then `grants`."""
    inherited = request.process.narrowed if request.process else None
    if grants is None:
        return inherited
    own = conform(PERMISSIONS, grants, ("grants",))
    layers = json.loads(inherited or "[]")
    if len(stored := dumps(layers if own in layers else [*layers, own])) > _MOST_BYTES:
        raise LimitExceeded(
            f"A job's grants may take {_MOST_BYTES:,} bytes, inherited ones included."
        )
    return stored


def identity_of_job(name: str, app: App | None, narrowed: str | None) -> Identity:
    who = app.identity if app else Identity(f"app:{name}")
    return replace(who, limits=_limits_in(narrowed)) if narrowed else who


@lru_cache(256)
def _limits_in(stored: str) -> tuple[Grants, ...]:
    # A descendant may be in any app, and is confined to its own app's scope as ever.
    return tuple(identity_of({"name": "*", "permissions": it}).grants for it in json.loads(stored))
