"""Asks a worker what an app can run, since only importing its code can tell."""

import asyncio
from dataclasses import replace

from ...user.wcdcos import abi
from ...user.wcdcos.schema import Mismatch, Schema, conform
from ...user.wcdcos.values import MIB, Json, checked_json, dumps
from ...user.wcdcos.yamlfile import DefinitionError
from ..process.workers.launch import Launcher, WorkerSpec
from ..process.workers.wire import parse

IMPORT_SECONDS = 120


def _optional(kind: str, **bounds: float) -> Schema:
    return {"anyOf": [{"type": kind, **bounds}, {"type": "null"}]}


_TEXT: Schema = {"type": "string"}
_PLACE: dict[str, Schema] = {"file": _TEXT, "line": _optional("integer")}
_CALL: Schema = {
    "type": "object",
    "properties": _PLACE | {"function": _TEXT},
    "required": ["function", "file", "line"],
}
_FUNCTION: Schema = {
    "type": "object",
    "properties": {
        "kind": _TEXT,
        "title": _TEXT | {"maxLength": 200},
        "description": _TEXT,
        "parameters": {
            "type": "object",
            "properties": {
                "properties": {"type": "object", "additionalProperties": {"type": "object"}},
                "required": {"type": "array", "items": _TEXT},
            },
        },
        "retries": {"type": "integer", "minimum": 0, "maximum": 1_000_000},
        "backoff": {"type": "number", "minimum": 0, "maximum": 86_400},
        "timeout": _optional("number", minimum=0.001, maximum=10**9),
        "concurrency": _optional("integer", minimum=1, maximum=1_000_000),
        "batch": {"type": "integer", "minimum": 1, "maximum": 1000},
        "accepts": {"type": "object"},
        "fingerprint": _TEXT,
        "restarts": {"type": "boolean"},
        "calls": {"type": "array", "items": _CALL},
    },
    "required": ["kind", "description", "parameters"],
}
_FUNCTIONS: Schema = {
    "type": "object",
    "propertyNames": {"type": "string", "pattern": "[^.]{1,200}", "title": "a name without a dot"},
    "additionalProperties": _FUNCTION,
}
_BROKEN: Schema = {
    "type": "object",
    "properties": _PLACE | {"cause": _TEXT},
    "required": ["file", "line", "cause"],
    "additionalProperties": False,
}


async def describe(launcher: Launcher, spec: WorkerSpec) -> dict[str, dict[str, Json]]:
    # A shipped app imports its requirements only when it runs, so it costs nothing until then.
    child = await launcher.launch(replace(spec, requirements=()) if spec.shipped else spec)
    try:
        child.writer.write(abi.frame([dumps(["load", spec.app, str(spec.code), True])]))
        async with asyncio.timeout(IMPORT_SECONDS):
            message = await _first_message(child.reader)
        if message is not None:
            return _read(message)
    except TimeoutError:
        raise _fault(f"Importing it takes more than {IMPORT_SECONDS} s.") from None
    except (abi.ProtocolError, Mismatch) as error:
        raise _fault(f"Its functions cannot be described: {error}") from None
    finally:
        child.kill()
        reason = await child.wait()
    raise _fault(f"Its worker ended while importing it: {reason}.")


async def _first_message(reader: asyncio.StreamReader) -> list[Json] | None:
    frames = abi.FrameReader()
    try:
        while data := await reader.read(MIB):
            for body in frames.feed(data):
                if messages := parse(body):
                    return messages[0]
    except ConnectionError:
        pass
    return None


def _read(message: list[Json]) -> dict[str, dict[str, Json]]:
    if message[0] == "broken":
        raise broken(message[1])
    if message[0] != "ready":
        raise abi.ProtocolError("it answered out of turn")
    checked_json(message[1], "The description")
    return dict(conform(_FUNCTIONS, message[1]))


def broken(report: Json) -> DefinitionError:
    """The fault that a worker reports when an app does not import."""
    place = conform(_BROKEN, report)
    return DefinitionError(place["file"][:255], place["line"], place["cause"][:2000])


def _fault(cause: str) -> DefinitionError:
    return DefinitionError("main.py", None, cause)
