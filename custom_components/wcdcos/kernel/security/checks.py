"""The permission checks that the syscall table is made of."""

import re
from typing import TYPE_CHECKING

from ...user.wcdcos.errors import Invalid, NotFound, PermissionDenied
from ...user.wcdcos.schema import suggest
from ...user.wcdcos.values import HANDS_ON_CONTROL
from ..core import rows
from ..core.app import App
from ..core.identity import DOCUMENT_CAPABILITIES, SYSTEM, Identity
from ..core.request import Arguments, Check
from .state import Request

if TYPE_CHECKING:
    from ..core.database import Row

KERNEL_CHANNELS = ("process:", "documents:", "files:")

_SCOPE = re.compile(r"app:[a-z0-9]+|process:j[1-9][0-9]{0,17}|pipeline:p[1-9][0-9]{0,17}")
_PERSONAL = re.compile(r"personal:([a-z0-9]+):([\w:-]{1,100})")


def anyone(request: Request, arguments: Arguments) -> None:
    """What every Home Assistant user can read from our sensors anyway."""


def per_item(request: Request, arguments: Arguments) -> None:
    """The handler checks each thing that it touches or lists."""


def all_of(*checks: Check) -> Check:
    def check(request: Request, arguments: Arguments) -> None:
        for each in checks:
            each(request, arguments)

    return check


def jobs_only(request: Request, arguments: Arguments) -> None:
    if request.process is None:
        raise PermissionDenied("Only a running job can make this call.")


def hosted_only(request: Request, arguments: Arguments) -> None:
    if request.process is None or not request.process.version.hosted:
        raise PermissionDenied("Only a sequence can make this call.")


def admins(request: Request, arguments: Arguments) -> None:
    if not request.who.is_admin:
        raise PermissionDenied("Only an administrator can do this.")


def reads_audit(request: Request, arguments: Arguments) -> None:
    if request.who.app:
        admins(request, arguments)
    request.who.require("audit.read")


def holds(capability: str) -> Check:
    return lambda request, arguments: request.who.require(capability)


def on_name(capability: str, argument: str) -> Check:
    return lambda request, arguments: request.who.require(capability, arguments[argument])


def may_call_action(request: Request, arguments: Arguments) -> None:
    name = arguments["name"] = arguments["name"].lower()
    request.detail["action"] = name
    require_action(request.who, name)


def require_action(who: Identity, name: str) -> None:
    if name.startswith("wcdcos."):
        raise PermissionDenied("ctx.action refuses wcdcos.* actions. Use the calls of ctx instead.")
    if name.startswith(HANDS_ON_CONTROL) and name not in who.grants.get("actions", ()):
        raise who.denial("actions", name)
    who.require("actions", name)


def may_use_api(request: Request, arguments: Arguments) -> None:
    """An API may do anything, so no wildcard stands for one."""
    who, api = request.who, arguments["api"]
    request.detail["api"] = api
    if api not in who.grants.get("apis", ()) or not who.may("apis", api):
        raise who.denial("apis", api)
    if "name" in arguments:
        who.require("tools", arguments["name"])


def in_scope(capability: str | None) -> Check:
    """With None, only that the scope is within reach: the handler knows what else it needs."""
    return lambda request, arguments: require_in_scope(request, capability, arguments["scope"])


def writes_files(request: Request, arguments: Arguments) -> None:
    """In its pipeline's scope, a job needs no grant to write into the folder named after it."""
    process, scope = request.process, arguments["scope"]
    is_own = process is not None and scope == f"pipeline:p{process.pipeline}"
    if process and "path" in arguments:
        is_own = is_own and arguments["path"].startswith(f"j{process.job}/")
    require_in_scope(request, None if is_own else "files.write", scope)


def require_in_scope(request: Request, capability: str | None, scope: str) -> None:
    who, process = request.who, request.process
    request.scope = scope[:100]
    if scope == "kernel":
        raise PermissionDenied('No grant leads into the scope "kernel".')
    if personal := _PERSONAL.fullmatch(scope):
        _require_personal(request, capability, *personal.groups())
        return
    if not _SCOPE.fullmatch(scope):
        raise Invalid(
            f'"{scope[:100]}" is no scope. Use app:<name>, process:<job> or pipeline:<id>.'
        )
    if process is not None and scope == f"process:j{process.job}":
        return
    # A script that an app calls acts as that app too, but belongs to no pipeline.
    within_reach = (who.name, f"pipeline:p{process.pipeline}") if process else (who.name,)
    if (process or who.app) and scope not in within_reach:
        raise PermissionDenied(
            f'{who.title} may not use the scope "{scope}", and no grant allows that. '
            "Apps cooperate through exports, messages and their pipeline's scope."
        )
    if capability is not None:
        who.require(capability, scope)
    if process is None and (capability or who.is_admin):
        _require_existing(request, scope)


