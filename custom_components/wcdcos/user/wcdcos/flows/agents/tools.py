"""An agent's tools: what the model is told of each, and the job that a call becomes."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...errors import NotFound
from ...functions import Call
from ...schema import Mismatch, Schema, conform
from ...values import Json, checked_json
from ..definitions.vocabulary import MAPPING, listed
from .actions import is_sensitive

type Arguments = dict[str, Json]

_FOR_PEOPLE = ("selector", "title", "pattern", "minLength")
_NAMED_BY_SUBJECT = ("run", "agent", "action")
_NAMED_BY_KIND = ("states", "camera", "files", "http", "ask_user", "schedule")


async def _gone(_: Arguments) -> Json:
    raise NotFound("It was not run. Call it again if it is still needed.")


@dataclass
class Tool:
    name: str
    description: str
    parameters: Schema
    make_call: Callable[[Arguments], Call] | None = None
    grants: dict[str, Json] | None = None
    """All that the job of a call may do. With None, the job is a function that the file names."""
    perform: Callable[[Arguments], Awaitable[Json]] = _gone
    """In place of a job, for what the run does itself."""
    kind: str = ""
    title: str = ""
    """What is really called, for the person who approves."""
    fixed: Arguments = field(default_factory=dict)
    guard: Callable[[Arguments], None] | None = None
    needs_approval: bool = False
    guidance: str = ""
    """What an API wants a model to know."""

    @property
    def offer(self) -> dict[str, Json]:
        parameters = brief(self.parameters)
        return {"name": self.name, "description": self.description, "parameters": parameters}

    def accept(self, given: Json) -> Arguments:
        """The model's arguments, checked, with the fixed ones added."""
        # Models write null for what they mean to leave out.
        required = self.parameters.get("required", ())
        given = conform(MAPPING, given, ("arguments",))
        given = {name: it for name, it in given.items() if it is not None or name in required}
        checked_json(given, "The call")
        for name in sorted(given.keys() & self.fixed.keys()):
            raise Mismatch((name,), "is fixed. Leave it out.")
        # An API's tool checks its own, by more of JSON Schema than `conform` knows.
        arguments: Arguments = given if self.kind == "api" else conform(self.parameters, given)
        if self.guard:
            self.guard(arguments)
        return arguments | self.fixed


class Listing:
    """A tool as the agent's file lists it."""

    def __init__(self, kind: str, data: Mapping[str, Json]) -> None:
        self.kind = kind
        self.data = data
        self.subject = data[kind]
        self.fixed: Arguments = data.get("with", {})
        self.entities = listed(data["entities"]) if "entities" in data else None
        # For an API, it depends on the tool.
        by_default = kind == "api" or (kind == "action" and is_sensitive(self.subject))
        self.needs_approval: bool = data.get("confirm", by_default)
        if kind in _NAMED_BY_SUBJECT:
            self.title: str = self.subject
        else:
            self.title = kind if kind in _NAMED_BY_KIND else f"{kind}.{self.subject}"
        self.name: str = data.get("name", self.title)

    def tool(self, description: str, parameters: Schema, *hidden: str, **more: Any) -> Tool:
        """A tool with what the file says of it. The model does not learn of `hidden` arguments."""
        unseen = {*hidden, *self.fixed}
        properties = parameters.get("properties", {})
        parameters = parameters | {
            "properties": {name: it for name, it in properties.items() if name not in unseen},
            "required": [name for name in parameters.get("required", ()) if name not in unseen],
        }
        own: dict[str, Any] = {"name": self.name, "kind": self.kind, "title": self.title}
        own |= {
            "fixed": self.fixed,
            "needs_approval": self.needs_approval,
            "parameters": parameters,
        }
        return Tool(description=self.data.get("description", description), **own | more)


def brief(schema: Schema) -> Schema:
    """A schema without the parts that only forms and checks need."""
    short = {key: value for key, value in schema.items() if key not in _FOR_PEOPLE}
    if "choices" in short:
        # For the model only: the tool's guard checks them, and words its refusal better.
        short["enum"] = short.pop("choices")
    if "properties" in short:
        short["properties"] = {name: brief(it) for name, it in short["properties"].items()}
    if isinstance(short.get("items"), dict):
        short["items"] = brief(short["items"])
    if "anyOf" in short:
        options = [brief(it) for it in short.pop("anyOf") if it.get("type") != "null"]
        # Not every provider takes a choice of types. For "one or many", a model makes many calls.
        options = [it for it in options if it.get("items") not in options]
        return (options[0] if len(options) == 1 else {"anyOf": options}) | short
    return short
