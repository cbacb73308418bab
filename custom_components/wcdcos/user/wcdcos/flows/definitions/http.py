"""The `http` step. Secrets are read as the request is sent, and kept out of what comes back."""

import asyncio
import codecs
import json
import urllib.request
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, IncompleteRead, InvalidURL
from urllib.error import HTTPError
from urllib.parse import quote, quote_plus, unquote, urlencode, urlsplit

from ...abi import FILE_CHUNK
from ...context import Context
from ...errors import ActionFailed, Fatal, Invalid, LimitExceeded, NotFound
from ...values import MAX_VALUE, MIB, Json, dumps, file_name
from .vocabulary import listed

type UrlCheck = Callable[[str], None]

_DEFAULT_TIMEOUT = 60
_WORTH_RETRYING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
# Files, even where their bytes happen to be valid text.
_FILES = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip")


def secret_places(url: Json, given: Mapping[str, Json]) -> list[Json]:
    """Every value of a request that stands for a secret."""
    parts = [given.get(key) for key in ("headers", "query")]
    values = [url, *(it for part in parts if isinstance(part, dict) for it in part.values())]
    return [value for value in values if isinstance(value, dict)]


async def request(
    ctx: Context,
    url: Json,
    given: Mapping[str, Json],
    timeout: float | None,
    check: UrlCheck | None = None,
) -> Json:
    """With `check`, every address must pass it, redirects included, and only text is taken."""
    seconds = timeout or _DEFAULT_TIMEOUT

    async def send() -> Json:
        names = {place["secret"] for place in secret_places(url, given)}
        secrets = {name: (await ctx.secret(name)).strip() for name in sorted(names)}
        started = await ctx.job(ctx.job_id).status()
        exchange = _Exchange(secrets, f"{ctx.job_id}-{started['created_at']}", seconds, check)
        try:
            return await asyncio.wait_for(exchange.run(ctx, url, given), seconds)
        except TimeoutError:
            message = f"The server did not answer within {seconds:g} s."
            raise ActionFailed(message, code="timeout") from None

    while True:
        response = await ctx.step(send)
        if not (staged := response.pop("staged", None)):
            return response
        try:
            await ctx.pipeline.files._commit(response["body"]["path"], **staged)
        except NotFound as error:
            # A restart between the two has dropped what was downloaded.
            if error.code != "upload_gone":
                raise
        else:
            return response


class _Checking(urllib.request.BaseHandler):
    def __init__(self, check: UrlCheck) -> None:
        self._check = check

    def default_open(self, request: urllib.request.Request) -> None:
        self._check(request.full_url)


