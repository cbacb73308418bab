"""Groups of Home Assistant's users, and their grants. Apps get theirs from app.yaml alone."""

import re
from dataclasses import replace
from typing import Annotated

from ...user.wcdcos.errors import Invalid, NotFound, PermissionDenied
from ...user.wcdcos.schema import suggest
from ...user.wcdcos.values import Json
from ..core.identity import HOME, IN_SCRIPT, SCOPE_CAPABILITIES, SHORTHANDS, Identity
from ..core.request import Name
from .checks import admins, require_in_scope
from .state import Request, SecurityState

type GroupName = Annotated[
    str,
    {"pattern": "[a-z][a-z0-9_]{0,63}", "title": "lower-case letters, digits and underscores"},
]

_USE_HOME = [(capability, f"app:{HOME}") for capability in SCOPE_CAPABILITIES]
BUILT_IN: dict[str, list[tuple[str, str]]] = {
    "admins": [],
    "automations": [
        *_USE_HOME,
        ("sequences", "*"),
        ("queues", "*"),
        ("publish", "*"),
        ("receive", "*"),
    ],
    "users": [("sequences", "*")],
    "voice": [],
}
_ON_SCOPES = (*SCOPE_CAPABILITIES, *SHORTHANDS, "jobs.read", "jobs.cancel")
_WITHOUT_TARGET = ("sequences", "queues", "approvals", "audit.read")
GRANTABLE = (*_ON_SCOPES, "run", "publish", "receive", *_WITHOUT_TARGET)


def with_grants(system: SecurityState, who: Identity) -> Identity:
    """Add the groups and grants that administrators have given."""
    if who.app:
        app = system.apps.get(who.app)
        return replace(app.identity, behind=who.behind) if app else who
    known: dict[tuple[str, frozenset[str]], Identity] = system.memo.setdefault("identities", {})
    if (who.name, who.groups) not in known:
        db = system.db
        groups = who.groups.union(
            db.column('SELECT "group" FROM members WHERE user = ?', (who.name,))
        )
        grants: dict[str, tuple[str, ...]] = {}
        if IN_SCRIPT in groups:
            grants = {capability: (target,) for capability, target in _USE_HOME}
        for group in groups:
            for granted, target in BUILT_IN.get(group, []) + _stored_grants(system, group):
                for capability in SHORTHANDS.get(granted, (granted,)):
                    grants[capability] = (*grants.get(capability, ()), target)
        known[who.name, who.groups] = Identity(who.name, groups, grants)
    return known[who.name, who.groups]


def _stored_grants(system: SecurityState, group: str) -> list[tuple[str, str]]:
    found = system.db.rows('SELECT capability, target FROM grants WHERE "group" = ?', (group,))
    return [(capability, target) for capability, target in found]


def check(request: Request, capability: Name, target: Name = "*") -> None:
    """Raise the denial that using a capability would. For triggers and subscriptions."""
    if capability in SCOPE_CAPABILITIES:
        require_in_scope(request, capability, target)
    elif capability == "admin":
        admins(request, {})
    else:
        request.who.require(capability, target)


def list_groups(request: Request) -> Json:
    system = request.system
    listed = []
    for name in _names(system):
        members = system.db.column('SELECT user FROM members WHERE "group" = ?', (name,))
        grants = [
            {"capability": capability, "target": target, "built_in": built_in}
            for built_in, pairs in (
                (True, BUILT_IN.get(name, [])),
                (False, _stored_grants(system, name)),
            )
            for capability, target in pairs
        ]
        members = [member.removeprefix("user:") for member in members]
        listed.append(
            {"name": name, "built_in": name in BUILT_IN, "members": members, "grants": grants}
        )
    return {"groups": listed}


def create(request: Request, group: GroupName) -> None:
    _refuse_built_in(group)
    _change(request, "INSERT OR IGNORE INTO groups VALUES (:group)", group=group)


def delete(request: Request, group: Name) -> None:
    _require_own(request, group)
    for table in ("members", "grants"):
        request.system.db.run(f'DELETE FROM {table} WHERE "group" = ?', (group,))
    _change(request, "DELETE FROM groups WHERE name = :group", group=group)


def add_member(request: Request, group: Name, user: Name) -> None:
    _require_own(request, group)
    sql = "INSERT OR IGNORE INTO members VALUES ('user:' || :user, :group)"
    _change(request, sql, group=group, user=user)


def remove_member(request: Request, group: Name, user: Name) -> None:
    _require_own(request, group)
    sql = """DELETE FROM members WHERE user = 'user:' || :user AND "group" = :group"""
    _change(request, sql, group=group, user=user)


def grant(request: Request, group: Name, capability: Name, target: Name = "*") -> None:
    _require_known(request, group)
    if capability not in GRANTABLE:
        raise Invalid(f'"{capability}" cannot be granted.{suggest(capability, GRANTABLE)}')
    if target == "kernel":
        raise PermissionDenied('No grant leads into the scope "kernel".')
    if capability in _ON_SCOPES and not re.fullmatch(r"\*|(app|process|pipeline):.+", target):
        raise Invalid(f'{capability} is granted on a scope such as "app:{target}", or on "*".')
    if capability in _WITHOUT_TARGET and target != "*":
        raise Invalid(f"{capability} is granted whole, so leave out the target.")
    sql = "INSERT OR IGNORE INTO grants VALUES (:group, :capability, :target)"
    _change(request, sql, group=group, capability=capability, target=target)


def revoke(request: Request, group: Name, capability: Name, target: Name = "*") -> None:
    _require_known(request, group)
    # Succeeding here would let an administrator believe that a right is gone.
    if (capability, target) not in _stored_grants(request.system, group):
        if (capability, target) in BUILT_IN.get(group, ()):
            raise Invalid(f'{capability} on "{target}" is built into "{group}" and stays.')
        raise NotFound(f'The group "{group}" has no grant of {capability} on "{target}".')
    sql = 'DELETE FROM grants WHERE ("group", capability, target) = (:group, :capability, :target)'
    _change(request, sql, group=group, capability=capability, target=target)


def _change(request: Request, sql: str, **values: str) -> None:
    request.changed = request.system.db.run(sql, values).rowcount > 0
    request.detail = dict(values)
    request.system.memo.pop("identities", None)
    request.system.emit("grants")


def _names(system: SecurityState) -> list[str]:
    return [*BUILT_IN, *system.db.column("SELECT name FROM groups")]


def _require_known(request: Request, group: str) -> None:
    if group not in (names := _names(request.system)):
        raise NotFound(f'There is no group "{group}".{suggest(group, names)}')


def _require_own(request: Request, group: str) -> None:
    _require_known(request, group)
    _refuse_built_in(group)


def _refuse_built_in(group: str) -> None:
    if group in BUILT_IN:
        raise Invalid(f'"{group}" is built in: Home Assistant decides who belongs to it.')


def allowed(request: Request, targets: dict[str, list[Name]]) -> dict[str, list[str]]:
    """For each capability, those of its targets on which the caller has been granted it."""
    return {
        capability: [target for target in asked if request.who.may(capability, target)]
        for capability, asked in targets.items()
    }
