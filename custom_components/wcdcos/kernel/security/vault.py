"""Holds secrets outside the database, and keeps them out of what goes into it."""

import hashlib
import json
import logging
import re
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from ...user.wcdcos.values import Json, dumps
from ..core.disk import write_atomically
from . import redaction, sealing
from .redaction import REDACTED, each_text, spellings

_LOGGER = logging.getLogger(__name__)

# Format 1 stored a secret in a record as its name and the number of its spelling.
_NAMED = re.compile("\x00secret:(?:([0-9]+):([^\x00]*))?\x00")
_NAMED_MARK = "\\u0000secret:"


class Vault:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._configured: dict[str, Mapping[str, str]] = {}
        self._stored = _read(file)
        self._seen: dict[str, dict[str, None]] = {}
        self._seal = sealing.Seal(file.with_name("records.key"))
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

    def _remember(self, app: str, more: Iterable[str] = ()) -> None:
        # A replaced secret may still be in a running job's hands.
        values = [*self._configured.get(app, {}).values(), *self.secrets(app).values(), *more]
        earlier = [value for value in self._seen.get(app, {}) if value not in values]
        self._seen[app] = dict.fromkeys(filter(None, earlier[-100:] + values))

    def redact(self, app: str, value: Json) -> Json:
        """For logs, errors and audit entries."""
        return redaction.redact(self._seen.get(app, ()), value)

    def seal(self, app: str, text: str, read: Mapping[str, str]) -> str:
        """JSON as a record stores it: encrypted if it holds a secret. The job has `read` these."""
        held = [it for it in {*self._seen.get(app, ()), *read} if redaction.occurs_in(text, it)]
        # Text from a stranger that looks like one of our marks must come back as it is.
        if held or sealing.MARK in text or _NAMED_MARK in text:
            return self._seal.close(text, {it: read[it] for it in held if it in read})
        return text

    def unseal(self, app: str, stored: str) -> tuple[str, dict[str, str]]:
        """Exactly what was sealed, and the secrets in it that its job had read."""
        if stored.startswith(sealing.MARK, 1):
            text, read = self._seal.open(stored)
            if not read.keys() <= self._seen.get(app, {}).keys():
                self._remember(app, read)
            return text, read
        if _NAMED_MARK not in stored:
            return stored, {}
        secrets = self.secrets(app)

        def restore(found: re.Match[str]) -> str:
            index, name = found.groups()
            if index is None:
                return "\x00secret:"
            forms = spellings(secrets[name]) if name in secrets else []
            return forms[int(index)] if index in map(str, range(len(forms))) else REDACTED

        return dumps(each_text(json.loads(stored), lambda text: _NAMED.sub(restore, text))), {}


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
