"""The kernel: plain asyncio and SQLite. It imports nothing of Home Assistant."""

from .apps import catalog, manifest, sensors, triggers
from .apps.catalog import App, Problem
from .apps.connections import SETTING, Connection, forget_others
from .apps.snapshots import is_source
from .apps.sources import MOST_BYTES
from .core import rows
from .core.identity import AUTOMATIONS, HOME, SYSTEM, VOICE, Identity, matches
from .core.rows import UNFINISHED
from .kernel import Kernel
from .process.journal import approvals
from .process.journal.approvals import TOKEN_PREFIX
from .process.journal.host import HostCall, HostHandler
from .process.scheduler.endings import Finished
from .process.workers.launch import Child, Launcher, WorkerSpec
from .process.workers.sandbox import ProcessLauncher
from .recovery import backups
from .schedules import definition, rules
from .security.checks import HANDS_ON_CONTROL, require_action
from .system import Event, System

__all__ = [
    "AUTOMATIONS",
    "HANDS_ON_CONTROL",
    "HOME",
    "MOST_BYTES",
    "SETTING",
    "SYSTEM",
    "TOKEN_PREFIX",
    "UNFINISHED",
    "VOICE",
    "App",
    "Child",
    "Connection",
    "Event",
    "Finished",
    "HostCall",
    "HostHandler",
    "Identity",
    "Kernel",
    "Launcher",
    "Problem",
    "ProcessLauncher",
    "System",
    "WorkerSpec",
    "approvals",
    "backups",
    "catalog",
    "definition",
    "forget_others",
    "is_source",
    "manifest",
    "matches",
    "require_action",
    "rows",
    "rules",
    "sensors",
    "triggers",
]
