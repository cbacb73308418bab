"""How a stored run finds its automation or script again."""

import hashlib
import json
from typing import Any
from weakref import WeakKeyDictionary

from homeassistant.const import __version__
from homeassistant.core import Context, HomeAssistant
from homeassistant.helpers.script import Script
from homeassistant.util import dt as dt_util

from ....user.wcdcos.values import Json
from ...compat import script_entities
from ...compat.script_entities import Source
from ..sequences.packing import pack
from . import outline

_DIGESTS: WeakKeyDictionary[Script, str] = WeakKeyDictionary()
_SHAPES: WeakKeyDictionary[Script, str] = WeakKeyDictionary()


def now() -> float:
    return dt_util.utcnow().timestamp()


def origin_of(source: Source, context: Context) -> dict[str, Any]:
    return {
        "entity_id": source.entity_id,
        "item_id": source.item_id,
        "digest": _digest(source),
        "release": __version__,
        "shape": _shape(source),
        "context": context,
        "began": now(),
    }


def source_of(hass: HomeAssistant, origin: dict[str, Any]) -> Source | None:
    """None if it has been edited or removed. Its entity may have been renamed."""

    def fits(source: Source | None) -> bool:
        return (
            source is not None
            and origin["entity_id"].startswith(f"{source.domain}.")
            and source.item_id == origin["item_id"]
            and (
                _digest(source) == origin["digest"]
                # A release respells what it has loaded, as `service` into `action`.
                or (origin["release"] != __version__ and _shape(source) == origin["shape"])
            )
        )

    named = script_entities.get(hass, origin["entity_id"])
    return named if fits(named) else next(filter(fits, script_entities.every(hass)), None)


def _digest(source: Source) -> str:
    if source.script not in _DIGESTS:
        _DIGESTS[source.script] = _hash(pack(source.config))
    return _DIGESTS[source.script]


def _shape(source: Source) -> str:
    if source.script not in _SHAPES:
        steps = outline.flatten(outline.steps_of(source.entity.hass, source))
        parts = [[step.get(it) for it in ("path", "kind", "action", "target")] for step in steps]
        _SHAPES[source.script] = _hash([source.config.get("alias"), parts])
    return _SHAPES[source.script]


def _hash(value: Json) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]
