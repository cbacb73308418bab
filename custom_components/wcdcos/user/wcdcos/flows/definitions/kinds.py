"""The table of what a step or a tool can do, what each kind takes and what it needs."""

from dataclasses import dataclass, field

from ...schema import Schema
from .vocabulary import (
    ACTION,
    COUNT,
    DURATION,
    ENTITIES,
    ENTITY,
    FLAG,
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

_LIST: Schema = {"type": "array"}
_STRING: Schema = {"type": "string"}
_FIELD = described(TEXT, "A field of the items. Dots lead into it.")
_BOUND: Schema = {"anyOf": [{"type": "number"}, ENTITY]}
_TESTS = "equal not_equal below at_most above at_least containing not_containing empty not_empty"


def _choice(*options: str) -> Schema:
    return _STRING | {"enum": list(options)}


LIST_KINDS = {
    "only_new": Kind(
        "Pass the items that this step has not passed before.",
        _LIST,
        record({"id": _FIELD, "memory": described(TEXT, "The name that it remembers under.")}),
    ),
    "filter": Kind(
        "Keep the items that pass a test.",
        _LIST,
        record({"field": _FIELD, "is": _choice(*_TESTS.split()), "value": {}}),
    ),
    "sort": Kind(
        "Put items in order.", _LIST, record({"by": _FIELD, "descending": FLAG, "limit": COUNT})
    ),
    "pick": Kind(
        "Keep some fields of each item.", _LIST, record({"fields": one_or_many(TEXT)}, ["fields"])
    ),
    "join": Kind(
        "Make a text of a list.",
        _LIST,
        record(
            {
                "fields": one_or_many(TEXT),
                "group_by": _FIELD,
                "between": described(_STRING, "What stands between fields."),
                "separator": described(_STRING, "What stands between items."),
            }
        ),
    ),
    "best_period": Kind(
        "Find the cheapest, or otherwise best, stretch of a forecast.",
        _LIST,
        record(
            {
                "duration": DURATION,
                "within": described(DURATION, "It must end within this time from now."),
                "prefer": _choice("lowest", "highest"),
                "value": _FIELD,
                "time": _FIELD,
            },
            ["duration"],
        ),
    ),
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
    "condition": Kind(
        "Go one way on yes and another on no.", {"anyOf": [FLAG, TEXT, MAPPING, _LIST]}
    ),
    "wait_until": Kind("Wait until a time of day, or a date and time.", TEXT),
    "wait_for_state": Kind(
        "Wait until an entity is in a state.",
        ENTITY,
        record(
            {
                "state": {"anyOf": [_STRING, {"type": "number"}, FLAG, _LIST]},
                "above": _BOUND,
                "below": _BOUND,
                "attribute": TEXT,
                "for": described(DURATION, "How long it must have been so."),
            }
        ),
        "states",
    ),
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
    **LIST_KINDS,
    "parse": Kind(
        "Read a feed, XML, CSV, HTML or JSON.",
        {},
        record(
            {
                "format": _choice("feed", "xml", "csv", "html", "json"),
                "select": described(TEXT, "HTML: a CSS selector, and after an @, an attribute."),
                "fields": described(
                    MAPPING | {"additionalProperties": _STRING}, "HTML: a selector for each field."
                ),
                "lists": described(one_or_many(TEXT), "XML: the elements that may repeat."),
                "separator": described(text_like(".", "one character"), "CSV: between cells."),
                "header": described(FLAG, "CSV: whether a row names the columns."),
            },
            ["format"],
        ),
    ),
    "python": Kind("Run Python in the app's sandbox.", TEXT, MAPPING),
    "get_state": Kind("Read an entity's state and attributes.", ENTITY, permission="states"),
    "get_states": Kind(
        "List entities, with their states and areas.",
        ENTITIES,
        record({"device_class": TEXT}),
        "states",
    ),
    "value": Kind("Work out a value for later steps.", {}),
    "states": Kind("Read the states of entities.", ENTITIES, permission="states"),
}
