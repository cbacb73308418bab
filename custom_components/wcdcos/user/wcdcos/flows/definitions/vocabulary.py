"""The small schemas that pipeline and agent files are built from."""

from collections.abc import Collection, Iterable, Mapping

from ...durations import read_duration
from ...schema import Mismatch, Path, Schema, conform, suggest
from ...values import Json

type Options = Mapping[str, Json]
"""What a step was given under `with`."""

_NAME = "[a-z][a-z0-9_]*"

TEXT: Schema = {"type": "string", "minLength": 1}
FLAG: Schema = {"type": "boolean"}
MAPPING: Schema = {"type": "object"}
COUNT: Schema = {"type": "integer", "minimum": 1}
RETRIES: Schema = {"type": "integer", "minimum": 0, "maximum": 1000}


def text_like(pattern: str, title: str) -> Schema:
    return {"type": "string", "pattern": pattern, "title": title}


def record(properties: Mapping[str, Schema], required: Iterable[str] = ()) -> Schema:
    """A mapping with these keys and no others."""
    return {
        "type": "object",
        "properties": dict(properties),
        "required": list(required),
        "additionalProperties": False,
    }


def by_name(values: Schema) -> Schema:
    return {"type": "object", "propertyNames": NAME, "additionalProperties": values}


def one_or_many(item: Schema) -> Schema:
    return {"anyOf": [item, {"type": "array", "items": item}]}


def described(schema: Schema, description: str) -> Schema:
    return schema | {"description": description}


NAME = text_like(_NAME, "lower-case letters, digits and _, starting with a letter")
FUNCTION = text_like(r"([a-z0-9]+\.)?\w+", "a name such as water or garden.water")
ACTION = text_like(r"[a-z0-9_]+\.[a-z0-9_]+", "an action such as light.turn_on")
ENTITY = text_like(r"[a-z0-9_]+\.[a-z0-9_]+", "an entity id such as light.kitchen")
ENTITIES = one_or_many(
    text_like(r"(\*|[a-z0-9_*]+\.[a-z0-9_*]+)", "an entity id such as light.kitchen or light.*")
)

_AMOUNT: Schema = {"type": "number", "minimum": 0, "maximum": 300_000_000}
_UNITS = ("days", "hours", "minutes", "seconds", "milliseconds")
DURATION: Schema = {
    "anyOf": [
        _AMOUNT,
        text_like(r"\d{1,6}:\d\d?(:\d\d?(\.\d+)?)?", 'seconds, "00:05:00" or {minutes: 5}'),
        record(dict.fromkeys(_UNITS, _AMOUNT)),
    ]
}

LOOKUPS = {
    **dict.fromkeys(("area_entities", "floor_entities", "label_entities"), "entity"),
    **dict.fromkeys(("device_entities", "integration_entities"), "entity"),
    **dict.fromkeys(("areas", "area_id", "area_name", "floor_areas", "label_areas"), "area"),
    **dict.fromkeys(("floors", "floor_id", "floor_name"), "floor"),
    **dict.fromkeys(("labels", "label_id", "label_name"), "label"),
    **dict.fromkeys(("device_id", "area_devices", "label_devices"), "device"),
    **dict.fromkeys(("device_name", "device_attr", "label_description", "is_hidden_entity")),
    **dict.fromkeys(("state_translated", "state_attr_translated", "distance")),
}
"""The template functions that Home Assistant itself answers, and what each one's answer names."""

ONLY_STEP = "_only"
"""Has a run take one `step` with the data of earlier `runs`. That may pass over an approval, so it
is a name that no input can have: only the kernel attaches it, for an administrator."""


def seconds_in(duration: Json, path: Path = ()) -> float:
    """The length of a duration in any of Home Assistant's forms."""
    seconds = read_duration(conform(DURATION, duration, path) or 0)
    return float(conform(_AMOUNT, seconds, path))


def listed(value: Json) -> list[Json]:
    return value if isinstance(value, list) else [value]


def filled(data: Json, path: Path = ()) -> dict[str, Json]:
    """A mapping without the keys that were left empty."""
    mapping = conform(MAPPING, {} if data is None else data, path)
    return {key: value for key, value in mapping.items() if value is not None}


def kind_of(data: Mapping[str, Json], kinds: Collection[str], path: Path) -> str:
    """The one key that says what a step or tool does."""
    found = [key for key in data if key in kinds]
    if len(found) > 1:
        raise Mismatch((*path, found[1]), f'cannot go together with "{found[0]}". Choose one.')
    if not found:
        hints = (suggest(key, kinds) for key in data)
        hint = next((it for it in hints if "Did you" in it), f" Add one of: {', '.join(kinds)}.")
        raise Mismatch(path, f"does not say what to do.{hint}")
    return found[0]
