"""Holds secrets outside the database, and takes them out of whatever goes into it."""

import hashlib
import json
import logging
import re
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.values import Json, dumps
from ..core.disk import write_atomically
from ..core.request import Process
from . import redaction
from .redaction import REDACTED, each_text, spellings

_LOGGER = logging.getLogger(__name__)

# Arguments that are stored as they are. Redacting one would make two different names the same.
_NAMES = frozenset(("collection", "id", "path", "channel", "subscription", "queue", "level"))
_MARK = "\x00secret:"
_MASK = re.compile(f"{_MARK}(?:([0-9]+):([^\x00]*))?\x00")


class Vault:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._configured: dict[str, Mapping[str, str]] = {}
        self._stored = _read(file)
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
            for index, spelling in reversed(list(enumerate(spellings(secret))))
            if "\x00" not in name
        }

    def redact(self, app: str, value: Json) -> Json:
        """For logs, errors and results: short secrets go too, where they stand as a word."""
        return self._replace(app, value, True, lambda found: REDACTED)

    def redact_arguments(self, process: Process, arguments: dict[str, Json]) -> dict[str, Json]:
        """For a call that stores data. A short secret counts only if this job has read it."""
        if not self._seen.get(process.app):
            return arguments
        return {
            name: value if name == "scope" else self._without_long(process.app, value)
            for name, value in redaction.without_short(arguments, process.secrets_read).items()
        }

    def refuse_in_names(self, app: str, arguments: dict[str, Json]) -> None:
        for name in _NAMES.intersection(arguments) if self._seen.get(app) else ():
            if self._without_long(app, arguments[name]) != arguments[name]:
                raise Invalid(f'"{name}" holds a secret, and a secret is never stored.')

    def _without_long(self, app: str, value: Json) -> Json:
        return self._replace(app, value, False, lambda found: REDACTED)

    def mask(self, app: str, value: Json) -> Json:
        """For a job's record: `unmask` puts the secrets back on a replay."""
        if not self._seen.get(app):
            return value
        # Text from a stranger that looks like a mask must not come back as a secret.
        value = each_text(value, lambda text: text.replace(_MARK, f"{_MARK}\x00"))
        masks = self._masks[app]
        return self._replace(app, value, True, lambda found: masks.get(found[0], REDACTED))

    def unmask(self, app: str, value: Json) -> Json:
        secrets = self.secrets(app)

        def restore(found: re.Match[str]) -> str:
            index, name = found.groups()
            if index is None:
                return _MARK
            forms = spellings(secrets[name]) if name in secrets else []
            return forms[int(index)] if index in map(str, range(len(forms))) else REDACTED

        return each_text(value, lambda text: _MASK.sub(restore, text))

    def _replace(
        self, app: str, value: Json, short: bool, by: Callable[[re.Match[str]], str]
    ) -> Json:
        if (app, short) not in self._patterns:
            self._patterns[app, short] = redaction.pattern(list(self._seen.get(app, ())), short)
        if (pattern := self._patterns[app, short]) is None:
            return value
        return each_text(value, lambda text: pattern.sub(by, text))


def _read(file: Path) -> dict[str, dict[str, dict[str, str]]]:
    """A damaged file costs its secrets, which their apps then miss, and stops nothing else."""
    try:
        return {
            app: {
                name: {"value": str(entry["value"]), "replaces": entry["replaces"]}
                for name, entry in entries.items()
            }
            for app, entries in json.loads(file.read_bytes()).items()
        }
    except FileNotFoundError:
        return {}
    except ValueError, LookupError, TypeError, AttributeError:
        kept = file.rename(file.with_name(f"{file.name}.damaged-{time.time():.0f}"))
        _LOGGER.error("The secrets that apps have stored are unreadable, and are kept in %s", kept)
        return {}


def _fingerprint(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
