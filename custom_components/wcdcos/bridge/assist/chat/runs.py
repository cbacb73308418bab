"""What a conversation holds, and the work that it still has under way."""

from collections.abc import Callable
from contextlib import suppress

from ....kernel import SYSTEM
from ....user.wcdcos.errors import NotFound
from ....user.wcdcos.values import Json
from .conversations import Conversation, Job, unfinished_runs
from .errands import Errands

PAGE = 1000


async def stop_runs(
    errands: Errands, conversation: Conversation, which: Callable[[Job], bool]
) -> list[str]:
    messages = (await messages_of(errands, conversation, PAGE))["documents"]
    runs = await open_runs(errands, conversation, messages, [])
    chosen = [it for it in runs if not it["finished_at"] and which(it)]
    for run in chosen:
        # A follow-up was submitted by the app, on this person's behalf.
        who = SYSTEM if run["follow_up"] else conversation.who
        await errands.kernel.call(who, "jobs.cancel", job_id=run["job_id"])
    return [it["job_id"] for it in chosen]


async def messages_of(errands: Errands, conversation: Conversation, limit: int) -> Json:
    query: dict[str, Json] = {"where": conversation.fields, "order_by": "-id", "limit": limit}
    place = {"scope": conversation.scope, "collection": "messages"}
    return await errands.kernel.call(conversation.who, "documents.find", **place, **query)


async def open_runs(
    errands: Errands, conversation: Conversation, messages: list[Json], sent: list[str]
) -> list[Job]:
    """Those without an answer or a failure among `messages`. `sent` may have left no message."""
    kernel = errands.kernel
    own = {it["job_id"] for it in messages}
    own |= {job_id for errand in errands.of(conversation) for job_id in errand.jobs}
    found = await unfinished_runs(kernel, conversation.agent, conversation.id)
    wanted = {*own, *found, *sent}
    wanted -= {it["job_id"] for it in messages if it["type"] in ("answer", "failure")}
    runs = []
    for job_id in sorted(wanted, key=lambda it: (len(it), it)):
        with suppress(NotFound):
            job = await kernel.call(SYSTEM, "jobs.inspect", job_id=job_id)
            is_own = job_id in own or job["caller"] == conversation.who.name
            given = job["arguments"]
            place = job["function"], given.get("conversation_id")
            if is_own and place == (conversation.agent, conversation.id):
                shown = ("job_id", "state", "error", "created_at", "due_at", "finished_at")
                waits = {it["kind"] for it in job["waiting_for"]}
                problem = kernel.problems.get(conversation.app)
                runs.append(
                    {name: job[name] for name in shown}
                    | {"prompt": given["prompt"], "follow_up": given.get("follow_up", False)}
                    | {"is_held": "ha.confirm" in waits}
                    | {"is_stuck": bool(problem and problem.blocks)}
                )
    return runs
