"""Who is asking, and what they have been granted."""

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...user.wcdcos.errors import PermissionDenied
from ...user.wcdcos.values import Json, dumps

HOME = "home"
"""The app that owns the keys, queues and schedules of callers who are no app."""
IN_SCRIPT = "@script"
"""A user is in this group for a call that an administrator's script makes for them."""

DOCUMENT_CAPABILITIES = tuple(f"documents.{it}" for it in ("read", "insert", "update", "delete"))
FILE_CAPABILITIES = ("files.read", "files.write", "files.delete")
SCOPE_CAPABILITIES = DOCUMENT_CAPABILITIES + FILE_CAPABILITIES
NAME_GRANTS = (
    "actions",
    "targets",
    "states",
    "events",
    "run",
    "publish",
    "receive",
    "apis",
    "tools",
    "nodes",
)
SHORTHANDS = {"documents.*": DOCUMENT_CAPABILITIES, "files.*": FILE_CAPABILITIES}

type Grants = Mapping[str, tuple[str, ...]]
"""Each capability, with the patterns of the scopes or names that it is granted on."""


@functools.lru_cache(1024)
def _compiled(pattern: str) -> re.Pattern[str]:
    first, *middle, last = map(re.escape, pattern.split("*"))
    # Atomic groups keep a pattern with many stars linear.
    return re.compile(first + "".join(f"(?>.*?{part})" for part in middle) + f".*{last}", re.DOTALL)


def matches(pattern: str, name: str) -> bool:
    """Whether `name` fits a pattern in which `*` stands for any text."""
    return pattern == name or ("*" in pattern and bool(_compiled(pattern).fullmatch(name)))


def _allows(grants: Grants, capability: str, target: str) -> bool:
    return any(matches(pattern, target) for pattern in grants.get(capability, ()))


@dataclass(frozen=True, slots=True)
class Identity:
    name: str
    """`app:<name>`, `user:<id>`, `automations`, `voice` or `system`."""
    groups: frozenset[str] = frozenset()
    grants: Grants = field(default_factory=dict)
    limits: tuple[Grants, ...] = ()
    """Those of a job that was given narrower grants. Each must allow a thing too."""
    behind: str | None = field(default=None, compare=False)
    """For an app that calls from outside, as through a script: the job whose action led to that."""

    @classmethod
    def user(cls, user_id: str, is_admin: bool) -> Identity:
        return cls(f"user:{user_id}", frozenset(["admins" if is_admin else "users"]))

    def in_script(self) -> Identity:
        return Identity(self.name, self.groups | {IN_SCRIPT})

    @property
    def app(self) -> str | None:
        return self.name[4:] if self.name.startswith("app:") else None

    @property
    def is_admin(self) -> bool:
        return "admins" in self.groups

    @property
    def namespace(self) -> str:
        """The app that owns this caller's keys and queues."""
        return self.app or HOME

    def may(self, capability: str, target: str = "*") -> bool:
        if self.limits and not all(_allows(it, capability, target) for it in self.limits):
            return False
        return self.is_admin or _allows(self.grants, capability, target)

    def require(self, capability: str, target: str = "*") -> None:
        if not self.may(capability, target):
            raise self.denial(capability, target)

    def denial(self, capability: str, target: str = "*", advice: str = "") -> PermissionDenied:
        """The error that names a missing grant, and the line that would give it."""
        place = "" if target == "*" else f' on "{target}"'
        if not all(_allows(it, capability, target) for it in self.limits):
            message = f"This job lacks {capability}{place}: it was given narrower grants."
            return PermissionDenied(message, capability=capability, target=target)
        message = (
            f"{self.title} lacks {capability}{place}. {advice or self._advice(capability, target)}"
        )
        return PermissionDenied(message, capability=capability, target=target)

    @property
    def title(self) -> str:
        if self.app:
            return f'The app "{self.app}"'
        return "This user" if self.name.startswith("user:") else f'The group "{self.name}"'

    def _advice(self, capability: str, target: str) -> str:
        if self.app is None:
            group = "users" if self.name.startswith("user:") else self.name
            return (
                "An administrator can allow it with the action wcdcos.grant: "
                f"{{group: {group}, capability: {capability}, target: {dumps(target)}}}."
            )
        if capability in SCOPE_CAPABILITIES:
            line = f"{capability} under permissions.{target.partition(':')[0]}"
        elif capability in ("models", "approvals"):
            line = f'"{capability}: true" under permissions'
        else:
            line = f"{target} under permissions.{capability}"
        return f"To allow it, add {line} in apps/{self.app}/app.yaml."


AUTOMATIONS = Identity("automations", frozenset(["automations"]))
VOICE = Identity("voice", frozenset(["voice"]))
SYSTEM = Identity("system", frozenset(["admins"]))
"""wcdcOS itself, carrying out what an administrator has configured."""


def identity_of(manifest: dict[str, Json]) -> Identity:
    permissions, name = manifest["permissions"], f"app:{manifest['name']}"
    grants = {key: tuple(permissions.get(key, ())) for key in NAME_GRANTS}
    grants |= {key: tuple(permissions.get(key, ["*"])) for key in ("targets", "tools")}
    for key in ("actions", "targets", "states"):
        # Home Assistant takes these names in any case, and knows them in lower case.
        grants[key] += tuple({it.strip().lower() for it in grants[key]}.difference(grants[key]))
    grants |= {key: ("*",) for key in ("models", "approvals") if permissions.get(key)}
    grants["queues"] = ("*",)
    for section, scope in (("app", name), ("pipeline", "pipeline:*")):
        for granted in permissions.get(section, ()):
            for capability in SHORTHANDS.get(granted, (granted,)):
                grants[capability] = (*grants.get(capability, ()), scope)
    return Identity(name, frozenset(), grants)
