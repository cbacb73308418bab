"""The visual builder's commands: check a draft, write an app's files, and try a step."""

import asyncio
from typing import Any

import probatio
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import (
    async_response,
    require_admin,
    websocket_command,
)
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.importlib import async_import_module
from homeassistant.util import slugify

from ....kernel import MOST_BYTES, UNFINISHED
from ....user.wcdcos.errors import Invalid
from ....user.wcdcos.flows.definitions.vocabulary import ONLY_STEP
from ....user.wcdcos.values import Json
from ...actions.errors import websocket_errors
from ...setup.identities import identity_of_user
from ...setup.runtime import DOMAIN, get_runtime
from ...setup.settings import SETTINGS
from ...setup.settings.form import with_secrets
from .builder_uses import uses_of

_SECONDS_TO_STOP = 10
_NAME = probatio.Match(r"[a-z0-9][a-z0-9_]{0,63}\Z")
_TEXT = probatio.All(str, probatio.Length(max=MOST_BYTES))


@require_admin
@websocket_command(
    {
        "type": "wcdcos/builder/check",
        **{probatio.Required(key): _TEXT for key in ("app", "file", "definition", "manifest")},
    }
)
@async_response
async def check(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    with websocket_errors(connection, msg["id"]):
        # It brings in all of pipelines and agents, which nothing else here needs.
        await async_import_module(hass, f"{__package__}.builder_checks")
        from .builder_checks import callable_from, verdict

        kernel, app = get_runtime(hass).kernel, msg["app"]
        # What a broken app holds is not known, and a guess could keep its repair from being saved.
        functions = None if app in kernel.problems else callable_from(app, kernel.apps)
        answer = await verdict(
            hass, app, msg["file"], msg["definition"], msg["manifest"], functions
        )
        connection.send_result(msg["id"], answer)


@websocket_command(
    {
        "type": "wcdcos/builder/write",
        probatio.Required("app"): str,
        probatio.Required("texts"): dict,
        probatio.Required("versions"): dict,
    }
)
@async_response
async def write(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    """Answers once the app has loaded, so that a run which follows has the new version.

    A change that breaks an app is taken back. Only loading finds all that its files ask of each
    other.
    """
    with websocket_errors(connection, msg["id"]):
        kernel, app = get_runtime(hass).kernel, msg["app"]
        who, context = identity_of_user(connection.user), connection.context(msg).id

        async def replace(texts: Json, versions: Json) -> Json:
            written = await kernel.call(
                who, "apps.write", context=context, app=app, texts=texts, versions=versions
            )
            await kernel.reload([app])
            return written

        was_whole = app not in kernel.problems
        before = await kernel.call(
            who, "apps.read", context=context, app=app, files=[*msg["texts"]]
        )
        versions = await replace(msg["texts"], msg["versions"])
        problem = kernel.problems.get(app)
        if problem and problem.code == "invalid_app" and was_whole:
            await replace({file: it and it["text"] for file, it in before.items()}, versions)
            raise Invalid(f"Nothing was changed, as the app would not load. {problem.message}")
        connection.send_result(
            msg["id"], {"versions": versions, "problem": problem and problem.message}
        )


@require_admin
@websocket_command({"type": "wcdcos/builder/slug", probatio.Required("text"): _TEXT})
@callback
def slug(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    """A title in Latin letters, as Home Assistant would make an id of it."""
    connection.send_result(msg["id"], slugify(msg["text"][:200]))


@require_admin
@websocket_command(
    {
        "type": "wcdcos/builder/secret",
        probatio.Required("app"): _NAME,
        probatio.Required("name"): _NAME,
        probatio.Required("value"): _TEXT,
    }
)
@async_response
async def secret(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    """As the integration's options do. The app gets it once its app.yaml lists the name."""
    with websocket_errors(connection, msg["id"]):
        get_runtime(hass)
        [entry] = hass.config_entries.async_loaded_entries(DOMAIN)
        typed = {msg["name"]: msg["value"]}
        await hass.data[SETTINGS].save(with_secrets(entry.options, msg["app"], typed))
        connection.send_result(msg["id"])


@require_admin
@websocket_command(
    {
        "type": "wcdcos/builder/run_step",
        probatio.Required("function"): str,
        probatio.Required("step"): probatio.All(str, probatio.Length(max=200)),
        probatio.Required("runs"): probatio.All([str], probatio.Length(max=200)),
        probatio.Required("arguments"): dict,
    }
)
@async_response
async def run_step(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    """Start a run of one step, which takes the others' results from `runs`, oldest first."""
    with websocket_errors(connection, msg["id"]):
        kernel = get_runtime(hass).kernel
        app, _, name = msg["function"].partition(".")
        if app not in kernel.apps or kernel.apps[app].description_of(name)["kind"] != "pipeline":
            raise Invalid(f'There is no pipeline "{msg["function"]}".', code="unknown_function")
        job_id = await kernel.submit_attached(
            identity_of_user(connection.user),
            (msg["function"], msg["arguments"]),
            {ONLY_STEP: {"step": msg["step"], "runs": msg["runs"]}},
            f"Only {msg['step']}",
            connection.context(msg).id,
        )
        connection.send_result(msg["id"], job_id)


@require_admin
@websocket_command({"type": "wcdcos/builder/uses", probatio.Required("function"): str})
@async_response
async def uses(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    with websocket_errors(connection, msg["id"]):
        found = await uses_of(hass, get_runtime(hass).kernel, msg["function"])
        connection.send_result(msg["id"], found)


@require_admin
@websocket_command(
    {
        "type": "wcdcos/builder/stop",
        probatio.Required("function"): str,
        probatio.Required("begun"): bool,
    }
)
@async_response
async def stop(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    """Cancel the runs that are yet to begin, and with `begun` all. Gives the app's jobs left."""
    with websocket_errors(connection, msg["id"]):
        kernel, function = get_runtime(hass).kernel, msg["function"]
        who, context = identity_of_user(connection.user), connection.context(msg).id
        unfinished: dict[str, Json] = {"state": list(UNFINISHED), "limit": 1000}
        page: Json = {"cursor": None}
        cancelled: list[str] = []
        while True:
            page = await kernel.call(
                who, "jobs.list", function=function, cursor=page["cursor"], **unfinished
            )
            ids = [it["job_id"] for it in page["jobs"] if msg["begun"] or not it["started_at"]]
            await asyncio.gather(
                *(kernel.call(who, "jobs.cancel", context=context, job_id=id) for id in ids)
            )
            cancelled += ids
            if not page["cursor"]:
                break
        await asyncio.gather(*(kernel.wait(who, id, _SECONDS_TO_STOP) for id in cancelled))
        left = await kernel.call(who, "jobs.list", app=function.partition(".")[0], **unfinished)
        connection.send_result(msg["id"], left["total"])


COMMANDS = (check, write, slug, secret, run_step, uses, stop)
