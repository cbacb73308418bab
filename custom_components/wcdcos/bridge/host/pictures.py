"""Pictures and other media, as files that a model can be shown."""

import base64
import mimetypes
import re
from pathlib import Path

from homeassistant.auth.permissions.const import POLICY_READ
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError

from ...kernel import SYSTEM, HostCall, Identity, Kernel
from ...user.wcdcos.errors import ActionFailed, Invalid, LimitExceeded, PermissionDenied
from ...user.wcdcos.values import MIB, Json
from .attachments import MOST_BYTES, read_file

# More is scaled down by the providers anyway.
_WIDTH, _HEIGHT = 1280, 720
_MOST_FILES = 10


async def serve_picture(hass: HomeAssistant, kernel: Kernel, call: HostCall) -> Json:
    entity_id = call.arguments["entity_id"]
    name, content = await _picture(hass, entity_id)
    place = {"scope": call.arguments["scope"], "path": f"pictures/{call.job_id}-{call.seq}/{name}"}
    await kernel.call(SYSTEM, "files.write", **place, data=base64.b64encode(content).decode())
    return place


async def _picture(hass: HomeAssistant, entity_id: str) -> tuple[str, bytes]:
    domain = entity_id.partition(".")[0]
    if domain not in ("camera", "image") or domain not in hass.config.components:
        raise Invalid(f'"{entity_id}" is no camera or image.')
    # Imported only once Home Assistant has.
    try:
        if domain == "camera":
            from homeassistant.components import camera

            shot = await camera.async_get_image(hass, entity_id, width=_WIDTH, height=_HEIGHT)
            kind, content = shot.content_type, shot.content
        else:
            from homeassistant.components import image

            still = await image.async_get_image(hass, entity_id)
            kind, content = still.content_type, still.content
    except HomeAssistantError as error:
        raise ActionFailed(f"{entity_id} gave no picture: {error}", code="unavailable") from None
    return f"{entity_id}{mimetypes.guess_extension(kind) or '.jpg'}", content


async def submit_with_attachments(
    hass: HomeAssistant,
    kernel: Kernel,
    who: Identity,
    function: str,
    arguments: dict[str, Json],
    context: str | None,
    key: str | None = None,
) -> str:
    """Submit a job with copies of its `attachments`, as they are now and as `who` may see them.

    Each is media, as the media selector gives it, a path in the app's files, or a name with bytes.
    """
    given = arguments["attachments"]
    given = given if isinstance(given, list) else [given]
    if len(given) > _MOST_FILES:
        raise LimitExceeded(f"A run takes at most {_MOST_FILES} attachments.")
    await kernel.call(who, "functions.describe", function=function)
    files: dict[str, str] = {}
    room = MOST_BYTES
    for number, source in enumerate(given, 1):
        name, content = await _content(hass, kernel, who, function.partition(".")[0], source)
        if (room := room - len(content)) < 0:
            raise LimitExceeded(f"The attachments are past the limit of {MOST_BYTES // MIB} MiB.")
        files[f"attachments/{number}/{_plain(name)}"] = base64.b64encode(content).decode()
    arguments = arguments | {"attachments": [{"scope": "process", "path": it} for it in files]}
    request = {"function": function, "arguments": arguments, "files": files, "key": key}
    [job_id] = await kernel.call(who, "jobs.submit_with_files", context=context, **request)
    return str(job_id)


async def _content(
    hass: HomeAssistant, kernel: Kernel, who: Identity, app: str, source: Json
) -> tuple[str, bytes]:
    if isinstance(source, tuple):
        return source
    id = source.get("media_content_id") if isinstance(source, dict) else source
    if not isinstance(id, str):
        raise Invalid('An attachment is a path in the app\'s files, or has a "media_content_id".')
    if not id.startswith("media-source://"):
        return id, await read_file(kernel, who, f"app:{app}", id)
    domain, _, entity_id = id.removeprefix("media-source://").partition("/")
    if domain in ("camera", "image"):
        await _require_sight(hass, kernel, who, entity_id)
        return await _picture(hass, entity_id)
    if who.app:
        raise PermissionDenied(f"{who.title} may attach only its own files, and cameras.")
    if "media_source" not in hass.config.components:
        raise Invalid(
            f'"{id[:100]}" cannot be found, as the integration media_source is not set up.'
        )
    from homeassistant.components import media_source

    try:
        path = (await media_source.async_resolve_media(hass, id, None)).path
        if path is None:
            raise HomeAssistantError("It is no local file.")
        return path.name, await hass.async_add_executor_job(_read, path)
    except (HomeAssistantError, OSError) as error:
        cause = getattr(error, "strerror", error)
        raise Invalid(f'"{id[:100]}" cannot be attached: {cause}') from None


def _plain(name: str) -> str:
    return re.sub(r"[^\w.-]", "_", name.rpartition("/")[2])[-60:].strip(".") or "file"


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MOST_BYTES + 1)


async def _require_sight(
    hass: HomeAssistant, kernel: Kernel, who: Identity, entity_id: str
) -> None:
    if who.app:
        (kernel.apps[who.app].identity if who.app in kernel.apps else who).require(
            "states", entity_id
        )
    elif who.name.startswith("user:"):
        user = await hass.auth.async_get_user(who.name.removeprefix("user:"))
        if not (user and user.permissions.check_entity(entity_id, POLICY_READ)):
            raise PermissionDenied(f"This user may not see {entity_id}.")
