"""The format of an agent's file. The checks and the shipped JSON Schema both come from here."""

from ...schema import Schema
from ..definitions.fields import FIELDS
from ..definitions.kinds import DOCUMENT_KINDS, KINDS, Kind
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

_ON: Schema = {"type": "boolean", "enum": [True]}
_HOST = text_like(
    r"(\*\.)?[A-Za-z0-9.-]+(:\d{1,5})?", "a host such as api.example.com or *.example.com"
)
_KINDS = {
    **{it: KINDS[it] for it in ("run", "agent", "action", "states", *DOCUMENT_KINDS)},
    **{it: KINDS[it] for it in ("publish", "receive")},
    "api": Kind("Use the tools of an LLM API, such as Assist or an MCP server.", TEXT, MAPPING),
    "camera": Kind("Look through a camera.", ENTITIES),
    "files": Kind("Read the app's files.", {"anyOf": [_ON, *one_or_many(TEXT)["anyOf"]]}),
    "http": Kind(
        "Fetch from listed hosts.",
        one_or_many(_HOST),
        record({"headers": KINDS["http"].arguments["properties"]["headers"]}),
    ),
    "ask_user": Kind("Ask a person a question, and wait for the answer.", _ON),
    "schedule": Kind("Set, list and cancel its own follow-ups.", _ON),
}
_OWN_KEYS: dict[str, dict[str, Schema]] = {
    "action": {"entities": described(ENTITIES, "The entities that it may act on.")},
    "api": {"only": described(one_or_many(TEXT), "The tools that it may use.")},
    "files": {"write": described(FLAG, "Whether it may write text files too.")},
    "ask_user": {"timeout": described(DURATION, "How long it waits for an answer.")},
}
SWITCHES = ("files", "ask_user", "schedule")
"""Tools that may be listed by their bare name."""


def _tool(name: str, kind: Kind) -> Schema:
    fixed: Schema = kind.arguments | {"required": []}
    properties = {
        name: kind.subject,
        "name": described(text_like(r"[\w.-]+", "one word"), "What the model calls it."),
        "description": described(TEXT, "What the model is told about it."),
        "with": described(fixed, "Arguments that the model neither sees nor changes."),
        "confirm": described(FLAG, "Whether a person approves each call."),
    } | _OWN_KEYS.get(name, {})
    if name == "api":
        del properties["name"], properties["description"]
    return record(properties, [name]) | {"title": name, "description": kind.description}


TOOLS = {name: _tool(name, kind) for name, kind in _KINDS.items()}

DEFAULTS = {
    "max_turns": 10,
    "max_tool_calls": 20,
    "max_time": 3600,
    "max_follow_ups": 10,
    "max_daily_calls": 500,
    "context_tokens": 8192,
    "retries": 3,
}

_OWNER = described(TEXT, "The person or user on whose behalf it runs when no user started it.")
_BARE: Schema = {"type": "string", "enum": list(SWITCHES)}
_APPROVAL = record({"users": one_or_many(TEXT), "notify": one_or_many(TEXT), "timeout": DURATION})
_PROPERTIES = {
    "title": described(TEXT | {"maxLength": 200}, "Its name as people see it."),
    "description": described(TEXT, "Shown in the automation editor, to Assist and to agents."),
    "instructions": described(TEXT, "What the model is told."),
    "model": text_like(r"ai_task\.[a-z0-9_]+", "an AI Task entity such as ai_task.local"),
    "tools": {"type": "array", "items": {"anyOf": [*TOOLS.values(), _BARE]}},
    "output": described(FIELDS, "The result's fields."),
    "chat": described(FLAG, "Whether people can talk to it, in conversations that it keeps."),
    "memory": described(
        {"anyOf": [FLAG, record({"owner": _OWNER})]}, "Whether it keeps notes from run to run."
    ),
    "approval": described(_APPROVAL, "Who is asked, and for how long."),
    "max_turns": described(COUNT | {"maximum": 1000}, "Model calls in one run."),
    "max_tool_calls": described(COUNT | {"minimum": 0}, "Tool calls in one run."),
    "max_time": described(DURATION, "How long a run may take, approvals aside."),
    "max_follow_ups": described(COUNT, "Follow-ups of one run, theirs included."),
    "max_daily_calls": described(COUNT, "Model calls of all its runs in one day."),
    "max_daily_tokens": described(COUNT, "Tokens of all its runs in one day."),
    "context_tokens": described(COUNT | {"minimum": 2048}, "How much the model can take in."),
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
        "attachments": {
            "anyOf": [{"type": "array", "items": {"anyOf": [MAPPING, TEXT]}}, MAPPING, TEXT],
            "description": "Pictures or PDFs for the model to look at.",
            "selector": {"media": {"accept": ["*"], "multiple": True}},
        },
        "budget": BUDGET | {"description": "What a calling agent has left.", "hidden": True},
        "root": TEXT | {"description": "The run that this one follows from.", "hidden": True},
        "follow_up": FLAG | {"description": "Whether the agent set it itself.", "hidden": True},
    },
    ["prompt"],
)
_CONVERSATION = TEXT | {
    "maxLength": 200,
    "description": "Any name. Runs with the same one go on with the same conversation.",
}
CHAT_PARAMETERS = PARAMETERS | {
    "properties": PARAMETERS["properties"] | {"conversation_id": _CONVERSATION}
}
OUTLINE = SCHEMA | {
    "properties": SCHEMA["properties"] | {"tools": {"type": "array"}, "output": MAPPING}
}
"""Tools and fields are checked one by one, which finds more faults and words them better."""
