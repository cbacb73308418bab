"""Writes a run's checkpoints, and reads them.

A loop over a list makes a checkpoint in each turn. So that this does not cost the whole list each
time, a value is packed once, and a large one is a part of its own, which the kernel stores once.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from homeassistant.core import HomeAssistant

from ....kernel import hosted
from ....user.wcdcos.errors import NotFound
from ....user.wcdcos.values import Json
from ...compat.script_runs import Frame
from ..sequences.packing import TYPE, pack, unpack
from . import loading

_LARGE = 4000
_PART = "part"
# All else that a frame holds is replaced when it changes.
_CHANGED_IN_PLACE = ("wait", "watch")


class _Packed(NamedTuple):
    value: Any
    """So that its id stays its own."""
    stored: Json
    parts: dict[str, str]
    names: set[str]


class Packer:
    """For one checkpoint. It reuses the work of the one `before`."""

    def __init__(self, hass: HomeAssistant, before: Packer | None = None) -> None:
        self._hass = hass
        self._before = before._packed if before else {}
        self._packed: dict[int, _Packed] = {}
        self._parts: dict[str, str] = {}
        self.names: set[str] = set()
        """The entities that its frames mention."""

    def frame(self, frame: Frame) -> Json:
        fields = {
            "index": frame.index,
            "has_turn": frame.has_turn,
            "step": self._values(frame.step),
            "variables": self._values(frame.variables),
            "origin": self._values(frame.origin),
            "blocks": {key: self.frame(block) for key, block in frame.blocks.items()},
            "called": [*map(self.frame, frame.called)],
        }
        return {name: it for name, it in fields.items() if it}

    def checkpoint(self, root: Json, fields: dict[str, Json]) -> hosted.Checkpoint:
        for name, value in fields.items():
            if isinstance(value, list | dict) and value:
                fields[name], parts = _set_apart(value, json.dumps(value))
                self._parts |= parts
        self._before = {}
        return hosted.Checkpoint(json.dumps(fields | {"root": root}), self._parts)

    def _values(self, values: Mapping[str, Any]) -> dict[str, Json]:
        return {str(name): self._value(name, value) for name, value in values.items()}

    def _value(self, name: str, value: Any) -> Json:
        if value is None or isinstance(value, int | float):
            return pack(value)
        known = self._packed.get(id(value)) or self._before.get(id(value))
        if known is None or name in _CHANGED_IN_PLACE:
            text = json.dumps(packed := pack(value))
            known = _Packed(value, *_set_apart(packed, text), loading.mentioned(self._hass, text))
        self._packed[id(value)] = known
        self._parts |= known.parts
        self.names |= known.names
        return known.stored


def _set_apart(value: Json, text: str) -> tuple[Json, dict[str, str]]:
    """What stands for the value in a checkpoint, and any part that this refers to."""
    if len(text) < _LARGE:
        return value, {}
    name = hashlib.sha256(text.encode()).hexdigest()[:32]
    return {TYPE: _PART, "name": name}, {name: text}


def read(checkpoint: hosted.Checkpoint) -> Json:
    def with_part(it: dict[str, Json]) -> Json:
        if it.get(TYPE) != _PART:
            return it
        if it["name"] not in checkpoint.parts:
            raise NotFound("One of its variables is missing from the database.")
        return json.loads(checkpoint.parts[it["name"]])

    return json.loads(checkpoint.text, object_hook=with_part)


def frame_of(stored: Json) -> Frame:
    def unpacked(name: str) -> dict[str, Any]:
        return {key: unpack(value) for key, value in stored.get(name, {}).items()}

    return Frame(
        index=stored.get("index", 0),
        has_turn=stored.get("has_turn", False),
        step=unpacked("step"),
        variables=unpacked("variables"),
        origin=unpacked("origin"),
        blocks={key: frame_of(block) for key, block in stored.get("blocks", {}).items()},
        called=[*map(frame_of, stored.get("called", ()))],
    )
