"""What counts as a JSON value, and how large one or a batch of them may be."""

import json
import math
import re
from collections.abc import Iterable
from typing import Any

from .errors import Invalid, LimitExceeded

type Json = Any

MIB = 1024 * 1024
MAX_VALUE = MIB
MAX_STEP_RESULT = 16 * MIB
MAX_FILE = 100 * MIB
_ENDINGS = {"application/pdf": ".pdf", "image/jpeg": ".jpg", "image/png": ".png"}
MAX_NESTING = 64
_BATCH_ITEMS = 1000
_NESTING = dict, list, tuple
ALWAYS_JSON = frozenset((str, bool, type(None)))
"""Most values are of these types, and are JSON as they stand."""

HANDS_ON_CONTROL = (
    *("script.", "scene.", "automation.", "homeassistant.", "conversation."),
    *("python_script.", "pyscript.", "shell_command.", "rest_command."),
)
"""Actions that run whatever they were set up or told to run, past any list of entities."""

dumps = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode


def checked_json(value: object, what: str, limit: int = MAX_VALUE, spare_levels: int = 0) -> str:
    """Give `value` as JSON text, or say why it could not be stored and read back unchanged."""
    _check(value, what, "", -spare_levels)
    # The encoder takes ten times as long to get ready.
    text = str(value) if type(value) is int else "null" if value is None else dumps(value)
    try:
        size = len(text) if text.isascii() else len(text.encode())
    except UnicodeEncodeError:
        raise Invalid(f"{what} holds text that is not valid Unicode.", code="not_json") from None
    if size > limit:
        raise LimitExceeded(f"{what} takes {size:,} bytes; the limit is {limit // MIB} MiB.")
    return text


def _check(value: object, what: str, key: object, depth: int) -> None:
    # The encoder alone would turn the key 1 into "1", and Home Assistant cannot send big integers.
    if isinstance(value, _NESTING):
        if depth == MAX_NESTING:
            raise LimitExceeded(f"{what} is nested past the limit of {MAX_NESTING} levels.")
        if isinstance(value, dict):
            for name, item in value.items():
                if not isinstance(name, str):
                    raise _not_json(what, key, f"the key {name!r}, which is not text")
                if type(item) not in ALWAYS_JSON and not (type(item) is int and 0 <= item < 2**63):
                    _check(item, what, name, depth + 1)
        else:
            for item in value:
                if type(item) not in ALWAYS_JSON and not (type(item) is int and 0 <= item < 2**63):
                    _check(item, what, key, depth + 1)
    elif isinstance(value, int):
        if not -(2**63) <= value < 2**63:
            raise _not_json(what, key, "an integer past 64 bits")
    elif isinstance(value, float):
        if not math.isfinite(value):
            raise _not_json(what, key, f"the number {value}")
    elif not (isinstance(value, str) or value is None):
        raise _not_json(what, key, f"a value of type {type(value).__name__}")


def _not_json(what: str, key: object, found: str) -> Invalid:
    place = f' under "{key}"' if key else ""
    return Invalid(f"{what} is not JSON: it holds {found}{place}.", code="not_json")


def batches(items: Iterable[Json], what: str, part: int | None = None) -> list[list[Json]]:
    """Split a list into short requests. Every item (or that `part` of it) is checked first."""
    groups: list[list[Json]] = []
    size = 0
    for item in items:
        length = len(checked_json(item if part is None else item[part], what))
        if not groups or len(groups[-1]) == _BATCH_ITEMS or size + length > MIB:
            groups.append([])
            size = 0
        groups[-1].append(item)
        size += length
    return groups


def file_name(given: str, content_type: str) -> str:
    """A name to store a file under, from the one that its sender gave, if any."""
    name = re.sub(r"[^\w ().,+-]", "_", re.split(r"[/\\]", given)[-1])[-60:].strip(" .")
    return name or f"file{_ENDINGS.get(content_type, '')}"
