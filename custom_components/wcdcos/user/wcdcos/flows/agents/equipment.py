"""Makes tools of what a file lists. Answers are recorded, so they hold for the whole run."""

from collections.abc import Awaitable, Callable
from fnmatch import fnmatchcase
from functools import partial
from typing import TYPE_CHECKING

from ...errors import NotFound
from ...functions import Call
from ...schema import Schema, suggest
from ..definitions.kinds import DOCUMENT_KINDS, KINDS
from ..definitions.reach import check_path, check_url
from ..definitions.vocabulary import ENTITY, TEXT, described, listed, record
from .actions import ActionGuard, check_entities, entity_among, targets_of
from .tools import Arguments, Listing, Tool

if TYPE_CHECKING:
    from ...context import Context

WRITE_FILE = "write_file"

_WAIT: Schema = {"type": "number", "minimum": 0, "description": "Seconds to wait; 60 by default."}
_NOT_FOR_MODELS = ("conversation_id", "attachments")

type Operation = Callable[..., Call]
"""Makes the call of a job that is no function of its own."""


async def equip(ctx: Context, listing: Listing, operations: str) -> list[Tool]:
    make = _MAKERS.get(listing.kind, _plain)
    return await make(ctx, listing, partial(Call, operations))


async def _function(ctx: Context, listing: Listing, _: Operation) -> list[Tool]:
    name = listing.subject
    found = await ctx.syscall("functions.describe", name, function=name)
    hidden = [key for key, it in found["parameters"]["properties"].items() if it.get("hidden")]
    is_agent = found["kind"] == "agent"
    tool = listing.tool(
        found["description"],
        found["parameters"],
        *hidden,
        *(_NOT_FOR_MODELS if is_agent else ()),
        make_call=lambda given: Call(name, **given),
        kind="agent" if is_agent else "run",
    )
    return [tool]


async def _action(ctx: Context, listing: Listing, operation: Operation) -> list[Tool]:
    name = listing.subject
    found = await ctx.syscall("ha.describe_action", name, name=name)
    guard = ActionGuard(found, listing.entities, listing.fixed)
    grants = {"actions": [name]}
    if listing.entities is not None:
        grants["targets"] = [*listing.entities, *targets_of(listing.fixed)]
    tool = listing.tool(
        found["description"],
        guard.parameters,
        make_call=lambda given: operation(action=name, **{"with": given}),
        grants=grants,
        guard=guard.check,
    )
    return [tool]


async def _api(ctx: Context, listing: Listing, operation: Operation) -> list[Tool]:
    api = listing.subject
    found = await ctx.syscall("ha.describe_api", api, api=api)
    offered = {it["name"]: it for it in found["tools"]}
    wanted = listed(listing.data.get("only", "*"))
    chosen = [name for name in offered if any(_is_called(name, it) for it in wanted)]
    if wanted and not chosen:
        hint = suggest(wanted[0], [name.rpartition("__")[2] for name in offered])
        raise NotFound(f'The API "{api}" has no tool "{wanted[0]}".{hint}')

    def make(name: str) -> Tool:
        read_only = offered[name]["read_only"]
        asks = listing.data.get("confirm", not read_only)
        # If only that spares the approval, the tool must still be read-only when it is called.
        harmless = read_only and "confirm" not in listing.data
        return listing.tool(
            offered[name]["description"],
            offered[name]["parameters"],
            name=name,
            title=name,
            needs_approval=asks,
            guidance=found["prompt"],
            make_call=lambda given: operation(
                api=api, tool=name, read_only=harmless, **{"with": given}
            ),
            grants={"apis": [api], "tools": [name]},
        )

    return [make(name) for name in chosen]


def _is_called(name: str, pattern: str) -> bool:
    """Home Assistant puts an integration's or a server's name before a tool's own."""
    return fnmatchcase(name, pattern) or fnmatchcase(name.partition("__")[2], pattern)


