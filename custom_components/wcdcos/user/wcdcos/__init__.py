"""The wcdcOS SDK: all that an app imports."""

from .context import Caller, Context
from .documents import Batch, Change, Collection, Document, Page
from .errors import (
    ActionFailed,
    Conflict,
    Deadlock,
    Error,
    Fatal,
    Interrupted,
    Invalid,
    JobFailed,
    LimitExceeded,
    NotFound,
    PermissionDenied,
    TimedOut,
)
from .files import FileInfo, Files
from .functions import Call, Function, function
from .hints import Selector
from .home import Approval, State
from .jobs import Job
from .messages import Envelope
from .scopes import Scope

__all__ = [
    "ActionFailed",
    "Approval",
    "Batch",
    "Call",
    "Caller",
    "Change",
    "Collection",
    "Conflict",
    "Context",
    "Deadlock",
    "Document",
    "Envelope",
    "Error",
    "Fatal",
    "FileInfo",
    "Files",
    "Function",
    "Interrupted",
    "Invalid",
    "Job",
    "JobFailed",
    "LimitExceeded",
    "NotFound",
    "Page",
    "PermissionDenied",
    "Scope",
    "Selector",
    "State",
    "TimedOut",
    "function",
]
