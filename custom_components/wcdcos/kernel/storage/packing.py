"""A document's row leaves out what is known without it: a leading id, and its defaults."""

import json
import re
from collections.abc import Mapping

from ...user.wcdcos.values import Json, checked_json, dumps

type Defaults = Mapping[str, Json]
"""Each is a plain value or empty, so its type and `==` tell it from all others."""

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
        if (it and isinstance(it, list | dict)) or len(dumps(it)) > _LONGEST_DEFAULT:
            kinds = "a short text, a number, true, false, null, [] or {}"
            return f'The default of "{name}" must be {kinds}.'
    return None


def pack(data: dict[str, Json], defaults: Defaults, what: str) -> str:
    """The text to store for a document, or else an error that begins with `what`."""
    if defaults:
        data = {
            name: it
            for name, it in data.items()
            if it != (usual := defaults.get(name, _NO_DEFAULT)) or type(it) is not type(usual)
        }
    text = checked_json(data, what)
    if not text.startswith('{"id":'):
        return text
    return "{" + text[len('{"id":') + len(dumps(data["id"])) :].removeprefix(",")


def unpack(id: str, text: str, defaults: Defaults) -> dict[str, Json]:
    data: dict[str, Json] = json.loads(text)
    return completed(data if "id" in data else {"id": id, **data}, defaults)


def completed(data: dict[str, Json], defaults: Defaults) -> dict[str, Json]:
    if not defaults:
        return data
    lacking = {
        name: it.copy() if type(it) in (list, dict) else it
        for name, it in defaults.items()
        if name not in data
    }
    return data | lacking
