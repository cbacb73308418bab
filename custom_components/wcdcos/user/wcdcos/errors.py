"""Errors, as apps catch them and as they cross the wire."""

from typing import Any, ClassVar


class Error(Exception):
    """The base of our errors: a stable `code` for programs, a message for people."""

    code = "error"
    retryable: ClassVar[bool] = True

    def __init__(self, message: object = "", *, code: str | None = None, **details: Any) -> None:
        super().__init__(message)
        self.message = str(message)
        self.details = details
        if code is not None:
            self.code = code

    def to_wire(self) -> dict[str, Any]:
        known = next(cls for cls in type(self).__mro__ if _CLASSES.get(cls.__name__) is cls)
        return {
            "type": known.__name__,
            "code": self.code,
            "message": self.message,
            "details": self.details,
        }


class Fatal(Error):
    """Raise this for a failure that trying again cannot fix."""

    code = "fatal"
    retryable = False


class JobFailed(Error):
    """An awaited job failed or was cancelled. `code` is that job's error code."""

    code = "job_failed"

    @property
    def job_id(self) -> str | None:
        return self.details.get("job_id")


class PermissionDenied(Error):
    """The caller lacks a grant. The message names it."""

    code = "permission_denied"
    retryable = False


class NotFound(Error):
    """No such job, function, document, file or secret."""

    code = "not_found"


class Interrupted(Error):
    """A crash fell between an action and its record, so nobody knows whether it ran."""

    code = "interrupted"
    retryable = False


class Deadlock(Error):
    """This wait could never end."""

    code = "deadlock"
    retryable = False


class Invalid(Error, ValueError):
    """Bad input. Nothing was changed."""

    code = "invalid"
    retryable = False


class LimitExceeded(Invalid):
    """Input past a stated limit. Nothing was changed."""

    code = "limit_exceeded"


class Conflict(Error):
    """A condition of the request does not hold. Nothing was changed."""

    code = "conflict"


class TimedOut(Error, TimeoutError):
    """A wait reached its timeout."""

    code = "timeout"


class ActionFailed(Error):
    """Home Assistant, a device or a model did not do what was asked."""

    code = "action_failed"


class Unavailable(Error):
    """wcdcOS cannot do this now: it is stopping, the disk is full, or the app is broken."""

    code = "not_ready"


_OURS: list[type[Error]] = [Error, LimitExceeded, *Error.__subclasses__()]
_CLASSES = {cls.__name__: cls for cls in _OURS}


def from_wire(wire: dict[str, Any]) -> Error:
    return _CLASSES[wire["type"]](wire["message"], code=wire["code"], **wire["details"])
