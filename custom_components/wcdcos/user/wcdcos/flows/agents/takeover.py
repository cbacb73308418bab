"""Carries on a run that has a transcript but no record, as the upgrade from 0.2.0 leaves it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ...turns import Message, ToolCall
from ...values import Json
from .calls import Accepted, Calls
from .conversation import retold, said
from .tools import Tool

if TYPE_CHECKING:
    from ...context import Context

type Entries = list[dict[str, Json]]


async def take_over(
    ctx: Context, entries: Entries, tools: Mapping[str, Tool], calls: Calls
) -> list[list[Message]]:
    """Bring the last call to its end, and give the rounds so far."""
    latest, is_approved = None, False
    seen: Entries = []
    for entry in entries[1:]:
        if entry["type"] == "call":
            latest, is_approved = _accepted(entry, tools), False
            entry = entry | {"entry": entry["id"], "arguments": latest.call.arguments}
        elif entry["type"] == "approval" and entry["approved"]:
            is_approved = True
        elif entry["type"] == "approval" and latest:
            calls.refused.add(latest.in_words)
            latest = None
        elif entry["type"] == "result":
            latest = None
        if entry["type"] != "answer":
            seen.append(entry)
    messages = retold(seen, ctx.job_id)
    if latest:
        await _end(ctx, entries, calls, latest, is_approved)
        assert latest.result is not None
        messages[-1] |= {it: latest.result[it] for it in ("result", "error")}
    rounds = [messages[start : start + 2] for start in range(0, len(messages), 2)]
    if rounds:
        # Providers want a model's own thinking with the calls since a person last spoke.
        rounds[-1].append(said("Go on."))
    return rounds


def _accepted(entry: dict[str, Json], tools: Mapping[str, Tool]) -> Accepted:
    name, given = entry["tool"], entry["arguments"]
    is_whole = isinstance(given, dict) and "incomplete" not in given
    tool = tools.get(name) or Tool(name, "", {})
    chosen = {k: v for k, v in given.items() if k not in tool.fixed} if is_whole else {}
    if not is_whole:
        tool = Tool(name, "", {}, kind=tool.kind)
    return Accepted(ToolCall("", name, chosen), tool, given if is_whole else {}, entry["id"])


async def _end(
    ctx: Context, entries: Entries, calls: Calls, accepted: Accepted, is_approved: bool
) -> None:
    tool = accepted.tool
    children = await ctx.syscall("jobs.list", parent_id=ctx.job_id, limit=1)
    ended = {entry.get("job_id") for entry in entries}
    if begun := [job["job_id"] for job in children["jobs"] if job["job_id"] not in ended]:
        await calls.wait(accepted, ctx.job(begun[0]))
    # The request that is pending is found by its very words, so it is not tied to a call.
    elif is_approved or not tool.needs_approval or await calls.approved(accepted, None):
        await calls.run(accepted, await calls.job_call(accepted), approved=False)
