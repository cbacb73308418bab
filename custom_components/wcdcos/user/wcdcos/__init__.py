"""The wcdcOS SDK: all that an app imports."""

from .cache import Cache
from .connections import Connected, Connection, NextStep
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
from .resources import Resource
from .scopes import Scope
from .turns import Reply, ToolCall

__all__ = [
    "ActionFailed",
    "Approval",
    "Batch",
    "Cache",
    "Call",
    "Caller",
    "Change",
    "Collection",
    "Conflict",
    "Connected",
    "Connection",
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
    "NextStep",
    "NotFound",
    "Page",
    "PermissionDenied",
    "Reply",
    "Resource",
    "Scope",
    "Selector",
    "State",
    "TimedOut",
    "ToolCall",
    "function",
]
