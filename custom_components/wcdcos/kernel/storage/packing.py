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


def _usual(data: dict[str, Json], defaults: Defaults) -> dict[str, Json]:
    """The defaults as they are for this document, and its own to change."""
    usual = dict(defaults)
    for name, it in defaults.items():
        if type(it) in (list, dict):
            if not it:
                usual[name] = it.copy()
            elif type(text := data.get(it["same_as"], defaults.get(it["same_as"]))) is str:
                usual[name] = text
            else:
                del usual[name]
    return usual


def pack(data: dict[str, Json], defaults: Defaults, what: str) -> str:
    """The text to store for a document, or else an error that begins with `what`."""
    if defaults:
        usual = _usual(data, defaults)
        data = {
            name: it
            for name, it in data.items()
            if it != usual.get(name, _NO_DEFAULT) or type(it) is not type(usual[name])
        }
    text = checked_json(data, what)
    if not text.startswith('{"id":'):
        return text
    return "{" + text[len('{"id":') + len(dumps(data["id"])) :].removeprefix(",")


def unpack(id: str, text: str, defaults: Defaults) -> dict[str, Json]:
    data: dict[str, Json] = json.loads(text)
    return completed(data if "id" in data else {"id": id, **data}, defaults)


def completed(data: dict[str, Json], defaults: Defaults) -> dict[str, Json]:
    # Its own fields come first, and win.
    return {**data, **_usual(data, defaults), **data} if defaults else data
