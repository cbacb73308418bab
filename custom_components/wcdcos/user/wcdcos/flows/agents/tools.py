"""An agent's tools: what the model is told of each, and the job that a call becomes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ...functions import Call
from ...schema import Mismatch, Schema, conform
from ...values import Json, checked_json
from ..definitions.kinds import KINDS
from ..definitions.vocabulary import ENTITY, MAPPING, described, listed, record
from .actions import ActionGuard, check_entities, is_sensitive

if TYPE_CHECKING:
    from ...context import Context

_WAIT: Schema = {"type": "number", "minimum": 0, "description": "Seconds to wait; 60 by default."}


class Listing:
    """A tool as the agent's file lists it."""

    def __init__(self, kind: str, data: Mapping[str, Json]) -> None:
        self.kind = kind
        self.subject = data[kind]
        self.description: str | None = data.get("description")
        self.fixed: dict[str, Json] = data.get("with", {})
        self.entities = listed(data["entities"]) if "entities" in data else None
        self.needs_approval: bool = data.get(
            "confirm", kind == "action" and is_sensitive(self.subject)
        )
        if kind in ("run", "agent", "action"):
            self.title: str = self.subject
        else:
            self.title = kind if kind == "states" else f"{kind}.{self.subject}"
        self.name: str = data.get("name", self.title)


@dataclass
class Tool:
    name: str
    description: str
    parameters: Schema
    make_call: Callable[[dict[str, Json]], Call]
    title: str = ""
    """What is really called, for the person who approves."""
    fixed: dict[str, Json] = field(default_factory=dict)
    guard: Callable[[dict[str, Json]], None] | None = None
    needs_approval: bool = False
    is_agent: bool = False
    receives: bool = False

    def accept(self, given: Json) -> dict[str, Json]:
        """The model's arguments, checked, with the fixed ones added."""
        # Models write null for what they mean to leave out.
        required = self.parameters.get("required", ())
        given = conform(MAPPING, given, ("arguments",))
        given = {name: it for name, it in given.items() if it is not None or name in required}
        checked_json(given, "The call")
        for name in sorted(given.keys() & self.fixed.keys()):
            raise Mismatch((name,), "is fixed. Leave it out.")
        arguments: dict[str, Json] = conform(self.parameters, given)
        if self.guard:
            self.guard(arguments)
        return arguments | self.fixed


async def equip(ctx: Context, listing: Listing, operations: str) -> Tool:
    """Look up what a listed tool takes. The answer is recorded, so it holds for the whole run."""
    kind, subject = listing.kind, listing.subject
    tool = Tool(
        listing.name,
        f"{KINDS[kind].description} ({', '.join(listed(subject))})",
        KINDS[kind].arguments,
        lambda arguments: Call(operations, **{kind: subject, "with": arguments}),
        listing.title,
        listing.fixed,
        needs_approval=listing.needs_approval,
    )
    hidden = set(listing.fixed)
    if kind in ("run", "agent"):
        found = await ctx.syscall("functions.describe", subject, function=subject)
        tool.description, tool.parameters = found["description"], found["parameters"]
        tool.make_call = lambda arguments: Call(subject, **arguments)
        tool.is_agent = found["kind"] == "agent"
        hidden |= {name for name, it in tool.parameters["properties"].items() if it.get("hidden")}
    elif kind == "action":
        found = await ctx.syscall("ha.describe_action", subject, name=subject)
        guard = ActionGuard(found, listing.entities, listing.fixed)
        tool.description, tool.parameters = found["description"], guard.parameters
        tool.guard = guard.check
    elif kind == "states":
        allowed = listed(subject)
        tool.parameters = record({"entity_id": described(ENTITY, "Leave out to list them all.")})
        tool.guard = lambda given: check_entities("entity_id", list(given.values()), allowed)
        tool.make_call = lambda given: Call(operations, states=given.get("entity_id", allowed))
    elif kind == "receive":
        tool.parameters, tool.receives = record({"wait": _WAIT}), True
        tool.make_call = lambda it: Call(operations, receive=subject, timeout=it.get("wait", 60))
    else:
        hidden.add("scope")
    tool.description = listing.description or tool.description
    tool.parameters = tool.parameters | {
        "properties": {k: v for k, v in tool.parameters["properties"].items() if k not in hidden},
        "required": [it for it in tool.parameters.get("required", ()) if it not in hidden],
    }
    return tool
