"""app.yaml: its schema, and the grants that it stands for."""

import re
from pathlib import Path

import yaml

from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.schema import Mismatch, Schema
from ...user.wcdcos.values import Json
from ...user.wcdcos.yamlfile import DefinitionError, YamlFile, text_of
from ..core.app import MANIFEST
from ..core.identity import Identity, identity_of
from ..core.times import seconds_of
from ..schedules import definition as schedules
from ..security.narrowing import PERMISSIONS
from ..storage import packing
from ..storage.query import FIELD
from . import connections, entities, trigger_templates
from .shapes import FLAG, IDENTIFIER, TEXT, by_identifier, mapping

NAME = {"type": "string", "pattern": "[a-z0-9]{1,32}", "title": "lower-case letters and digits"}

_SIZE = "([1-9][0-9]{0,8}) ?([MmGg])i?[Bb]"
_TEXTS: Schema = {"type": "array", "items": TEXT}
_SECONDS: Schema = {}
"""A duration in any form. `read` checks it and turns it into seconds."""
_FIELDS: Schema = {
    "type": "array",
    "items": TEXT | {"pattern": FIELD.pattern, "title": "a field such as shop.name"},
}


def _by_name(schema: Schema, names: Schema = TEXT) -> Schema:
    entry = {"anyOf": [schema, {"type": "null"}]}
    return {"type": "object", "propertyNames": names, "additionalProperties": entry}


START: dict[str, Schema] = {
    "run": TEXT,
    "arguments": {"type": "object"},
    "key": TEXT,
    "if_exists": {"type": "string", "enum": ["keep", "replace"]},
    "queue": TEXT,
    "delay": _SECONDS,
}
"""How a trigger submits its job. Its other keys say when."""
KERNEL_TRIGGERS = ("channel", "collection", "files")

_SECTIONS: dict[str, Schema] = {
    "version": TEXT,
    "description": {"type": "string"},
    "requirements": _TEXTS,
    "node_requirements": _TEXTS,
    "network": FLAG,
    "memory": {"type": "integer", "minimum": 64, "maximum": 8192},
    "storage": {
        "anyOf": [
            {"type": "integer", "minimum": 1},
            {"type": "string", "pattern": _SIZE, "title": "a size such as 500 MB or 4 GB"},
        ]
    },
    "secrets": {"type": "array", "items": IDENTIFIER},
    "settings": _by_name(
        mapping(name=TEXT, description={"type": "string"}, selector={"type": "object"}, default={}),
        IDENTIFIER,
    ),
    "connections": by_identifier(connections.SCHEMA),
    "permissions": PERMISSIONS,
    "collections": _by_name(
        mapping(
            append_only=FLAG,
            bloom=FLAG,
            indexes=_FIELDS,
            search=_FIELDS,
            decimals=_FIELDS,
            defaults={"type": "object"},
        )
    ),
    "queues": _by_name(
        mapping(
            concurrency={"type": "integer", "minimum": 1, "maximum": 10_000},
            interval=_SECONDS,
            pause=_SECONDS,
        )
    ),
    "exports": _by_name(mapping(allow=_TEXTS, assist=FLAG), IDENTIFIER),
    "schedules": {"type": "array", "items": schedules.SCHEMA},
    **{section: by_identifier(schema) for section, schema in entities.SECTIONS.items()},
    "triggers": {
        "type": "array",
        "items": mapping("run", **START) | {"additionalProperties": True},
    },
}
SCHEMA = mapping(
    "api",
    "name",
    api={"type": "integer", "enum": [1]},
    name=NAME,
    **{name: {"anyOf": [schema, {"type": "null"}]} for name, schema in _SECTIONS.items()},
)
_EMPTY = {"string": "", "array": [], "object": {}, "boolean": False}


def read(folder: Path, name: str) -> YamlFile:
    if not (folder / MANIFEST).is_file():
        raise DefinitionError(MANIFEST, None, f"The file is missing. {misnamed(folder)}".strip())
    return parse((folder / MANIFEST).read_bytes(), name)


def misnamed(folder: Path) -> str:
    """Advice, if a file there was meant as the manifest."""
    alike = sorted(folder.glob("app.y*", case_sensitive=False))
    return f'Rename "{alike[0].name}".' if alike else ""


