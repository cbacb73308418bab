"""An action for each export of each app."""

import asyncio
import logging
from collections.abc import Mapping
from functools import partial
from typing import Any

import probatio
from homeassistant.core import HomeAssistant, SupportsResponse, callback
from homeassistant.helpers.service import async_set_service_schema
from homeassistant.util.hass_dict import HassKey

from ...kernel import Event, Kernel
from ...user.wcdcos.errors import Invalid, JobFailed, Unavailable
from ...user.wcdcos.values import Json
from ..compat import templates
from ..host.pictures import submit_with_attachments
from ..setup.runtime import DOMAIN, RUNNING, WcdcosEntry, wait_for_reload
from .calls import ActionCall, register_action
from .fields import duration, plain
from .forms import essence, fields_of, readable
from .words import Words

_LOGGER = logging.getLogger(__name__)

# They stay through a reload, so that a call in the meantime waits for it.
_OFFERED: HassKey[dict[str, Json]] = HassKey("wcdcos_exports")


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    kernel = entry.runtime_data.kernel
    offered = hass.data.setdefault(_OFFERED, {})

    @callback
    def offer(wanted: dict[str, Json]) -> None:
        for function in offered.keys() - wanted.keys():
            hass.services.async_remove(DOMAIN, _action_name(function))
            del offered[function]
        for function, signature in wanted.items():
            if offered.get(function) != signature:
                offered[function] = signature
                _register(hass, function, signature)

    @callback
    def follow(event: Event) -> None:
        if event.kind == "apps":
            offer(_signatures(kernel))

    async def withdraw() -> None:
        await wait_for_reload(hass)
        if RUNNING not in hass.data:
            offer({})

    @callback
    def unload() -> None:
        # The entry would wait for a task that this returned, and that task waits for the entry.
        hass.async_create_task(withdraw(), "wcdcos withdraw exports")

    entry.async_on_unload(kernel.listen(follow))
    entry.async_on_unload(unload)
    offer(_signatures(kernel))


def _signatures(kernel: Kernel) -> dict[str, Json]:
    return {
        f"{app.name}.{name}": app.functions[name]
        for app in kernel.apps.values()
        for name in app.exports
    }


def _action_name(function: str) -> str:
    return f"run_{function.replace('.', '_')}"


def _register(hass: HomeAssistant, function: str, signature: Json) -> None:
    app, _, name = function.partition(".")
    try:
        fields = fields_of(signature["parameters"])
    except Exception as error:
        # An app writes its own schemas, and a senseless one must not cost other apps their actions.
        _LOGGER.warning("%s gets no form, as its signature cannot be shown: %r", function, error)
        fields = {}
    action = _action_name(function)
    register_action(hass, action, partial(_run, function), None, SupportsResponse.OPTIONAL)
    description = {
        "name": signature.get("title") or f"{readable(app)}: {readable(name)}",
        "description": signature["description"] or f"Runs {function}.",
        "fields": fields,
    }
    async_set_service_schema(hass, DOMAIN, action, description)


def arguments_for(kernel: Kernel, function: str, given: Mapping[str, Any]) -> dict[str, Json]:
    """Undo what forms and templates do to values. The kernel checks them against the signature."""
    app, _, name = function.partition(".")
    signature = kernel.apps[app].functions.get(name, {}) if app in kernel.apps else {}
    schemas = signature.get("parameters", {}).get("properties", {})
    arguments: dict[str, Json] = plain(given)
    for field, value in given.items():
        schema = essence(schemas.get(field, {}))
        if schema.get("type") == "string" and templates.parsed_from(value):
            arguments[field] = str(value)
        elif schema.get("format") == "seconds" and isinstance(value, str | Mapping):
            try:
                arguments[field] = duration(value)
            except probatio.Invalid as error:
                message = Words("invalid_argument", function=function, field=field, cause=error)
                raise Invalid(message, code="invalid_argument") from None
    return arguments


