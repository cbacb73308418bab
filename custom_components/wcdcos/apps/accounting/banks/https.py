"""Requests over verified HTTPS, with failures that say what to do and leak nothing."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from ..money import parse_amount
from ..rows import tidy
from .model import DAY, TryLater, UserMustAct

type Json = dict[str, Any]

MAX_REPLY_BYTES = 32 * 2**20
RETRY_SECONDS = 900
_TIMEOUT = httpx.Timeout(90, connect=15)


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    body: bytes
    retry_after: str

    def json(self) -> Json:
        """The body's object, or an empty one if it is none. Numbers stay exact."""
        try:
            found = json.loads(self.body, parse_float=Decimal)
        except ValueError, RecursionError:
            return {}
        return found if isinstance(found, dict) else {}

    def retry_at(self, now: float, default: float = RETRY_SECONDS) -> float:
        if self.retry_after.isdecimal():
            return now + min(int(self.retry_after[:9]), DAY)
        try:
            return min(parsedate_to_datetime(self.retry_after).timestamp(), now + DAY)
        except ValueError:
            return now + default


@dataclass(frozen=True, slots=True)
class Service:
    name: str

    def request(
        self,
        method: str,
        url: str,
        now: float,
        *,
        headers: Mapping[str, str] | None = None,
        query: Mapping[str, str | int] | None = None,
        body: object = None,
    ) -> Reply:
        """Redirects are not followed, so that credentials reach the named host only."""
        if not url.lower().startswith("https://"):
            raise UserMustAct(f"The address of {self.name} must use HTTPS.", "check_setup")
        # The library's own messages can quote the address, so none is passed on or chained.
        try:
            with (
                httpx.Client(timeout=_TIMEOUT) as client,
                client.stream(method, url, headers=headers, params=query, json=body) as response,
            ):
                data = bytearray()
                for chunk in response.iter_bytes():
                    data += chunk
                    if len(data) > MAX_REPLY_BYTES:
                        raise self.trouble(f"sent more than {MAX_REPLY_BYTES >> 20} MiB", now)
                retry_after = response.headers.get("retry-after", "")
                return Reply(response.status_code, bytes(data), retry_after)
        except httpx.InvalidURL:
            raise UserMustAct(f"The address of {self.name} is not valid.", "check_setup") from None
        except httpx.HTTPError as error:
            untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
            cause = "its certificate is not trusted" if untrusted else type(error).__name__
            raise self.trouble(f"could not be reached ({cause})", now) from None

    def trouble(self, what: str, now: float) -> TryLater:
        return TryLater(f"{self.name} {what}. It will be tried again.", now + RETRY_SECONDS)


def quoted(text: object, secrets: Iterable[str]) -> str:
    """A service's own words, made fit to keep: one short line without our credentials."""
    said = str(text)
    for secret in filter(None, secrets):
        said = said.replace(secret, "***")
    return tidy(said)[:300]


def objects(data: Json, name: str) -> list[Json]:
    """The objects in the list of that name, if there is one."""
    found = data.get(name)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def decimal_of(value: object) -> Decimal:
    """An amount sent as a string or a number. Anything else raises `ValueError`."""
    if (amount := parse_amount(str(value), ".")) is None:
        raise ValueError("not an amount")
    return amount
