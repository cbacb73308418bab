"""The administrators' actions that install, update and remove apps."""

from homeassistant.core import HomeAssistant, SupportsResponse, callback
from homeassistant.helpers import config_validation as cv
from probatio import Exclusive, Optional, Required

from ...kernel import Identity
from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.values import Json
from ..actions.calls import ActionCall, register_action
from ..actions.fields import text
from ..actions.files import take_upload
from ..setup import unsandboxed
from ..setup.runtime import DOMAIN, WcdcosEntry
from . import archives, belongings, fetching

_APP = {Required("app"): text}
_INSTALL = {
    Exclusive("url", "source"): text,
    Exclusive("file", "source"): text,
    Optional("version"): cv.string,
    Optional("folder"): text,
}


@callback
def register(hass: HomeAssistant) -> None:
    for name, handler, fields in (
        ("install_app", _install, _INSTALL),
        ("accept_app", _accept, _APP | {Optional("digest"): text}),
        ("roll_back_app", _roll_back, _APP),
        ("remove_app", _remove, _APP | {Optional("delete_data", default=False): cv.boolean}),
    ):
        register_action(hass, name, handler, fields, SupportsResponse.OPTIONAL)


def entry_of(hass: HomeAssistant) -> WcdcosEntry:
    return hass.config_entries.async_entries(DOMAIN)[0]


async def _install(action: ActionCall) -> Json:
    hass, data = action.hass, action.data
    await action.syscall("access.check", capability="admin")
    version, folder = data.get("version", "").strip() or None, data.get("folder")
    if "url" in data:
        files, origin = await fetching.fetch(hass, data["url"], version, folder)
    elif "file" in data:
        files = await hass.async_add_executor_job(_read_upload, hass, data["file"], folder)
        origin = {"source": None, "commit": None}
    else:
        raise Invalid('Give either "url" or "file".')
    # An archive holds only one version, which is either the right or the wrong one.
    expected = None if origin["commit"] else version
    app, status = await action.kernel.installer.offer(action.who, files, origin, expected)
    return await _answer(action, app, status)


def _read_upload(hass: HomeAssistant, file_id: str, folder: str | None) -> dict[str, bytes]:
    _, file = take_upload(hass, file_id)
    with file:
        return archives.app_in(file, folder)


async def _accept(action: ActionCall) -> Json:
    app, entry = action.data["app"], entry_of(action.hass)
    offer = (await action.syscall("installs.list")).get(app, {}).get("offer")
    if offer and offer["reason"] == "another_source":
        # Whoever let the earlier app run without a sandbox did not mean this one.
        unsandboxed.withdraw(action.hass, entry, app)
    digest = action.data.get("digest") or (offer and offer["digest"])
    return await _answer(action, app, await action.kernel.installer.accept(action.who, app, digest))


async def _roll_back(action: ActionCall) -> Json:
    app = action.data["app"]
    return await _answer(action, app, await action.kernel.installer.roll_back(action.who, app))


async def _remove(action: ActionCall) -> Json:
    app = action.data["app"]
    status = await remove(action.hass, action.who, app, action.data["delete_data"])
    return {"app": app, "status": status}


async def remove(hass: HomeAssistant, who: Identity, app: str, delete_data: bool) -> str:
    entry = entry_of(hass)
    kernel = entry.runtime_data.kernel
    status = await kernel.installer.remove(who, app, delete_data)
    await belongings.clear_away(hass, entry, await kernel.call(who, "installs.list"))
    return status


async def _answer(action: ActionCall, app: str, status: str) -> Json:
    install = (await belongings.overview(action.hass, entry_of(action.hass), action.who))[app]
    waiting = install["offer"] if status == "needs_acceptance" else None
    problem = None if waiting else action.kernel.problems.get(app)
    package = waiting or install["package"] or {}
    return {"app": app, "status": status, **package, "problem": problem and problem.message}
