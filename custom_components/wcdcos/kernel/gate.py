"""The way in. Every request is checked, applied and audited here, in one transaction."""

import logging
from contextlib import nullcontext

from ..user.wcdcos.errors import Error, Invalid, NotFound, PermissionDenied
from ..user.wcdcos.schema import conform
from ..user.wcdcos.values import MIB, Json, checked_json
from .audit import log as audit
from .core import offload
from .core.identity import Identity
from .core.offload import Done, Offload
from .core.request import Arguments, Kind, Request, Syscall
from .core.writer import is_storage_failure
from .security import groups, redaction
from .storage import space
from .syscalls import SYSCALLS
from .system import System

_LOGGER = logging.getLogger(__name__)


def call_from_outside(
    system: System,
    who: Identity,
    name: str,
    arguments: Arguments,
    context: str | None,
    offloaded: Done | None = None,
) -> Json:
    """Serve Home Assistant: an action, the panel, a trigger or a voice command."""
    checked_json(arguments, "The request", 64 * MIB, spare_levels=4)
    request = Request(system, groups.with_grants(system, who), context=context, offloaded=offloaded)
    outcome = invoke(request, name, find(name), arguments)
    if isinstance(outcome, Error):
        raise outcome
    return outcome


def find(name: str) -> Syscall:
    if name not in SYSCALLS:
        raise NotFound(f'There is no syscall "{name[:100]}".', code="unknown_syscall")
    return SYSCALLS[name]


def invoke(request: Request[System], name: str, syscall: Syscall, arguments: Arguments) -> Json:
    """Give the handler's value, its `Wait` or `Offload`, or the `Error` that is the answer."""
    system = request.system
    if offload.has_only_waited(request.offloaded):
        request.offloaded = None
    system.batching.note_call(system.now, syscall.batched)
    try:
        arguments = conform(syscall.schema, arguments)
        if request.process:
            redaction.refuse_in_call(request.process.secrets_read, name, arguments, syscall.stores)
        with nullcontext() if syscall.kind is Kind.READ else system.atomic():
            syscall.needs(request, arguments)
            if syscall.moves_files:
                offload.wait_until(system.backup)
            if syscall.grows:
                space.require_room(request, arguments)
            elif syscall.frees:
                space.make_room(system)
            outcome = syscall.handler(request, **arguments)
            if syscall.audited and request.changed:
                audit.record(request, name)
        return outcome
    except PermissionDenied as denial:
        audit.record_denial(request, name, denial)
        return denial
    except (Error, Offload) as error:
        return error
    except Exception as error:
        if is_storage_failure(error):
            raise
        _LOGGER.exception("The syscall %s failed", name)
        return Invalid(f"{name} could not handle this request: {error!r}", code="internal_error")