def _require_personal(request: Request, capability: str | None, app: str, owner: str) -> None:
    """The documents that an app keeps for one caller. No grant leads into another's."""
    who, process = request.who, request.process
    if capability and capability not in DOCUMENT_CAPABILITIES:
        raise PermissionDenied("A personal scope holds only documents.")
    if process:
        allowed = (process.app, process.origin) == (app, owner)
    else:
        is_owner = who.name == owner and capability in ("documents.read", "documents.delete")
        allowed = is_owner or who.name == SYSTEM.name
    if not allowed:
        raise PermissionDenied(
            "A personal scope is for the jobs that its owner starts. Its owner may read and delete."
        )


def may_in_scope(request: Request, capability: str, scope: str) -> bool:
    """For a scope that `require_in_scope` has already found to be within reach."""
    is_own = request.process is not None and scope == f"process:j{request.process.job}"
    is_personal = scope.startswith("personal:")
    return is_own or is_personal or request.who.may(capability, scope)


def in_cache(*capabilities: str) -> Check:
    """An app's own caches need no grant. A pipeline's is shared, so it counts as documents."""

    def check(request: Request, arguments: Arguments) -> None:
        jobs_only(request, arguments)
        scope = arguments["scope"]
        for capability in capabilities if scope.startswith("pipeline:") else (None,):
            require_in_scope(request, capability, scope)

    return check


def _require_existing(request: Request, scope: str) -> None:
    """A mistyped scope must not read as an empty one."""
    system = request.system
    kind, _, name = scope.partition(":")
    if kind != "app":
        rows.load(system, f"j{name[1:]}")
    elif name not in system.apps and name not in system.problems:
        has_data = system.db.value("SELECT 1 FROM collections WHERE scope = ? LIMIT 1", (scope,))
        if not has_data:
            raise NotFound(f'There is no app "{name}".{suggest(name, system.apps)}')


def may_touch(who: Identity, capability: str, job: Row) -> bool:
    """Callers see and cancel the jobs that they submitted, and apps also their own."""
    scope = f"app:{job['app']}"
    return who.name in (job["caller"], scope) or who.may(capability, scope)


def require_on_job(request: Request, capability: str, job: Row) -> None:
    who = request.who
    if not may_touch(who, capability, job):
        advice = "An app reaches only its own jobs and those that it submitted." if who.app else ""
        request.subject = job["id"]
        raise who.denial(capability, f"app:{job['app']}", advice)


def on_jobs(capability: str) -> Check:
    def check(request: Request, arguments: Arguments) -> None:
        one = arguments.get("job_id")
        ids = [one] if one else arguments.get("job_ids", [])
        request.jobs = rows.load_heads(request.system, ids)
        # Of a thousand jobs, few differ in what decides.
        for job in {(it["app"], it["caller"]): it for it in request.jobs}.values():
            require_on_job(request, capability, job)

    return check


def may_run(who: Identity, app: App, function: str) -> bool:
    if who.app == app.name:
        return True
    if app.run_grant:
        return who.app is None and who.may(app.run_grant)
    export = app.exports.get(function)
    if export is None:
        return who.is_admin and app.description_of(function)["kind"] != "internal"
    return who.may("run", f"{app.name}.{function}") or not who.groups.isdisjoint(export["allow"])


def require_run(who: Identity, app: App, function: str) -> None:
    if may_run(who, app, function):
        return
    if app.run_grant:
        raise who.denial(app.run_grant, advice="Apps use ctx.action." if who.app else "")
    file = f"apps/{app.name}/app.yaml"
    advice = ""
    if function not in app.exports:
        advice = f'It is not exported: add "{function}: {{}}" under exports in {file}.'
    elif who.app is None:
        group = "users" if who.name.startswith("user:") else who.name
        advice = (
            f"To allow it, add {group} to exports.{function}.allow in {file}, or use the action "
            f"wcdcos.grant: {{group: {group}, capability: run, target: {app.name}.{function}}}."
        )
    raise who.denial("run", f"{app.name}.{function}", advice)


def may_publish(request: Request, arguments: Arguments) -> None:
    channel = arguments.get("channel") or f"process:{arguments['job_id']}"
    request.detail["channel"] = channel
    if channel.startswith("process:"):
        job = rows.load(request.system, channel.removeprefix("process:"))
        if not may_message(request.who, job):
            raise request.who.denial("publish", "process:*")
    elif channel.startswith(KERNEL_CHANNELS):
        raise PermissionDenied(f'Only the kernel publishes on "{channel}".')
    else:
        request.who.require("publish", channel)


def may_message(who: Identity, job: Row) -> bool:
    """A message can steer a job, so a plain `*` under `publish` does not reach one."""
    is_named = "process:*" in who.grants.get("publish", ()) and who.may("publish", "process:*")
    return may_touch(who, "jobs.cancel", job) or is_named


def may_receive(request: Request, arguments: Arguments) -> None:
    channel = arguments["channel"]
    if request.process and channel == f"process:j{request.process.job}":
        return
    if channel.startswith(KERNEL_CHANNELS):
        raise PermissionDenied(f'"{channel}" is private, and no grant allows receiving on it.')
    request.who.require("receive", channel)
