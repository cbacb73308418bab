"""The format of a pipeline's file. The checks and the shipped JSON Schema both come from here."""

from ...schema import Schema
from ..definitions.fields import FIELDS
from ..definitions.kinds import KINDS, LIST_KINDS, Kind
from ..definitions.vocabulary import (
    COUNT,
    DURATION,
    FLAG,
    MAPPING,
    NAME,
    RETRIES,
    TEXT,
    by_name,
    described,
    one_or_many,
    record,
    text_like,
)

FREE_ARGUMENTS = ("run", "agent", "action")
"""Kinds whose `with` may be one template."""


def _or_template(schema: Schema) -> Schema:
    """`schema`, or a template that gives such a value when the step runs."""
    if not schema:
        return schema
    template = text_like(r"[\s\S]*\{[{%][\s\S]*", 'a value of its type or a "{{ template }}"')
    notes = {key: schema[key] for key in schema.keys() & {"description"}}
    return {"anyOf": [*schema.get("anyOf", [schema]), template]} | notes


_COMMON = {
    "description": described(TEXT, "A note for people."),
    "after": described(one_or_many(NAME), "Steps that must end first."),
    "else": described(one_or_many(NAME), "Conditions or questions on whose no it runs."),
    "if": described(_or_template(FLAG), "The step is skipped when this is false."),
    "for_each": described(_or_template({"type": "array"}), "Run once for each item."),
    "concurrency": described(
        COUNT | {"maximum": 10_000}, "How many items may be under way at once."
    ),
    "repeat": described(
        record(
            {
                "until": KINDS["condition"].subject,
                "every": described(DURATION, "The pause between rounds."),
                "at_most": described(COUNT | {"maximum": 10_000}, "The most rounds."),
            },
            ["until"],
        ),
        "Run it again until a condition holds.",
    ),
    "retries": described(RETRIES, "How often a failure is tried again."),
    "timeout": described(DURATION, "How long the step may wait or run."),
    "on_error": described(
        {"type": "string", "enum": ["fail", "continue"]}, "Whether a failure fails the run."
    ),
}
_ACTION = {
    "expect": described(MAPPING, "The states that entities must reach."),
    "repeatable": described(FLAG, "Whether it may be called again after a crash."),
}
_PYTHON = {"on": described(text_like(r"[\w.-]+", "a node's tag"), "The tag of a node to run it.")}
# A duration's parts may each be a template.
_SLEEP = _or_template({"anyOf": [*DURATION["anyOf"][:2], MAPPING]})
_SUBJECTS = {"sleep": _SLEEP} | {
    name: _or_template(KINDS[name].subject) for name in (*LIST_KINDS, "wait_for_state", "get_state")
}


def _step(name: str, kind: Kind) -> Schema:
    arguments = kind.arguments
    if fields := arguments.get("properties"):
        arguments = arguments | {"properties": {k: _or_template(v) for k, v in fields.items()}}
    properties = {
        name: _SUBJECTS.get(name, kind.subject),
        "with": _or_template(arguments) if name in FREE_ARGUMENTS else arguments,
        **(_ACTION if name == "action" else {}),
        **(_PYTHON if name == "python" else {}),
        **_COMMON,
    }
    required = [name, "with"] if kind.arguments.get("required") else [name]
    return record(properties, required) | {"title": name, "description": kind.description}


STEPS = {name: _step(name, kind) for name, kind in KINDS.items() if name != "states"}

SCHEMA = record(
    {
        "title": described(TEXT | {"maxLength": 200}, "Its name as people see it."),
        "description": described(TEXT, "Shown in the automation editor."),
        "inputs": described(FIELDS, "The action's fields."),
        "steps": by_name({"anyOf": list(STEPS.values())}),
        "result": {"description": "What a run returns."},
        "concurrency": described(COUNT, "How many runs may be under way at once."),
        "layout": described(MAPPING, "Where the visual builder draws each step."),
    },
    ["steps"],
)
