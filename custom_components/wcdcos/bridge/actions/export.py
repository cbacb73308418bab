"""Exports an app's documents into one of its files."""

from urllib.parse import quote

from homeassistant.core import HomeAssistant, SupportsResponse
from homeassistant.util import dt as dt_util
from probatio import Optional, Required

from ...user.wcdcos.abi import Json
from ..web.downloads import DownloadView
from .calls import ActionCall, register_action
from .fields import text


async def async_setup(hass: HomeAssistant) -> None:
    fields = {Required("app"): text, Optional("path"): text}
    register_action(hass, "export_data", _export, fields, SupportsResponse.OPTIONAL)


async def _export(action: ActionCall) -> Json:
    app = action.data["app"].removeprefix("app:")
    path = action.data.get("path") or f"exports/{app}-{dt_util.now():%Y-%m-%d-%H%M%S}.jsonl"
    answer = await action.syscall("documents.export", scope=f"app:{app}", path=path)
    place = f"app:{app}/{quote(answer['path'])}"
    return answer | {"url": DownloadView.url.partition("{")[0] + place}
