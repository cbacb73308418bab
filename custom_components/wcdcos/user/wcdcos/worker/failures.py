"""How exceptions are recorded, brought back, and reported as a job's failure."""

import socket
import traceback
from contextlib import suppress
from pathlib import Path

from ..errors import Error, Invalid, JobFailed, from_wire
from ..values import Json, checked_json

_SDK = str(Path(__file__).parent.parent)
# Far more than the kernel keeps, as it must find secrets whole before it cuts.
_MOST_TEXT = 500_000
NETWORK_ADVICE = 'To use the network, the app needs "network: true" in app.yaml.'


class ReplayDiverged(BaseException):
    """Not an `Exception`, so that no broad handler lets the job carry on off its record."""


def chain_of(error: BaseException) -> list[BaseException]:
    """An exception with its causes, its contexts and the members of its groups."""
    chain = [error]
    seen = {id(error)}
    for link in chain:
        members = link.exceptions if isinstance(link, BaseExceptionGroup) else ()
        for other in (link.__cause__, link.__context__, *members):
            if other is not None and id(other) not in seen:
                seen.add(id(other))
                chain.append(other)
    return chain


def _text(error: BaseException) -> str:
    with suppress(Exception):
        return str(error)
    return ""


def _is_json(value: object) -> bool:
    try:
        checked_json(value, "It")
    except Invalid:
        return False
    return True


def pack(error: BaseException) -> dict[str, Json]:
    """Describe a step's exception well enough that the same handlers catch it on a replay."""
    args = list(error.args)
    if isinstance(error, OSError) and error.filename is not None:
        args.append(str(error.filename))
    return {
        "classes": [[cls.__module__, cls.__qualname__] for cls in type(error).__mro__[:-1]],
        "args": args if _is_json(args) else [_text(error)],
        "fields": {name: it for name, it in vars(error).items() if _is_json(it)},
        "text": _text(error),
    }


def unpack(wire: dict[str, Json]) -> BaseException:
    if "classes" not in wire:
        return from_wire(wire)
    cls = next(found for place in wire["classes"] if (found := _find_class(*place)))
    error = cls.__new__(cls)
    error.args = tuple(wire["args"])
    with suppress(Exception):
        error = cls(*wire["args"])
    vars(error).update(wire["fields"])
    # Some classes word their own message, and would word it twice or lose a part.
    if _text(error) != wire["text"] and not isinstance(error, OSError):
        error.args = (wire["text"],)
    return error


def _find_class(module: str, name: str) -> type[BaseException] | None:
    with suppress(ImportError, AttributeError):
        found: Json = __import__(module, fromlist=["_"])
        for part in name.split("."):
            found = getattr(found, part)
        if isinstance(found, type) and issubclass(found, BaseException):
            return found
    return None


def lacked_network(error: BaseException) -> bool:
    if not any(
        isinstance(link, socket.gaierror | PermissionError)
        and any(
            frame.f_globals is vars(socket) for frame, _ in traceback.walk_tb(link.__traceback__)
        )
        for link in chain_of(error)
    ):
        return False
    try:
        socket.socket().close()
    except PermissionError:
        return True
    return False


def report(error: BaseException, folder: Path | None) -> dict[str, Json]:
    """A job's error: its code, message and traceback, and the failed jobs behind it."""
    shown = error
    while isinstance(shown, BaseExceptionGroup):
        shown = shown.exceptions[0]
    if isinstance(shown, JobFailed):
        code, message = JobFailed.code, shown.message
    elif isinstance(shown, Error):
        code, message = shown.code, shown.message
    elif isinstance(shown, ReplayDiverged):
        code, message = "replay_diverged", str(shown)
    elif isinstance(shown, MemoryError):
        code, message = "out_of_memory", "MemoryError: the app reached its memory limit."
    else:
        code, message = "exception", f"{type(shown).__name__}: {_text(shown)}".removesuffix(": ")
    if lacked_network(error):
        message += f" {NETWORK_ADVICE}"
    summary = traceback.TracebackException.from_exception(error)
    summary.stack[:] = [frame for frame in summary.stack if not frame.filename.startswith(_SDK)]
    text = "".join(summary.format())
    causes = (it.job_id for it in chain_of(error) if isinstance(it, JobFailed))
    return {
        "code": str(code),
        "message": str(message)[:_MOST_TEXT],
        "traceback": (text.replace(f"{folder}/", "") if folder else text)[-_MOST_TEXT:],
        "causes": [id for id in causes if isinstance(id, str)],
    }
