"""Reading, writing and exporting documents."""

from urllib.parse import quote

from homeassistant.core import HomeAssistant, SupportsResponse
from homeassistant.helpers import config_validation as cv
from homeassistant.util import dt as dt_util
from probatio import Any, Optional, Required

from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.values import Json
from ..web.downloads import DownloadView
from .calls import ActionCall, forward, register_action
from .fields import PAGE, SCOPE, plain, text
from .words import Words

ONLY, OPTIONAL = SupportsResponse.ONLY, SupportsResponse.OPTIONAL

_COLLECTION = {**SCOPE, Required("collection"): text}
_DOCUMENT = {**_COLLECTION, Required("id"): text}
_WRITE = {**_DOCUMENT, Optional("if_version"): object}
_PUT = {**_WRITE, Required("data"): dict}
_UPDATE = {**_WRITE, Optional("data"): dict, Optional("increment"): dict}
_INSERT = {**_COLLECTION, Required("documents"): cv.ensure_list}
_EXPORT = {Required("app"): text, Optional("path"): text}
_FIND = {
    **_COLLECTION,
    Optional("where"): Any(dict, None, msg="expected a mapping such as {amount: {gt: 5}}"),
    Optional("search"): text,
    Optional("order_by"): object,
    **PAGE,
}


async def async_setup(hass: HomeAssistant) -> None:
    register_action(hass, "get_document", forward("documents.get"), _DOCUMENT, ONLY)
    register_action(hass, "get_documents", forward("documents.find", with_total=True), _FIND, ONLY)
    register_action(hass, "put_document", forward("documents.put"), _PUT, OPTIONAL)
    register_action(hass, "update_document", _update, _UPDATE, OPTIONAL)
    register_action(hass, "delete_document", forward("documents.delete"), _WRITE, OPTIONAL)
    register_action(hass, "insert_new_documents", _insert_new, _INSERT, OPTIONAL)
    register_action(hass, "export_data", _export, _EXPORT, OPTIONAL)


async def _update(action: ActionCall) -> Json:
    if "data" not in action.data and "increment" not in action.data:
        raise Invalid(Words("nothing_to_update"))
    return await action.syscall("documents.update", **plain(action.data))


async def _insert_new(action: ActionCall) -> Json:
    answer = await action.syscall("documents.insert_new", **plain(action.data))
    return {"inserted": [document["id"] for document in answer["documents"]]}


async def _export(action: ActionCall) -> Json:
    app = action.data["app"].removeprefix("app:")
    path = action.data.get("path") or f"exports/{app}-{dt_util.now():%Y-%m-%d-%H%M%S}.jsonl"
    answer = await action.syscall("documents.export", scope=f"app:{app}", path=path)
    place = f"app:{app}/{quote(answer['path'])}"
    return answer | {"url": DownloadView.url.partition("{")[0] + place}