async def _run(function: str, action: ActionCall) -> Json:
    app, _, name = function.partition(".")
    waits = action.call.return_response
    # Whoever may not run it gets the denial from the submit.
    if waits and (obstacle := _obstacle(action.kernel, app)):
        visible = (await action.syscall("apps.list"))["apps"]
        if any(it["name"] == app and name in it["exports"] for it in visible):
            raise Unavailable(obstacle, code="app_broken")
    arguments = arguments_for(action.kernel, function, action.data)
    if not waits:
        await _submit(action, function, arguments)
        return None
    job_id, job = await _submit_and_wait(action, function, arguments)
    if job["state"] != "succeeded":
        code, cause = job["error"]["code"], job["error"]["message"]
        message = Words("job_failed", function=function, job_id=job_id, code=code, cause=cause)
        raise JobFailed(message, code=code)
    return {"job_id": job_id, "result": job["result"]}


def _has_attachments(kernel: Kernel, function: str, arguments: dict[str, Json]) -> bool:
    app, _, name = function.partition(".")
    known = kernel.apps.get(app)
    return bool(
        arguments.get("attachments") and known and known.description_of(name)["kind"] == "agent"
    )


async def _submit(action: ActionCall, function: str, arguments: dict[str, Json]) -> str:
    key = action.job_key
    if key and (found := (await action.syscall("jobs.list", key=key))["jobs"]):
        return str(found[0]["job_id"])
    if _has_attachments(action.kernel, function, arguments):
        asker, context = (action.hass, action.kernel, action.who), action.call.context.id
        return await submit_with_attachments(*asker, function, arguments, context, key)
    [job_id] = await action.syscall("jobs.submit", calls=[[function, arguments]], key=key)
    return str(job_id)


async def _submit_and_wait(
    action: ActionCall, function: str, arguments: dict[str, Json]
) -> tuple[str, Json]:
    app, job = function.partition(".")[0], None
    if action.job_key or _has_attachments(action.kernel, function, arguments):
        job_id = await _submit(action, function, arguments)
    else:
        ended: asyncio.Future[Json] = action.hass.loop.create_future()
        call, context = [function, arguments], action.call.context.id
        try:
            job_id = await action.kernel.submit_awaited(action.who, call, context, ended)
            job = await _ending(action, app, job_id, ended)
        finally:
            ended.cancel()
    return job_id, job or await action.across_reloads(partial(_wait, app, job_id))


async def _wait(app: str, job_id: str, action: ActionCall) -> Json:
    ended = asyncio.create_task(action.kernel.wait(action.who, job_id))
    try:
        return await _ending(action, app, job_id, ended)
    finally:
        ended.cancel()


async def _ending(action: ActionCall, app: str, job_id: str, ended: asyncio.Future[Json]) -> Json:
    """What `ended` gives. Nobody is left waiting for an app that cannot run."""
    kernel = action.kernel
    stuck: asyncio.Future[Words] = action.hass.loop.create_future()

    def check(event: Event) -> None:
        if event.kind == "apps" and not stuck.done() and (obstacle := _obstacle(kernel, app)):
            stuck.set_result(obstacle)

    stop_listening = kernel.listen(check)
    check(Event("apps"))
    try:
        await asyncio.wait([ended, stuck], return_when=asyncio.FIRST_COMPLETED)
        if ended.done():
            return ended.result()
    finally:
        stop_listening()
    job = await action.syscall("jobs.get", job_id=job_id)
    if job["finished_at"] is None:
        obstacle = stuck.result()
        message = Words(f"{obstacle.key}_job_waits", **obstacle.placeholders, job_id=job_id)
        raise Unavailable(message, code="app_broken")
    return job


def _obstacle(kernel: Kernel, app: str) -> Words | None:
    problem = kernel.problems.get(app)
    if problem and problem.blocks:
        return Words("app_broken", app=app, cause=problem.message)
    return None if app in kernel.apps else Words("app_removed", app=app)
