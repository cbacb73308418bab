"""All that an app asks to be trusted with, as a list in which two versions can be compared.

A key of app.yaml that is not known here counts, with any change to it, as asking for more.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...user.wcdcos.values import HANDS_ON_CONTROL, Json, dumps
from ..core.app import DEFAULT_ALLOW
from ..core.identity import NAME_GRANTS, SHORTHANDS, identity_of, matches
from ..storage.quota import DEFAULT_MB
from . import entities

# Requirements and code run in the sandbox. Triggers are checked against the permissions.
_HARMLESS = {"api", "name", "version", "description", "requirements", "settings"}
_HARMLESS |= {"collections", "queues", "schedules"}
_AMOUNTS = {"memory": 512, "storage": DEFAULT_MB}
_UNDERSTOOD = {"permissions", "network", "secrets", "connections", "exports", "triggers"}
_UNDERSTOOD |= {*_AMOUNTS, *entities.SECTIONS}
_UNKNOWN = "unknown"
# By permission, how the names begin that no wildcard grants: see `security/checks.py`.
_NAMED_IN_FULL = {"actions": HANDS_ON_CONTROL, "apis": ("",), "publish": ("process:",)}


class Ask(NamedTuple):
    kind: str
    name: str = ""
    value: str = ""


def asks_of(manifest: dict[str, Json], flows: Iterable[str] = ()) -> list[Ask]:
    """`flows` names its pipelines and agents, which are exports without being listed."""
    asks = {*_permissions(manifest), *_ways_in(manifest, flows)}
    if manifest["network"]:
        asks.add(Ask("network"))
    asks |= {Ask(kind, name) for kind in ("secrets", "connections") for name in manifest[kind]}
    asks |= {Ask("amount", name, str(manifest[name] or usual)) for name, usual in _AMOUNTS.items()}
    for key in manifest.keys() - _HARMLESS - _UNDERSTOOD:
        if manifest[key]:
            asks.add(Ask(_UNKNOWN, key, dumps(manifest[key])))
    return sorted(asks)


def _permissions(manifest: dict[str, Json]) -> Iterator[Ask]:
    grants = identity_of(manifest).grants
    for name in NAME_GRANTS:
        yield from (Ask("permissions", name, pattern) for pattern in grants[name])
    for name, granted in manifest["permissions"].items():
        if name in ("app", "pipeline"):
            for each in granted:
                yield from (Ask("permissions", name, it) for it in SHORTHANDS.get(each, [each]))
        elif granted is True:
            yield Ask("permissions", name)
        elif name not in NAME_GRANTS and granted is not False:
            yield Ask(_UNKNOWN, f"permissions.{name}", dumps(granted))


def _ways_in(manifest: dict[str, Json], flows: Iterable[str]) -> Iterator[Ask]:
    """Who may set it going, and what it shows to everybody."""
    runnable = {name: {} for name in flows} | manifest["exports"]
    for name, export in runnable.items():
        if export.get("assist"):
            yield Ask("assist", name)
        for key in export.keys() - {"allow", "assist"}:
            yield Ask(_UNKNOWN, f"exports.{name}.{key}", dumps(export[key]))
    for section, key, entity in entities.declared(manifest):
        if section in entities.CONTROLS:
            runnable[f"{section}.{key}"] = entity
        # A sensor that shows more than a count is disabled until an administrator enables it.
        if section not in ("sensors", "buttons"):
            place = [entity[it] for it in ("collection", "document", "field") if it in entity]
            yield Ask("shows", f"{section}.{key}", "/".join(place))
    for name, it in runnable.items():
        yield from (Ask("allow", name, to) for to in ("admins", *it.get("allow", DEFAULT_ALLOW)))
    for trigger in manifest["triggers"]:
        if trigger.get("trigger", trigger.get("platform")) == "webhook":
            reach = "local" if trigger.get("local_only", True) is True else "internet"
            yield Ask(
                "webhook", trigger["run"], f"signed {reach}" if "secret" in trigger else reach
            )


def beyond(asks: Iterable[Iterable[str]], known: Iterable[Iterable[str]]) -> list[Ask]:
    """Those of `asks` that `known` does not cover. Either may have been stored as JSON."""
    new, old = ([Ask(*it) for it in each] for each in (asks, known))
    more = [ask for ask in new if not _is_covered(ask, old)]
    # What is not understood may have been a restriction, as `targets` is.
    names = {it.name for it in new if it.kind == _UNKNOWN}
    gone = [it for it in old if it.kind == _UNKNOWN and it.name not in names]
    return more + [Ask(_UNKNOWN, it.name, "null") for it in gone]


def _is_covered(ask: Ask, known: list[Ask]) -> bool:
    values = [it.value for it in known if it[:2] == ask[:2]]
    match ask.kind:
        case "permissions" if not ask.value.startswith(_NAMED_IN_FULL.get(ask.name, ())):
            # A star in the new pattern can only fit a star in the old one.
            return any(matches(pattern, ask.value) for pattern in values)
        case "amount":
            return any(int(ask.value) <= int(most) for most in values)
        case "allow" if not values:
            return ask.value in DEFAULT_ALLOW
    return ask.value in values
