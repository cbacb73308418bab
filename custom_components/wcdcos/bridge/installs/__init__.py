"""Installing, updating, exporting and removing apps."""

import shutil
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import Any

from aiohttp import hdrs, web
from homeassistant.components.http import KEY_HASS_USER
from homeassistant.components.websocket_api import async_register_command
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import async_response, websocket_command
from homeassistant.core import HomeAssistant
from homeassistant.helpers.http import KEY_HASS, HomeAssistantView

from ...kernel import SYSTEM
from ...user.wcdcos.errors import Error, Unavailable
from ..actions.errors import websocket_errors
from ..repairs.issues import show_issues
from ..setup.identities import identity_of_user
from ..setup.runtime import DOMAIN, WcdcosEntry, get_runtime, refresh_on
from ..web.downloads import NEVER_A_PAGE, STATUS
from . import actions, belongings, repairs


async def async_setup(hass: HomeAssistant) -> None:
    actions.register(hass)
    async_register_command(hass, _list)
    hass.http.register_view(ExportView)
    left_by_a_crash = hass.config.cache_path(DOMAIN, "downloads")
    await hass.async_add_executor_job(partial(shutil.rmtree, left_by_a_crash, ignore_errors=True))


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    async def follow() -> None:
        installs = await entry.runtime_data.kernel.call(SYSTEM, "installs.list")
        repairs.show(hass, installs)
        await belongings.clear_away(hass, entry, installs)

    entry.async_on_unload(refresh_on(hass, lambda it: it.kind in ("apps", "installs"), follow, 0.2))
    entry.async_on_unload(partial(show_issues, hass, "install", {}))
    with suppress(Unavailable):
        await follow()


@websocket_command({"type": "wcdcos/installs"})
@async_response
async def _list(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    with websocket_errors(connection, msg["id"]):
        get_runtime(hass)
        who = identity_of_user(connection.user)
        installs = await belongings.overview(hass, actions.entry_of(hass), who)
        connection.send_result(msg["id"], installs)


class ExportView(HomeAssistantView):
    url = "/api/wcdcos/apps/{app}.zip"
    name = "api:wcdcos:apps"

    async def get(self, request: web.Request, app: str) -> web.Response:
        try:
            installer = get_runtime(request.app[KEY_HASS]).kernel.installer
            content = await installer.export(identity_of_user(request[KEY_HASS_USER]), app)
        except Error as error:
            status = STATUS.get(type(error), HTTPStatus.BAD_REQUEST)
            return self.json_message(error.message, status, error.code)
        disposition = {hdrs.CONTENT_DISPOSITION: f'attachment; filename="{app}.zip"'}
        return web.Response(body=content, headers=NEVER_A_PAGE | disposition)
