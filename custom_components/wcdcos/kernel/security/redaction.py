"""Recognises secrets in JSON. Logs are redacted; data is stored as it is, or refused."""

import base64
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from urllib.parse import quote, quote_plus

from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.values import Json, dumps

REDACTED = "[redacted]"
# Shorter secrets also occur by chance inside other words.
_DISTINCTIVE = 8
_SHORTEST_WORD = 3
# The arguments of syscalls that hold an app's data, and those that say where it goes.
_PAYLOADS = frozenset(("id", "data", "documents", "where", "value", "message", "answer"))
_NAMES = frozenset(("collection", "id", "path", "channel", "subscription", "queue", "level"))


@lru_cache(maxsize=64)
def _pattern(secrets: tuple[str, ...]) -> re.Pattern[str] | None:
    parts: list[str] = []
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _DISTINCTIVE:
            parts += map(re.escape, dict.fromkeys(spellings(secret)))
        elif len(secret) >= _SHORTEST_WORD:
            parts.append(_as_word(secret))
    return re.compile("|".join(parts)) if parts else None


def redact(secrets: Iterable[str], value: Json) -> Json:
    """For what people read. Short secrets go too, where they stand as a word."""
    pattern = _pattern(tuple(secrets))
    return each_text(value, lambda text: pattern.sub(REDACTED, text)) if pattern else value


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


def occurs_in(text: str, secret: str) -> bool:
    """Whether the JSON `text` holds it anywhere."""
    return any(needle in text for needle in _needles(secret))


@lru_cache(maxsize=1024)
def _needles(secret: str) -> set[str]:
    forms = spellings(secret) if len(secret) >= _DISTINCTIVE else [secret]
    return {dumps(form)[1:-1] for form in forms}


def refuse(read: Mapping[str, str], what: str, data: Json, around: Json = None) -> None:
    """Refuse `data` that holds one of the secrets that its job has `read`.

    A short one counts only as a whole value, and not in the names `around` the data.
    """
    if not read or (name := _find(read, data, around)) is None:
        return
    documents = [it["id"] for it in _documents(data) if _find(read, it, None)]
    raise Invalid(
        f'{what} holds the secret "{name}", and a secret is never stored. Leave it out.',
        code="holds_secret",
        secret=name,
        documents=documents,
    )


def refuse_in_call(read: Mapping[str, str], syscall: str, arguments: Json, stores: bool) -> None:
    if read:
        names = {name: it for name, it in arguments.items() if name != "scope"}
        if not stores:
            names = {name: it for name, it in names.items() if name in _NAMES}
        refuse(read, f"This call of {syscall}", _payload(arguments) if stores else None, names)


def _payload(arguments: dict[str, Json]) -> list[Json]:
    own = {name: it for name, it in arguments.items() if name in _PAYLOADS}
    calls = [call[1:] for call in arguments.get("calls", ())]
    return [own, calls, *map(_payload, arguments.get("writes", ()))]


def _find(read: Mapping[str, str], data: Json, around: Json) -> str | None:
    text = dumps([data, around])
    for secret, name in read.items():
        if occurs_in(text, secret) and (len(secret) >= _DISTINCTIVE or _has_value(data, secret)):
            return name
    return None


def _has_value(data: Json, secret: str) -> bool:
    if isinstance(data, dict | list):
        items = data.values() if isinstance(data, dict) else data
        return any(_has_value(item, secret) for item in items)
    return bool(data == secret)


def _documents(data: Json) -> Iterator[dict[str, Json]]:
    if isinstance(data, dict) and "id" in data:
        yield data
    elif isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _documents(item)
