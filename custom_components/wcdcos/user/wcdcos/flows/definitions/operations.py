"""The job behind every step and tool call that is not a function of its own.

Its arguments are the step with its templates filled in: `{"sleep": 5}`, or
`{"action": "light.turn_on", "with": {...}}`. So it needs no definition, and outlives any edit.
"""

from collections.abc import Mapping
from datetime import datetime

from ...context import Context
from ...hints import Hint
from ...values import Json
from . import lists, reach, states
from .inbox import receive
from .kinds import DOCUMENT_KINDS, KINDS
from .python import run_python
from .vocabulary import listed

_ONLY_TOOLS = ("api", "camera", "files", "fetch")

CALCULATIONS = frozenset(("value", "condition", *lists.PLAIN))
"""The kinds that may need nothing but their arguments."""


def calculate(kind: str, arguments: Mapping[str, Json]) -> list[Json]:
    """The result as the only item, or no item if it takes a call."""
    subject = arguments[kind]
    if kind in lists.PLAIN:
        return [lists.PLAIN[kind](subject, arguments.get("with", {}))]
    return [subject] if kind == "value" or (kind == "condition" and type(subject) is bool) else []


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
        kind = next(key for key in arguments if key in KINDS or key in _ONLY_TOOLS)
        subject, given = arguments[kind], arguments.get("with", {})
        if kind in DOCUMENT_KINDS:
            return await _documents(ctx, kind, subject, given)
        if found := calculate(kind, arguments):
            return found[0]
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
                return await states.for_model(ctx, listed(subject))
            case "api":
                tool = {"api": subject, "name": arguments["tool"], "arguments": given}
                tool["read_only"] = arguments["read_only"]
                return await ctx.syscall("ha.call_tool", tool["name"], **tool)
            case "camera":
                place = await ctx.syscall("ha.picture", subject, entity_id=subject, for_parent=True)
                return {"attachment": place}
            case "files":
                return await reach.use_files(ctx, subject, given)
            case "fetch":
                return await reach.fetch(ctx, subject, given)
            case "get_state":
                return await states.get_state(ctx, subject)
            case "get_states":
                return await states.get_states(ctx, listed(subject), given)
            case "condition":
                return await states.holds(ctx, subject)
            case "wait_for_state":
                return await states.wait_for_state(ctx, subject, given, timeout)
            case "only_new":
                return await lists.only_new(ctx, subject, given)
            case "best_period":
                return await lists.best_period(ctx, subject, given)
            case "parse":
                # Imported here, as the parsers are large.
                from .parsing import parse

                return await parse(ctx, subject, given)
            case "python":
                return await ctx.step(run_python, subject, given, on=arguments.get("on"))
            case "wait_until":
                await ctx.syscall(
                    "time.sleep", "", True, until=datetime.fromisoformat(subject).timestamp()
                )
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