def parse(source: bytes | str, name: str) -> YamlFile:
    """Check an app's manifest. In its `data`, every section is present."""
    file = YamlFile(MANIFEST, source, SCHEMA)
    if file.data["name"] != name:
        raise file.error(("name",), f'The name must be that of the folder, "{name}".')
    file.data = complete(file.data)
    if file.data["version"]:
        # As it was typed: YAML takes 1.10 for the number 1.1.
        typed = yaml.load(text_of(MANIFEST, source), yaml.BaseLoader)
        file.data["version"] = typed.get("version", file.data["version"])
    if size := re.fullmatch(_SIZE, str(file.data["storage"])):
        file.data["storage"] = int(size[1]) * (1024 if size[2] in "Gg" else 1)
    who = identity_of(file.data)
    for index, trigger in enumerate(file.data["triggers"]):
        if cause := _trigger_fault(who, trigger):
            raise file.error(("triggers", index), cause)
        try:
            trigger_templates.check(trigger)
        except Invalid as error:
            raise file.error(("triggers", index), error.message) from None
        _convert_durations(file, "triggers", index, "delay")
    for export in (it for key in ("exports", *entities.CONTROLS) for it in file.data[key].values()):
        if "allow" in export:
            export["allow"] = [group.strip().lower() for group in export["allow"]]
    for secret in file.data["secrets"]:
        if secret in file.data["settings"]:
            raise file.error(("settings", secret), f'"{secret}" is a secret, so it is no setting.')
    for collection, settings in file.data["collections"].items():
        if settings.get("bloom") and not settings.get("append_only"):
            cause = 'A bloom filter cannot forget an id, so it needs "append_only: true".'
            raise file.error(("collections", collection, "bloom"), cause)
        if cause := packing.fault(settings.get("defaults", {})):
            raise file.error(("collections", collection, "defaults"), cause)
    for queue in file.data["queues"]:
        _convert_durations(file, "queues", queue, "interval", "pause")
    for index, schedule in enumerate(file.data["schedules"]):
        try:
            schedule |= schedules.checked(schedule)
        except Mismatch as mismatch:
            raise file.error(("schedules", index, *mismatch.path), mismatch.message) from None
    for section, key, entity in entities.declared(file.data):
        if cause := entities.fault(who, entity, section):
            raise file.error((section, key), cause)
    return file


def _convert_durations(file: YamlFile, section: str, place: str | int, *keys: str) -> None:
    entry = file.data[section][place]
    for key in entry.keys() & keys:
        try:
            entry[key] = seconds_of(entry[key])
        except Invalid as error:
            raise file.error((section, place, key), error.message) from None


def complete(manifest: dict[str, Json]) -> dict[str, Json]:
    whole: dict[str, Json] = {
        name: manifest.get(name) or _EMPTY.get(it.get("type", "")) for name, it in _SECTIONS.items()
    }
    for name in ("settings", "collections", "queues", "exports"):
        whole[name] = {key: entry or {} for key, entry in whole[name].items()}
    return manifest | whole


def _trigger_fault(who: Identity, trigger: dict[str, Json]) -> str | None:
    if isinstance(trigger.get("trigger", trigger.get("platform")), str):
        return None
    options = (*START, "conditions")
    when = [key for key in trigger if key not in options]
    kind = next((it for it in when if it in KERNEL_TRIGGERS), None)
    if kind and (others := [it for it in when if it != kind]):
        known = ", ".join(options)
        return f'A "{kind}" trigger takes no "{others[0]}". Its other keys are {known}.'
    if len(when) != 1 or when[0] not in KERNEL_TRIGGERS or not isinstance(trigger[when[0]], str):
        return (
            'A trigger needs one of "trigger", "channel", "collection" or "files", with its keys '
            "beside run, as in {run: water, trigger: state, entity_id: sensor.soil}."
        )
    capability, target = {
        "channel": ("receive", trigger[when[0]]),
        "collection": ("documents.read", who.name),
        "files": ("files.read", who.name),
    }[when[0]]
    return None if who.may(capability, target) else who.denial(capability, target).message
