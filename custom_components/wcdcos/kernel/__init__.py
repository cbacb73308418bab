"""The kernel: plain asyncio and SQLite. It imports nothing of Home Assistant.

A host makes a `Kernel` and does everything through it. The other names here are the types that
cross that border, and checks that need no running kernel.
"""

from .apps.connections import SETTING, Connection
from .apps.entities import SENSOR as SENSOR_SCHEMA
from .apps.entities import fault as sensor_fault
from .apps.entities import range_of
from .apps.manifest import START as TRIGGER_START
from .apps.manifest import parse as parse_manifest
from .apps.snapshots import MOST_BYTES as MOST_APP_BYTES
from .apps.snapshots import is_source
from .apps.sources import MOST_BYTES
from .apps.switching import switches_of
from .core.app import MANIFEST, App, Problem
from .core.identity import AUTOMATIONS, HOME, SYSTEM, VOICE, Identity, identity_of, matches
from .core.state import Event
from .kernel import Kernel
from .nodes.pairing import Pairing
from .process.jobs.states import UNFINISHED
from .process.journal.approvals import APPROVAL_FIELDS, TOKEN_PREFIX
from .process.journal.host import HostCall, HostHandler
from .process.scheduler.endings import Finished
from .process.workers.launch import Child, Launcher, WorkerSpec
from .process.workers.sandbox import ProcessLauncher
from .recovery.backups import mark as mark_backup
from .recovery.backups import unmark as unmark_backup
from .schedules.definition import SCHEMA as SCHEDULE_SCHEMA
from .schedules.definition import checked as checked_schedule
from .schedules.rules import SUN_EVENTS
from .security.checks import require_action
from .storage import hosted
from .storage.fields import get as field_of
from .storage.state import HISTORY_BYTES

__all__ = [
    "APPROVAL_FIELDS",
    "AUTOMATIONS",
    "HISTORY_BYTES",
    "HOME",
    "MANIFEST",
    "MOST_APP_BYTES",
    "MOST_BYTES",
    "SCHEDULE_SCHEMA",
    "SENSOR_SCHEMA",
    "SETTING",
    "SUN_EVENTS",
    "SYSTEM",
    "TOKEN_PREFIX",
    "TRIGGER_START",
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
    "Pairing",
    "Problem",
    "ProcessLauncher",
    "WorkerSpec",
    "checked_schedule",
    "field_of",
    "hosted",
    "identity_of",
    "is_source",
    "mark_backup",
    "matches",
    "parse_manifest",
    "range_of",
    "require_action",
    "sensor_fault",
    "switches_of",
    "unmark_backup",
]
