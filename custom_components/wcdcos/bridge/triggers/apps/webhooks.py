"""Serves an app's webhook that answers or is guarded, which Home Assistant's trigger cannot."""

import base64
import hmac
import json
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import MIMEPart
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl

import probatio
from aiohttp import hdrs, web
from homeassistant.components import webhook
from homeassistant.core import HomeAssistant
from homeassistant.helpers.http import current_request
from multidict import MultiDict

from ....kernel import SYSTEM, App
from ....user.wcdcos.errors import Error, Invalid, LimitExceeded, Unavailable
from ....user.wcdcos.values import MIB, Json, dumps
from ...actions.fields import duration
from ...setup.runtime import DOMAIN, RUNNING, get_runtime
from .firings import Upload

type Start = Callable[[dict[str, Any]], Awaitable[str | None]]
"""Takes the trigger's data, and gives the job's id, or None if no job was started."""

_FIELDS = {
    probatio.Optional("respond", default="job_id"): probatio.In(("job_id", "result")),
    probatio.Optional("respond_within", default=10): probatio.All(duration, probatio.Range(0, 300)),
    probatio.Optional("secret"): str,
    probatio.Optional("signature_header", default="X-Hub-Signature-256"): str,
    probatio.Optional("max_mb", default=10): probatio.All(
        probatio.Coerce(float), probatio.Range(0, 100, min_included=False)
    ),
    probatio.Optional("max_per_minute", default=120): probatio.All(int, probatio.Range(min=1)),
}
KEYS = frozenset(map(str, _FIELDS))
_CREDENTIALS = ("authorization", "proxy-authorization", "cookie")
_BINARY = "application/octet-stream"
_MOST_FIELDS = 1000
_STATUSES = {
    Unavailable: HTTPStatus.SERVICE_UNAVAILABLE,
    LimitExceeded: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
}


def checked_options(app_secrets: Json, declared: Json) -> dict[str, Any]:
    options: dict[str, Any] = probatio.Schema(_FIELDS)({k: declared[k] for k in KEYS & {*declared}})
    if "secret" in options and options["secret"] not in app_secrets:
        raise Invalid('"secret" takes a name that is listed under "secrets" in app.yaml.')
    return options


def with_request(cause: dict[str, Any]) -> dict[str, Any]:
    """Add what Home Assistant's own webhook trigger leaves out. One from the cloud has none."""
    request = current_request.get()
    is_ours = request and request.match_info.get("webhook_id") == cause["webhook_id"]
    return cause | (_envelope(request) if request and is_ours else {"headers": {}})


def _envelope(request: web.Request) -> dict[str, Any]:
    headers = {name.lower(): value for name, value in request.headers.items()}
    return {
        "method": request.method,
        "headers": {name: it for name, it in headers.items() if name not in _CREDENTIALS},
    }


