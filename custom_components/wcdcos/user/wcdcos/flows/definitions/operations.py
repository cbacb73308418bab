"""The job behind every step and tool call that is not a function of its own.

Its arguments are the step with its templates filled in: `{"sleep": 5}`, or
`{"action": "light.turn_on", "with": {...}}`. So it needs no definition, and outlives any edit.
"""

from collections.abc import Mapping

from ...context import Context
from ...hints import Hint
from ...values import Json
from .inbox import receive
from .kinds import DOCUMENT_KINDS, KINDS
from .vocabulary import listed

# A camera's attributes hold a token that opens its stream to anybody.
_PRIVATE_ATTRIBUTES = ("access_token", "entity_picture", "entity_picture_local")
_BRIEF_ATTRIBUTES = ("friendly_name", "unit_of_measurement")


class Operations:
    backoff: float = 1
    accepts: Mapping[str, Hint] = {}

    def __init__(self, name: str) -> None:
        self.name = name

    def describe(self) -> dict[str, Json]:
        return {
            "kind": "internal",
            "description": "",
            "parameters": {"type": "object", "properties": {}, "additionalProperties": True},
            "retries": 0,
            "timeout": None,
            "concurrency": None,
        }

    async def run(self, ctx: Context, arguments: dict[str, Json]) -> Json:
        kind = next(key for key in arguments if key in KINDS)
        subject, given = arguments[kind], arguments.get("with", {})
        if kind in DOCUMENT_KINDS:
            return await _documents(ctx, kind, subject, given)
        timeout = arguments.get("timeout")
        match kind:
            case "action":
                expect, repeatable = arguments.get("expect"), arguments.get("repeatable", False)
                return await ctx.action(subject, given, expect, repeatable)
            case "confirm":
                return await ask_person(ctx, subject, given | {"timeout": timeout})
            case "sleep":
                await ctx.sleep(subject)
            case "wait_for_event":
                return await ctx.wait_for_event(subject, given.get("data"), timeout)
            case "receive":
                return await receive(ctx, subject, arguments["after"], timeout)
            case "publish":
                await ctx.publish(subject, given["message"])
            case "http":
                # Imported here, as urllib brings in TLS and mail parsing.
                from .http import request

                return await request(ctx, subject, given, timeout)
            case "states":
                return await _states(ctx, listed(subject))
            case "value":
                return subject
        return None


async def ask_person(ctx: Context, message: str, options: Mapping[str, Json]) -> dict[str, Json]:
    given = {name: value for name, value in options.items() if value is not None}
    given["users"] = listed(given.get("users", []))
    approval = await ctx.confirm(message, **given)
    return {"approved": approval.approved, "user_id": approval.user_id}


async def _documents(ctx: Context, kind: str, name: str, given: Mapping[str, Json]) -> Json:
    collection = (ctx.pipeline if given.get("scope") == "pipeline" else ctx.app).collection(name)
    match kind:
        case "get_document":
            return await collection.get(given["id"])
        case "get_documents":
            return await collection.find(**{k: v for k, v in given.items() if k != "scope"})
        case "put_document":
            return await collection.put(given["id"], given["data"])
        case "update_document":
            changes, increment = given.get("data"), given.get("increment")
            return await collection.update(given["id"], changes, increment=increment)
    return await collection.delete(given["id"])


async def _states(ctx: Context, patterns: list[str]) -> list[dict[str, Json]]:
    """One entity in full, or many in brief."""
    states = await ctx.syscall("ha.states", patterns=patterns)
    return [
        {"entity_id": state["entity_id"], "state": state["state"]}
        | {
            name: value
            for name, value in state["attributes"].items()
            if name in _BRIEF_ATTRIBUTES or (len(states) == 1 and name not in _PRIVATE_ATTRIBUTES)
        }
        for state in states
    ]
