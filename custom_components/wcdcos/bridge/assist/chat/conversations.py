"""One person's conversation with one agent, and the runs that belong to it."""

import asyncio
from dataclasses import dataclass

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect

from ....kernel import SYSTEM, Identity, Kernel
from ....user.wcdcos.values import Json, dumps
from ...actions.forms import readable
from ...host.approvals import SIGNAL_APPROVAL_REQUESTED

type Job = dict[str, Json]
type Approval = dict[str, Json]

PATIENCE = 20
"""After this many seconds, a person is told that the work goes on."""
STILL_WORKING = "This is taking a while. I will carry on, and tell you when it is done."
NEEDS_APPROVAL = "This needs approval, on a phone or in the wcdcOS panel. I will report back."
ASKED_ANOTHER = "I have had to ask somebody else first. I will report back."


@dataclass(frozen=True)
class Conversation:
    who: Identity
    agent: str
    """As `app.name`."""
    id: str

    @property
    def app(self) -> str:
        return self.agent.partition(".")[0]

    @property
    def scope(self) -> str:
        return f"personal:{self.app}:{self.who.name}"

    @property
    def fields(self) -> dict[str, str]:
        """Those of its documents."""
        return {"agent": self.agent.partition(".")[2], "conversation_id": self.id}


def chat_agents(kernel: Kernel) -> list[str]:
    return [
        f"{app.name}.{name}"
        for app in kernel.apps.values()
        for name, function in app.functions.items()
        if function.get("chat")
    ]


def title_of(kernel: Kernel, agent: str) -> str:
    app, _, name = agent.partition(".")
    if app in kernel.apps and (title := kernel.apps[app].description_of(name).get("title")):
        return str(title)
    # The builder names an app after its one agent.
    is_alone = app.startswith(name.replace("_", ""))
    return readable(name) if is_alone else f"{readable(app)} {name.replace('_', ' ')}"


def outcome_of(job: Job) -> str:
    """What a run that has ended has to say."""
    if job["state"] == "cancelled":
        return "That was stopped."
    if job["state"] != "succeeded":
        return f"That did not work. {job['error']['message']}"
    fields = job["result"]
    if isinstance(fields.get("answer"), str):
        return str(fields["answer"])
    return "\n".join(
        f"{readable(name)}: {it if isinstance(it, str) else dumps(it)}"
        for name, it in fields.items()
    )


async def unfinished_runs(kernel: Kernel, agent: str, id: str) -> dict[str, str | None]:
    """An agent's, in the conversations of this id, with their contexts."""
    app, _, name = agent.partition(".")
    found = await kernel.unfinished_with(app, "conversation_id", function=name)
    return {job_id: context for job_id, context, given in found if given == id}


async def run_of(kernel: Kernel, approval: Approval) -> str:
    """The run that a request holds up. The job that asks may be a tool's or another agent's."""
    job = await kernel.call(SYSTEM, "jobs.get", job_id=approval["job_id"])
    return f"j{job['pipeline_id'][1:]}"


async def approvals_of(kernel: Kernel, who: Identity) -> list[Approval]:
    """Those that `who` may answer, each with its `run` and `run_function`."""
    listed = (await kernel.call(who, "approvals.list"))["approvals"]
    runs = await kernel.approvals.runs() if listed else {}
    return [it | runs[it["token"]] for it in listed if it["token"] in runs]


async def watch(
    hass: HomeAssistant, kernel: Kernel, job_id: str
) -> tuple[Job | None, Approval | None]:
    """Give the run once it has ended, or what it asks of a person. Neither, if it is slow."""
    asked: asyncio.Queue[Approval] = asyncio.Queue()

    @callback
    def hear(approval: Approval) -> None:
        asked.put_nowait(approval)

    async def own_request() -> Approval:
        while await run_of(kernel, approval := await asked.get()) != job_id:
            pass
        return approval

    disconnect = async_dispatcher_connect(hass, SIGNAL_APPROVAL_REQUESTED, hear)
    ending = asyncio.create_task(kernel.wait(SYSTEM, job_id, PATIENCE))
    asking = asyncio.create_task(own_request())
    try:
        await asyncio.wait([ending, asking], return_when=asyncio.FIRST_COMPLETED)
        if not ending.done():
            return None, asking.result()
        job = ending.result()
        return job if job["finished_at"] else None, None
    finally:
        disconnect()
        ending.cancel()
        asking.cancel()
