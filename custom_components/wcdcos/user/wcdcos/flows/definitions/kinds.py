"""The table of what a step or a tool can do, what each kind takes and what it needs."""

from dataclasses import dataclass, field

from ...schema import Schema
from .vocabulary import (
    ACTION,
    COUNT,
    DURATION,
    ENTITIES,
    FUNCTION,
    MAPPING,
    TEXT,
    described,
    one_or_many,
    record,
    text_like,
)


@dataclass(frozen=True)
class Kind:
    description: str
    subject: Schema
    """The value of the kind's own key."""
    arguments: Schema = field(default_factory=lambda: record({}))
    """What goes under `with`."""
    permission: str | None = None
    """The list under `permissions` that must hold the subject."""
    capabilities: tuple[str, ...] = ()


_SECRET = record(
    {"secret": text_like(r"\w+", "a secret's name"), "prefix": {"type": "string"}}, ["secret"]
)

_COLLECTION = text_like(r"[\w.-]+", "a collection's name")
_EVENT = text_like("[^{]+", "an event type, not a template")
_TEXT_OR_SECRET: Schema = {"anyOf": [{"type": "string"}, _SECRET]}
_QUERY: Schema = {
    "anyOf": [*one_or_many({"type": "string"})["anyOf"], {"type": "boolean"}, _SECRET]
}
_ID = {"id": described(TEXT, "The document's id.")}
_DATA = {"data": described(MAPPING, "The document's fields.")}


def _documents(
    description: str, arguments: dict[str, Schema], required: list[str], *capabilities: str
) -> Kind:
    scope = {"scope": {"type": "string", "enum": ["app", "pipeline"]}}
    grants = tuple(f"documents.{it}" for it in capabilities)
    return Kind(description, _COLLECTION, record(arguments | scope, required), capabilities=grants)


DOCUMENT_KINDS = {
    "get_document": _documents("Read one document.", _ID, ["id"], "read"),
    "get_documents": _documents(
        "Find documents.",
        {
            "where": described(MAPPING, 'Such as {"bed": "north", "wet": {"lt": 0.2}}.'),
            "search": described({"type": "string"}, "Words that a document must hold."),
            "order_by": described(one_or_many(TEXT), "A field; with - before it, descending."),
            "limit": COUNT,
        },
        [],
        "read",
    ),
    "put_document": _documents(
        "Store a whole document.", _ID | _DATA, ["id", "data"], "insert", "update"
    ),
    "update_document": _documents(
        "Change some fields of a document.",
        _ID | _DATA | {"increment": described(MAPPING, "Numbers to add, by field.")},
        ["id"],
        "update",
    ),
    "delete_document": _documents("Delete a document.", _ID, ["id"], "delete"),
}

KINDS = {
    "run": Kind("Run a function, pipeline or agent.", FUNCTION, MAPPING, "run"),
    "agent": Kind("Give an agent a task.", FUNCTION, record({"prompt": TEXT}, ["prompt"]), "run"),
    "action": Kind("Call a Home Assistant action.", ACTION, MAPPING, "actions"),
    "confirm": Kind(
        "Ask a person for a yes or a no.",
        TEXT,
        record({"title": TEXT, "notify": one_or_many(TEXT), "users": one_or_many(TEXT)}),
    ),
    "sleep": Kind("Wait for a time.", DURATION),
    "wait_for_event": Kind("Wait for an event.", _EVENT, record({"data": MAPPING}), "events"),
    "receive": Kind("Wait for a message.", TEXT, permission="receive"),
    "publish": Kind("Publish a message.", TEXT, record({"message": {}}, ["message"]), "publish"),
    **DOCUMENT_KINDS,
    "http": Kind(
        "Send an HTTP request.",
        _TEXT_OR_SECRET,
        record(
            {
                "method": text_like("[A-Za-z]+", "a method such as POST"),
                "query": MAPPING | {"additionalProperties": _QUERY},
                "headers": MAPPING | {"additionalProperties": _TEXT_OR_SECRET},
                "json": {},
                "body": {"type": "string"},
            }
        ),
    ),
    "value": Kind("Work out a value for later steps.", {}),
    "states": Kind("Read the states of entities.", ENTITIES, permission="states"),
}