async def _states(_: Context, listing: Listing, operation: Operation) -> list[Tool]:
    allowed = listed(listing.subject)
    tool = listing.tool(
        f"Read the states of entities. ({', '.join(allowed)})",
        record({"entity_id": described(entity_among(allowed), "Leave out to list them all.")}),
        make_call=lambda given: operation(states=given.get("entity_id", allowed)),
        grants={"states": allowed},
        guard=lambda given: check_entities("entity_id", list(given.values()), allowed),
    )
    return [tool]


async def _camera(ctx: Context, listing: Listing, operation: Operation) -> list[Tool]:
    allowed = listed(listing.subject)
    states = await ctx.syscall("ha.states", patterns=allowed)
    ids = sorted(it["entity_id"] for it in states)
    if not (ids := [it for it in ids if it.startswith(("camera.", "image."))]):
        raise NotFound(f"There is no camera {', '.join(allowed)}.")
    tool = listing.tool(
        "Look through a camera.",
        record({"entity_id": ENTITY | {"enum": ids}}, ["entity_id"] if ids[1:] else []),
        make_call=lambda given: operation(camera=given.get("entity_id", ids[0])),
        grants={"states": ids},
    )
    return [tool]


async def _files(_: Context, listing: Listing, operation: Operation) -> list[Tool]:
    places = ["*"] if listing.subject is True else listed(listing.subject)
    where = "" if places == ["*"] else f" ({', '.join(places)})"
    start = {"type": "integer", "minimum": 0, "description": "Where to go on in a long file."}

    def guard(given: Arguments) -> None:
        if "path" in given:
            check_path(given["path"], places)

    def call(given: Arguments) -> Call:
        return operation(files=places, **{"with": given})

    read = listing.tool(
        f"Read a file, or look at a picture or PDF.{where}",
        record({"path": described(TEXT, "Leave out to list the files."), "offset": start}),
        make_call=call,
        grants={"app": ["files.read"]},
        guard=guard,
    )
    if not listing.data.get("write"):
        return [read]
    write = listing.tool(
        f"Write a text file, in place of any with that path.{where}",
        record({"path": TEXT, "text": {"type": "string"}}, ["path", "text"]),
        name=WRITE_FILE,
        title=WRITE_FILE,
        make_call=call,
        grants={"app": ["files.write"]},
        guard=guard,
    )
    return [read, write]


async def _http(_: Context, listing: Listing, operation: Operation) -> list[Tool]:
    hosts = listed(listing.subject)
    tool = listing.tool(
        f"Fetch a web address. Only on: {', '.join(hosts)}",
        record({"url": TEXT | {"maxLength": 2000}}, ["url"]),
        make_call=lambda given: operation(fetch=hosts, **{"with": given}),
        grants={},
        guard=lambda given: check_url(given["url"], hosts),
    )
    return [tool]


async def _plain(_: Context, listing: Listing, operation: Operation) -> list[Tool]:
    """Documents and messages, which take what a pipeline's step takes."""
    kind, subject = listing.kind, listing.subject
    description, parameters = f"{KINDS[kind].description} ({subject})", KINDS[kind].arguments
    grants = {kind: [subject]}
    if kind in DOCUMENT_KINDS:
        grants = {listing.fixed.get("scope", "app"): list(KINDS[kind].capabilities)}

    def call(given: Arguments) -> Call:
        if kind == "receive":
            return operation(receive=subject, timeout=given.get("wait", 60))
        return operation(**{kind: subject, "with": given})

    parameters = record({"wait": _WAIT}) if kind == "receive" else parameters
    return [listing.tool(description, parameters, "scope", make_call=call, grants=grants)]


_MAKERS: dict[str, Callable[[Context, Listing, Operation], Awaitable[list[Tool]]]] = {
    "run": _function,
    "agent": _function,
    "action": _action,
    "api": _api,
    "states": _states,
    "camera": _camera,
    "files": _files,
    "http": _http,
}
