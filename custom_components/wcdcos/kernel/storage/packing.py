"""A document's row leaves out what is known without it: a leading id, and its defaults."""

import json
import re
from collections.abc import Mapping

from ...user.wcdcos.values import Json, checked_json, dumps

type Defaults = Mapping[str, Json]
"""Each is `{same_as: field}`, or else plain or empty, so that its type and `==` tell it apart."""

_NO_DEFAULT = object()
_NAME = re.compile(r"(?!id$)\w{1,100}")
_MOST_DEFAULTS = 50
_LONGEST_DEFAULT = 200


def fault(defaults: Defaults) -> str | None:
    if len(defaults) > _MOST_DEFAULTS:
        return f"A collection may have at most {_MOST_DEFAULTS} defaults."
    for name, it in defaults.items():
        if not _NAME.fullmatch(name):
            return f'"{name[:100]}" can have no default. Name a field that is not nested or the id.'
        if isinstance(it, dict) and list(it) == ["same_as"] and isinstance(it["same_as"], str):
            if not _NAME.fullmatch(it["same_as"]) or source_of(defaults.get(it["same_as"])):
                return f'"{name}" cannot be the same as the id, a nested field or another same_as.'
        elif (it and isinstance(it, list | dict)) or len(dumps(it)) > _LONGEST_DEFAULT:
            kinds = "a short text, a number, true, false, null, [], {} or {same_as: field}"
            return f'The default of "{name}" must be {kinds}.'
    return None


def source_of(default: Json) -> str | None:
    """The field whose text it is, unless it is fixed."""
    return default.get("same_as") if type(default) is dict else None


class Packer:
    def __init__(self, defaults: Defaults) -> None:
        self._fixed = {name: it for name, it in defaults.items() if not source_of(it)}
        self._empty = [(name, it) for name, it in self._fixed.items() if type(it) in (list, dict)]
        self._sources = [(name, it["same_as"]) for name, it in defaults.items() if source_of(it)]
        self._has_defaults = bool(defaults)

    def pack(self, data: dict[str, Json], what: str) -> str:
        """The text to store for a completed document, or else an error that begins with `what`."""
        if self._has_defaults:
            texts = {name: data[it] for name, it in self._sources if type(data.get(it)) is str}
            usual = self._fixed | texts
            data = {
                name: it
                for name, it in data.items()
                if it != usual.get(name, _NO_DEFAULT) or type(it) is not type(usual[name])
            }
        text = checked_json(data, what)
        if not text.startswith('{"id":'):
            return text
        return "{" + text[len('{"id":') + len(dumps(data["id"])) :].removeprefix(",")

    def unpack(self, id: str, text: str) -> dict[str, Json]:
        data: dict[str, Json] = json.loads(text)
        return self.completed(data if "id" in data else {"id": id, **data})

    def completed(self, data: dict[str, Json]) -> dict[str, Json]:
        if not self._has_defaults:
            return data
        # Its own fields come first, and win.
        whole = {**data, **self._fixed, **data}
        for name, empty in self._empty:
            if name not in data:
                whole[name] = empty.copy()
        for name, source in self._sources:
            if name not in data and type(text := whole.get(source)) is str:
                whole[name] = text
        return whole
