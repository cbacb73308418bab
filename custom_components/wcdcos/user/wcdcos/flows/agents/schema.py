"""The format of an agent's file. The checks and the shipped JSON Schema both come from here."""

from ...schema import Schema
from ..definitions.fields import FIELDS
from ..definitions.kinds import DOCUMENT_KINDS, KINDS
from ..definitions.vocabulary import (
    COUNT,
    DURATION,
    ENTITIES,
    FLAG,
    MAPPING,
    RETRIES,
    TEXT,
    described,
    one_or_many,
    record,
    text_like,
)


def _tool(name: str) -> Schema:
    kind = KINDS[name]
    fixed: Schema = kind.arguments | {"required": []}
    properties = {
        name: kind.subject,
        "name": described(text_like(r"[\w.-]+", "one word"), "What the model calls it."),
        "description": described(TEXT, "What the model is told about it."),
        "with": described(fixed, "Arguments that the model neither sees nor changes."),
        "confirm": described(FLAG, "Whether a person approves each call."),
    }
    if name == "action":
        properties["entities"] = described(ENTITIES, "The entities that it may act on.")
    return record(properties, [name]) | {"title": name, "description": kind.description}


TOOLS = {
    name: _tool(name)
    for name in ("run", "agent", "action", "states", *DOCUMENT_KINDS, "publish", "receive")
}

DEFAULTS = {"max_turns": 10, "max_tool_calls": 20, "max_time": 3600, "retries": 3}

_APPROVAL = record({"users": one_or_many(TEXT), "notify": one_or_many(TEXT), "timeout": DURATION})
_PROPERTIES = {
    "description": described(TEXT, "Shown in the automation editor, to Assist and to agents."),
    "instructions": described(TEXT, "What the model is told."),
    "model": text_like(r"ai_task\.[a-z0-9_]+", "an AI Task entity such as ai_task.local"),
    "tools": {"type": "array", "items": {"anyOf": list(TOOLS.values())}},
    "output": described(FIELDS, "The result's fields."),
    "memory": described(FLAG, "Whether it keeps notes from run to run."),
    "approval": described(_APPROVAL, "Who is asked, and for how long."),
    "max_turns": described(COUNT | {"maximum": 1000}, "Model calls in one run."),
    "max_tool_calls": described(COUNT | {"minimum": 0}, "Tool calls in one run."),
    "max_time": described(DURATION, "How long a run may take, approvals aside."),
    "retries": described(RETRIES, "How often a provider's error is tried again."),
    "concurrency": described(COUNT, "How many runs may be under way at once."),
}
SCHEMA = record(
    {
        name: schema | ({"default": DEFAULTS[name]} if name in DEFAULTS else {})
        for name, schema in _PROPERTIES.items()
    },
    ["instructions"],
)

BUDGET = record(
    {"turns": COUNT, "tool_calls": {"type": "integer"}, "seconds": {"type": "number"}},
    ["turns", "tool_calls", "seconds"],
)
PARAMETERS = record(
    {
        "prompt": TEXT
        | {"description": "The task or question.", "selector": {"text": {"multiline": True}}},
        "budget": BUDGET | {"description": "What a calling agent has left.", "hidden": True},
    },
    ["prompt"],
)
OUTLINE = SCHEMA | {
    "properties": SCHEMA["properties"] | {"tools": {"type": "array"}, "output": MAPPING}
}
"""Tools and fields are checked one by one, which finds more faults and words them better."""
