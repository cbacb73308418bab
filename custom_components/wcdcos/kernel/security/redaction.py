"""Recognises secrets in JSON, without mistaking users' own data for one."""

import base64
import json
import re
from collections.abc import Callable, Iterable
from urllib.parse import quote, quote_plus

from ...user.wcdcos.values import Json

REDACTED = "[redacted]"
# Shorter secrets also occur by chance, and replacing them inside other words would damage data.
_DISTINCTIVE = 8
_SHORTEST = 3
# A word of this kind, such as "hunter2", is no chance in the data of a job that has read it.
_MIXED = re.compile(r"(?=.*[^\W\d_])(?=.*\d).{6,}")
# The arguments of syscalls that hold an app's data. The others say where it goes.
_PAYLOADS = frozenset(("data", "documents", "value", "message", "answer"))


def pattern(secrets: list[str], short: bool) -> re.Pattern[str] | None:
    parts: list[str] = []
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _DISTINCTIVE:
            parts += map(re.escape, dict.fromkeys(spellings(secret)))
        elif short and len(secret) >= _SHORTEST:
            parts.append(_as_word(secret))
    return re.compile("|".join(parts)) if parts else None


def spellings(secret: str) -> list[str]:
    """The forms in which libraries' errors show a value."""
    forms = [secret, repr(secret)[1:-1], json.dumps(secret)[1:-1], repr(secret.encode())[2:-1]]
    forms += [quote(secret, safe=""), quote(secret), quote_plus(secret)]
    forms.append(base64.b64encode(secret.encode()).decode())
    # Within longer base64, as in an Authorization header, a value has one of three alignments.
    for before, skipped in enumerate((0, 2, 3)):
        padded = bytes(before) + secret.encode()
        forms.append(base64.b64encode(padded).decode()[skipped : len(padded) * 4 // 3])
    return forms


def each_text(value: Json, change: Callable[[str], str]) -> Json:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [each_text(item, change) for item in value]
    if isinstance(value, dict):
        return {change(key): each_text(item, change) for key, item in value.items()}
    return value


def _as_word(secret: str) -> str:
    word = rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])"
    # Digits within an amount or a date are no PIN.
    return rf"(?<!\d[.,-]){word}(?![.,-]\d)" if secret.isdigit() else word


def without_short(arguments: dict[str, Json], secrets: Iterable[str]) -> dict[str, Json]:
    """Take short secrets out of the data in a syscall's arguments. Keys and ids stay."""
    short = [secret for secret in secrets if _SHORTEST <= len(secret) < _DISTINCTIVE]
    if not short:
        return arguments
    found = re.compile(
        "|".join(_as_word(it) if _MIXED.match(it) else rf"\A{re.escape(it)}\Z" for it in short)
    )

    def in_data(value: Json) -> Json:
        if isinstance(value, list):
            return list(map(in_data, value))
        if isinstance(value, dict):
            return {key: it if key == "id" else in_data(it) for key, it in value.items()}
        return found.sub(REDACTED, value) if isinstance(value, str) else value

    def in_argument(name: str, value: Json) -> Json:
        if name == "calls":
            return [[*call[:1], *in_data(call[1:])] for call in value]
        if name == "writes":
            return [
                write | {key: in_data(write[key]) for key in write.keys() & _PAYLOADS}
                for write in value
            ]
        return in_data(value) if name in _PAYLOADS else value

    return {name: in_argument(name, value) for name, value in arguments.items()}