class _Exchange:
    def __init__(
        self, secrets: Mapping[str, str], key: str, timeout: float, check: UrlCheck | None
    ) -> None:
        self._check = check
        self._secrets = secrets
        self._key = key
        self._timeout = timeout

    async def run(self, ctx: Context, url: Json, given: Mapping[str, Json]) -> dict[str, Json]:
        response = await asyncio.to_thread(self._open, url, given)
        head = await asyncio.to_thread(self._read, response, MAX_VALUE + 1)
        headers = {name.lower(): value for name, value in response.headers.items()}
        result = {"status": response.status, "headers": self._hide(headers)}
        if (body := _as_text(response, head)) is None:
            if self._check:
                response.close()
                raise Invalid(f"That is no text, but {response.headers.get_content_type()}.")
            return result | await self._download(ctx, response, head)
        if len(head) > MAX_VALUE:
            response.close()
            raise LimitExceeded(f"The response is past the limit of {MAX_VALUE // MIB} MiB.")
        if response.headers.get_content_type().endswith("json"):
            with suppress(ValueError):
                body = json.loads(body)
        return result | {"body": self._hide(body)}

    async def _download(self, ctx: Context, response: HTTPResponse, head: bytes) -> dict[str, Json]:
        size = 0

        async def chunks() -> AsyncIterator[bytes]:
            nonlocal size
            chunk = head
            while chunk:
                size += len(chunk)
                yield chunk
                chunk = await asyncio.to_thread(self._read, response, FILE_CHUNK)

        kind = response.headers.get_content_type()
        given = response.headers.get_filename() or unquote(urlsplit(response.url).path)
        # A secret URL may well end in its token.
        name = file_name("" if self._secrets else given, kind)
        staged = await ctx.pipeline.files._stage(chunks())
        body = {"path": f"{ctx.job_id}/{name}", "name": name, "size": size, "content_type": kind}
        return {"body": body, "staged": staged}

    def _open(self, url: Json, given: Mapping[str, Json]) -> HTTPResponse:
        # Without the default handlers for file: and ftp:, which a redirect could name.
        opener = urllib.request.OpenerDirector()
        for handler in (
            urllib.request.UnknownHandler,
            urllib.request.HTTPHandler,
            urllib.request.HTTPSHandler,
            urllib.request.HTTPRedirectHandler,
            urllib.request.HTTPErrorProcessor,
            urllib.request.HTTPDefaultErrorHandler,
        ):
            opener.add_handler(handler())
        if self._check:
            opener.add_handler(_Checking(self._check))
        with self._explained():
            response: HTTPResponse = opener.open(self._build(url, given), timeout=self._timeout)
        return response

    def _read(self, response: HTTPResponse, most: int) -> bytes:
        with self._explained():
            data = response.read(most)
            if len(data) < most and response.length:
                raise IncompleteRead(data, response.length)
        return data

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except HTTPError as error:
            with error:
                raise self._refusal(error) from None
        except TimeoutError:
            raise
        except IncompleteRead:
            raise ActionFailed("The response broke off.", code="http_error") from None
        except (ValueError, InvalidURL) as error:
            raise Invalid(self._hide(f"The request cannot be sent: {error}")) from None
        except (OSError, HTTPException) as error:
            message = (
                f"The request failed: {getattr(error, 'reason', error)}. "
                'If the app.yaml lacks "network: true", add that.'
            )
            raise ActionFailed(self._hide(message), code="http_error") from None

    def _build(self, url: Json, given: Mapping[str, Json]) -> urllib.request.Request:
        parts = urlsplit(self._text(url).strip())
        if parts.scheme not in ("http", "https"):
            raise ValueError("its URL must start with http:// or https://.")
        query = given.get("query", {})
        pairs = [(name, self._text(it)) for name in query for it in listed(query[name])]
        parts = parts._replace(
            path=_escaped(parts.path),
            query="&".join(filter(None, (_escaped(parts.query), urlencode(pairs)))),
        )
        headers = {"User-Agent": "wcdcOS", "Idempotency-Key": self._key}
        body = None
        if "json" in given:
            body, headers["Content-Type"] = dumps(given["json"]).encode(), "application/json"
        elif "body" in given:
            body, headers["Content-Type"] = given["body"].encode(), "text/plain; charset=utf-8"
        method = given.get("method", "").upper() or None
        built = urllib.request.Request(parts.geturl(), body, headers, method=method)
        for name, value in given.get("headers", {}).items():
            built.remove_header(name.capitalize())
            add = built.add_unredirected_header if isinstance(value, dict) else built.add_header
            add(name, self._text(value))
        return built

    def _text(self, value: Json) -> str:
        if isinstance(value, dict):
            return f"{value.get('prefix', '')}{self._secrets[value['secret']]}"
        return value if isinstance(value, str) else dumps(value)

    def _refusal(self, error: HTTPError) -> Exception:
        text = self._hide(error.read(MAX_VALUE).decode(errors="replace"))
        message = f"The server answered {error.code} {self._hide(error.reason)}. {text[:500]}"
        passing = error.code >= HTTPStatus.INTERNAL_SERVER_ERROR or error.code in _WORTH_RETRYING
        return (ActionFailed if passing else Fatal)(message.strip(), code="http_error")

    def _hide(self, value: Json) -> Json:
        if isinstance(value, dict):
            return {self._hide(key): self._hide(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._hide(item) for item in value]
        if isinstance(value, str):
            for secret in filter(None, self._secrets.values()):
                spellings = secret, quote_plus(secret), repr(secret)[1:-1], json.dumps(secret)[1:-1]
                for spelling in spellings:
                    value = value.replace(spelling, "***")
        return value


def _as_text(response: HTTPResponse, head: bytes) -> str | None:
    """None if only a file can hold it unaltered."""
    if response.headers.get_content_type().startswith(_FILES) and head:
        return None
    try:
        decoder = codecs.getincrementaldecoder(response.headers.get_content_charset("utf-8"))()
        text = decoder.decode(head, final=len(head) <= MAX_VALUE)
    except UnicodeError, LookupError:
        return None
    return None if "\0" in text else text


def _escaped(part: str) -> str:
    """Escape spaces and letters past ASCII, and leave alone what is escaped already."""
    return quote(part, safe="%/:?=&+@!$'()*,;[]")
