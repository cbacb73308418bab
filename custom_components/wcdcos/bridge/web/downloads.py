"""Lets a user download the files that they may read."""

import base64
import hashlib
from functools import partial
from http import HTTPStatus
from urllib.parse import quote

from aiohttp import hdrs, web
from homeassistant.components.http import KEY_HASS_USER
from homeassistant.core import HomeAssistant
from homeassistant.helpers.http import KEY_HASS, HomeAssistantView

from ...user.wcdcos.abi import FILE_CHUNK
from ...user.wcdcos.errors import Conflict, Error, NotFound, PermissionDenied, Unavailable
from ..setup.identities import identity_of_user
from ..setup.runtime import get_runtime

STATUS = {
    PermissionDenied: HTTPStatus.FORBIDDEN,
    NotFound: HTTPStatus.NOT_FOUND,
    Conflict: HTTPStatus.CONFLICT,
    Unavailable: HTTPStatus.SERVICE_UNAVAILABLE,
}
# A page from this origin could read the user's login, so no browser may take a file for one.
NEVER_A_PAGE = {
    hdrs.CONTENT_TYPE: "application/octet-stream",
    hdrs.CACHE_CONTROL: "no-store",
    "Content-Security-Policy": "sandbox; default-src 'none'",
    "X-Content-Type-Options": "nosniff",
}


async def async_setup(hass: HomeAssistant) -> None:
    hass.http.register_view(DownloadView)


class DownloadView(HomeAssistantView):
    url = "/api/wcdcos/files/{scope}/{path:.+}"
    name = "api:wcdcos:files"

    async def get(self, request: web.Request, scope: str, path: str) -> web.StreamResponse:
        name = quote(path.rpartition("/")[2], safe="")
        response = web.StreamResponse(headers=NEVER_A_PAGE)
        response.headers[hdrs.CONTENT_DISPOSITION] = f"attachment; filename*=UTF-8''{name}"
        try:
            await _send(request, response, scope, path)
        except Error as error:
            if not response.prepared:
                status = STATUS.get(type(error), HTTPStatus.BAD_REQUEST)
                return self.json_message(error.message, status, error.code)
            # Falling short of the announced length tells the browser that the download failed.
            response.force_close()
        except ConnectionError:
            pass
        return response


async def _send(request: web.Request, response: web.StreamResponse, scope: str, path: str) -> None:
    kernel = get_runtime(request.app[KEY_HASS]).kernel
    call = partial(kernel.call, identity_of_user(request[KEY_HASS_USER]), scope=scope, path=path)
    file = await call("files.open")
    response.content_length = file["size"]
    digest = hashlib.sha256()
    for offset in range(0, file["size"], FILE_CHUNK):
        chunk = base64.b64decode(await call("files.read", offset=offset, sha256=file["sha256"]))
        digest.update(chunk)
        if offset + FILE_CHUNK >= file["size"] and digest.hexdigest() != file["sha256"]:
            raise Conflict("The file changed during the download. Try again.")
        await response.prepare(request)
        await response.write(chunk)