class Webhook:
    def __init__(
        self, hass: HomeAssistant, app: App, declared: Json, config: dict[str, Any], start: Start
    ) -> None:
        self._hass, self._app, self._config, self._start = hass, app.name, config, start
        self._options = checked_options(app.manifest["secrets"], declared)
        self._id: str = config["webhook_id"].async_render(parse_result=False)
        self._is_attached = False
        self._allowance, self._counted_at = float(self._options["max_per_minute"]), time.monotonic()

    async def attach(self, log: Callable[..., None]) -> None:
        if self._is_attached:
            return
        try:
            webhook.async_register(
                self._hass,
                DOMAIN,
                f"the app {self._app}",
                self._id,
                self._serve,
                local_only=self._config.get("local_only", True),
                allowed_methods=self._config.get("allowed_methods"),
            )
        except ValueError:
            raise Invalid("Another trigger or automation has that webhook_id.") from None
        self._is_attached = True

    def release(self) -> None:
        """It stays, so that a caller is told to try again and not that all is well."""

    def detach(self) -> None:
        if self._is_attached:
            webhook.async_unregister(self._hass, self._id)

    async def _serve(self, hass: HomeAssistant, _: str, request: web.Request) -> web.Response:
        try:
            if RUNNING not in hass.data:
                raise Unavailable("wcdcOS is not running.")
            body = await self._read(request)
            # Before the count, so that strangers cannot use up the rightful caller's share.
            if not await self._is_signed(request, body):
                return _answer(HTTPStatus.UNAUTHORIZED, {"error": "bad_signature"})
            if pause := self._count():
                refusal = _answer(HTTPStatus.TOO_MANY_REQUESTS, {"error": "too_many_requests"})
                refusal.headers[hdrs.RETRY_AFTER] = str(int(pause) + 1)
                return refusal
            return await self._result(await self._start(await self._cause(request, body)))
        except Error as error:
            status = _STATUSES.get(type(error), HTTPStatus.BAD_REQUEST)
            return _answer(status, {"error": error.code, "message": error.message})

    async def _read(self, request: web.Request) -> bytes:
        most, body = int(self._options["max_mb"] * MIB), bytearray()
        declared = request.headers.get(hdrs.CONTENT_LENGTH, "")
        is_over = declared.isdecimal() and int(declared) > most
        while not is_over and (chunk := await request.content.read(MIB)):
            body += chunk
            is_over = len(body) > most
        if is_over:
            raise LimitExceeded(f"The request is past the limit of {most:,} bytes.")
        return bytes(body)

    async def _is_signed(self, request: web.Request, body: bytes) -> bool:
        if "secret" not in self._options:
            return True
        secret = await get_runtime(self._hass).kernel.secret(self._app, self._options["secret"])
        if not secret:
            raise Unavailable("The webhook's secret is not set.", code="secret_missing")
        digest = hmac.digest(secret.encode(), body, "sha256")
        given = request.headers.get(self._options["signature_header"], "").removeprefix("sha256=")
        signature = given.encode(errors="replace")
        return hmac.compare_digest(signature.lower(), digest.hex().encode()) or hmac.compare_digest(
            signature, base64.b64encode(digest)
        )

    def _count(self) -> float:
        """Take one request off the allowance, or give the seconds until there is one."""
        most, now = self._options["max_per_minute"], time.monotonic()
        self._allowance = min(most, self._allowance + (now - self._counted_at) * most / 60)
        self._counted_at = now
        if self._allowance < 1:
            return float((1 - self._allowance) * 60 / most)
        self._allowance -= 1
        return 0

    async def _cause(self, request: web.Request, body: bytes) -> dict[str, Any]:
        content_type = request.headers.get(hdrs.CONTENT_TYPE, "")
        if len(body) > MIB // 16:
            content = await self._hass.async_add_executor_job(_content, content_type, body)
        else:
            content = _content(content_type, body)
        return content | {
            "platform": "webhook",
            "id": self._config.get("id", "0"),
            "webhook_id": self._id,
            **_envelope(request),
            "query": request.query,
        }

    async def _result(self, job_id: str | None) -> web.Response:
        if job_id is None:
            return web.Response(status=HTTPStatus.NO_CONTENT)
        job: Json = {"state": None}
        if self._options["respond"] == "result":
            # The job is stored, so the caller must not be told to send it again.
            with suppress(Unavailable):
                kernel = get_runtime(self._hass).kernel
                job = await kernel.wait(SYSTEM, job_id, self._options["respond_within"])
        if job["state"] == "succeeded":
            return _answer(HTTPStatus.OK, job["result"])
        if job["state"] in ("failed", "cancelled"):
            # Not its message: the caller may be anybody.
            code = (job["error"] or {}).get("code", "cancelled")
            return _answer(HTTPStatus.INTERNAL_SERVER_ERROR, {"job_id": job_id, "error": code})
        return _answer(HTTPStatus.ACCEPTED, {"job_id": job_id})


def _answer(status: HTTPStatus, value: Json) -> web.Response:
    return web.json_response(value, status=status, dumps=dumps)


def _content(content_type: str, body: bytes) -> dict[str, Any]:
    """`json` or a form's `data`, as Home Assistant's trigger has them, or else the `body`."""
    head = f"Content-Type: {content_type}\r\n\r\n".encode(errors="replace")
    is_form = content_type.lower().startswith("multipart/form-data")
    message = message_from_bytes(head + body if is_form else head, policy=policy.HTTP)
    kind, charset = message.get_content_type(), message.get_content_charset("utf-8")
    try:
        if kind.endswith("json"):
            return {"json": json.loads(body) if body else {}}
        if is_form:
            if message.defects:
                raise ValueError("the form is incomplete")
            return {"data": MultiDict(map(_field, message.iter_parts()))}
        if kind == "application/x-www-form-urlencoded" or not body:
            pairs = parse_qsl(
                body.decode(charset), True, encoding=charset, max_num_fields=_MOST_FIELDS
            )
            return {"data": MultiDict(pairs)}
        is_text = content_type and (kind.startswith("text/") or kind.endswith("xml"))
        return {
            "body": body.decode(charset)
            if is_text
            else Upload("", kind if content_type else _BINARY, body)
        }
    except (ValueError, LookupError, RecursionError) as error:
        raise Invalid(f"The body cannot be read as {kind}: {error}") from None


def _field(part: MIMEPart) -> tuple[str, str | Upload]:
    name = str(part.get_param("name", "", "content-disposition"))
    content = part.get_payload(decode=True)
    if not isinstance(content, bytes):
        raise ValueError(f'send "{name}" as application/octet-stream')
    if (file := part.get_filename()) is None:
        return name, content.decode(part.get_content_charset("utf-8"))
    return name, Upload(file, part.get_content_type(), content)
