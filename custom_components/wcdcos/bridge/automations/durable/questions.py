"""The action `confirm`. A job of its own asks, which a durable run finds again after a restart."""

import asyncio
from contextlib import suppress
from functools import partial

import probatio
from homeassistant.core import HomeAssistant, SupportsResponse, callback
from homeassistant.util.ulid import ulid_now

from ....kernel import AUTOMATIONS, SYSTEM, Identity, Kernel
from ....user.wcdcos.errors import ActionFailed, Error, Unavailable
from ....user.wcdcos.values import Json
from ...actions.calls import ActionCall, register_action
from ...actions.fields import text
from ...actions.words import Words
from ...compat.script_runs import ACTING
from ...host.approvals import requests
from .job import Job

_NO: dict[str, Json] = {"approved": False, "user_id": None}
_STEPS = (
    {"kind": "confirm", "response_variable": "answer"},
    {"kind": "stop", "reason": "", "error": False, "response_variable": "answer"},
)


@callback
def register(hass: HomeAssistant) -> None:
    fields = requests.FIELDS | {probatio.Optional("key"): text}
    register_action(hass, "confirm", partial(_confirm, set()), fields, SupportsResponse.OPTIONAL)


async def _confirm(open_keys: set[tuple[str, str]], action: ActionCall) -> Json:
    key = action.who.name, action.data.pop("key", None) or ulid_now()
    if key in open_keys:
        answer = _NO
    else:
        open_keys.add(key)
        try:
            answer = await _ask(action)
        finally:
            open_keys.remove(key)
    if not (answer["approved"] or action.call.return_response):
        raise ActionFailed(Words("not_approved"), code="not_approved")
    return dict(answer)


async def _ask(action: ActionCall) -> Json:
    request, run = requests.request_of(action.hass, action.data), ACTING.get()
    if run and action.job_key and isinstance(run.keeper, Job):
        return await ask_for(run.keeper, action.job_key, request, action.who)
    [job_id] = await action.syscall("jobs.submit", calls=_calls(request), label="confirm")
    return _answer_of(await action.wait(job_id))


async def ask_for(job: Job, key: str, request: Json, who: Identity = AUTOMATIONS) -> Json:
    """Ask once under this key, however often wcdcOS or Home Assistant starts meanwhile."""
    journal = job.engine.journal
    while True:
        await journal.working.wait()
        if (kernel := journal.kernel) is None:
            continue
        try:
            job_id = await _find_or_submit(kernel, job, key, request, who)
            return _answer_of(await kernel.wait(SYSTEM, job_id))
        except Unavailable as error:
            if error.code != Unavailable.code:
                raise
            if journal.kernel is kernel:
                journal.working.clear()
        except asyncio.CancelledError:
            if not job.hass.is_stopping:
                job.hass.async_create_task(_withdraw(kernel, who, key))
            raise


async def _find_or_submit(kernel: Kernel, job: Job, key: str, request: Json, who: Identity) -> str:
    if found := (await kernel.call(who, "jobs.list", key=key))["jobs"]:
        job_id = found[0]["job_id"]
    else:
        given = {"calls": _calls(request), "label": job.source.name[:255], "key": key}
        context = job.root.origin["context"].id
        [job_id] = await kernel.call(who, "jobs.submit", context=context, **given)
    await kernel.hosted.adopt(job.token, job_id)
    return str(job_id)


async def _withdraw(kernel: Kernel, who: Identity, key: str) -> None:
    with suppress(Error):
        await kernel.call(who, "jobs.cancel", key=key, reason="The run that asked has stopped.")


def _calls(request: Json) -> Json:
    steps = [_STEPS[0] | {"request": {"value": request}}, _STEPS[1]]
    return [["home.sequence", {"steps": steps, "variables": {}}]]


def _answer_of(job: Json) -> Json:
    if job["state"] == "failed":
        raise ActionFailed(job["error"]["message"], code=job["error"]["code"])
    return job["result"] or _NO
