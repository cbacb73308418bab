"""Holds secrets outside the database, and takes them out of whatever goes into it."""

import base64
import hashlib
import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from urllib.parse import quote, quote_plus

from ...user.wcdcos.abi import Invalid, Json, dumps
from ..storage.disk import write_atomically

REDACTED = "[redacted]"
# Shorter secrets also occur by chance, and replacing them inside other words would damage data.
_DISTINCTIVE = 8
# Arguments that are stored as they are. Redacting one would make two different names the same.
_NAMES = frozenset(("collection", "id", "path", "channel", "subscription", "queue", "level"))
_MARK = "\x00secret:"
_MASK = re.compile(f"{_MARK}(?:([0-9]+):([^\x00]*))?\x00")


class Vault:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._configured: dict[str, Mapping[str, str]] = {}
        self._stored: dict[str, dict[str, dict[str, str]]] = (
            json.loads(file.read_bytes()) if file.exists() else {}
        )
        self._seen: dict[str, dict[str, None]] = {}
        self._patterns: dict[tuple[str, bool], re.Pattern[str] | None] = {}
        self._masks: dict[str, dict[str, str]] = {}
        for app in self._stored:
            self._remember(app)

    def configure(self, app: str, secrets: Mapping[str, str]) -> None:
        self._configured[app] = dict(secrets)
        self._remember(app)

    def secrets(self, app: str) -> dict[str, str]:
        """What the app stored wins, until an administrator sets that secret anew."""
        found = dict(self._configured.get(app, {}))
        for name, entry in self._stored.get(app, {}).items():
            if name not in found or entry["replaces"] == _fingerprint(found[name]):
                found[name] = entry["value"]
        return found

    def store(self, app: str, name: str, value: str | None) -> None:
        entries = {key: it for key, it in self._stored.get(app, {}).items() if key != name}
        if value is not None:
            replaces = _fingerprint(self._configured.get(app, {}).get(name, ""))
            entries[name] = {"value": value, "replaces": replaces}
        stored = self._stored | {app: entries}
        if stored != self._stored:
            write_atomically(self._file, dumps(stored).encode())
            self._stored = stored
            self._remember(app)

    def _remember(self, app: str) -> None:
        # A replaced secret may still be in a running job's hands.
        values = [*self._configured.get(app, {}).values(), *self.secrets(app).values()]
        earlier = [value for value in self._seen.get(app, {}) if value not in values]
        self._seen[app] = dict.fromkeys(filter(None, earlier[-100:] + values))
        self._patterns.clear()
        self._masks[app] = {
            spelling: f"{_MARK}{index}:{name}\x00"
            for name, secret in self.secrets(app).items()
            for index, spelling in reversed(list(enumerate(_spellings(secret))))
            if "\x00" not in name
        }

    def redact(self, app: str, value: Json) -> Json:
        """For logs, errors and results: short secrets go too, where they stand as a word."""
        return self._replace(app, value, True, lambda found: REDACTED)

    def redact_data(self, app: str, value: Json) -> Json:
        """For documents, messages and arguments."""
        return self._replace(app, value, False, lambda found: REDACTED)

    def refuse_in_names(self, app: str, arguments: dict[str, Json]) -> None:
        for name in _NAMES.intersection(arguments) if self._seen.get(app) else ():
            if self.redact_data(app, arguments[name]) != arguments[name]:
                raise Invalid(f'"{name}" holds a secret, and a secret is never stored.')

    def mask(self, app: str, value: Json) -> Json:
        """For a job's record: `unmask` puts the secrets back on a replay."""
        if not self._seen.get(app):
            return value
        # Text from a stranger that looks like a mask must not come back as a secret.
        value = _each_text(value, lambda text: text.replace(_MARK, f"{_MARK}\x00"))
        masks = self._masks[app]
        return self._replace(app, value, True, lambda found: masks.get(found[0], REDACTED))

    def unmask(self, app: str, value: Json) -> Json:
        secrets = self.secrets(app)

        def restore(found: re.Match[str]) -> str:
            index, name = found.groups()
            if index is None:
                return _MARK
            spellings = _spellings(secrets[name]) if name in secrets else []
            return spellings[int(index)] if index in map(str, range(len(spellings))) else REDACTED

        return _each_text(value, lambda text: _MASK.sub(restore, text))

    def _replace(
        self, app: str, value: Json, short: bool, by: Callable[[re.Match[str]], str]
    ) -> Json:
        if (app, short) not in self._patterns:
            self._patterns[app, short] = _pattern(list(self._seen.get(app, ())), short)
        if (pattern := self._patterns[app, short]) is None:
            return value
        return _each_text(value, lambda text: pattern.sub(by, text))


def _pattern(secrets: list[str], short: bool) -> re.Pattern[str] | None:
    parts: list[str] = []
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _DISTINCTIVE:
            parts += map(re.escape, dict.fromkeys(_spellings(secret)))
        elif short and len(secret) >= 3:
            parts.append(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])")
    return re.compile("|".join(parts)) if parts else None


def _spellings(secret: str) -> list[str]:
    """The forms in which libraries' errors show a value."""
    forms = [secret, repr(secret)[1:-1], json.dumps(secret)[1:-1], repr(secret.encode())[2:-1]]
    forms += [quote(secret, safe=""), quote(secret), quote_plus(secret)]
    forms.append(base64.b64encode(secret.encode()).decode())
    # Within longer base64, as in an Authorization header, a value has one of three alignments.
    for before, skipped in enumerate((0, 2, 3)):
        padded = bytes(before) + secret.encode()
        forms.append(base64.b64encode(padded).decode()[skipped : len(padded) * 4 // 3])
    return forms


def _each_text(value: Json, change: Callable[[str], str]) -> Json:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [_each_text(item, change) for item in value]
    if isinstance(value, dict):
        return {change(key): _each_text(item, change) for key, item in value.items()}
    return value


def _fingerprint(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
