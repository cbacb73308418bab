"""Template functions of states, areas, floors, labels and devices, within the app's grants."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Any

from ....values import Json
from ...definitions.vocabulary import LOOKUPS
from .facts import MissingFact, fact, known
from .values import Table, named

if TYPE_CHECKING:
    from ....context import Context

_LOOKUPS_AT_A_TIME = 1000


class StateObject:
    """What `states.sensor.power` gives."""

    def __init__(self, found: dict[str, Json]) -> None:
        self.entity_id: str = found["entity_id"]
        self.domain, _, self.object_id = self.entity_id.partition(".")
        self.state: str = found["state"]
        self.attributes: dict[str, Json] = found["attributes"]
        self.name = self.attributes.get("friendly_name") or self.object_id.replace("_", " ")
        self.last_changed = datetime.fromisoformat(found["last_changed"])
        self.last_updated = datetime.fromisoformat(
            found.get("last_updated") or found["last_changed"]
        )
        self._rounded: str = found.get("rounded") or self.state
        self._members: list[str] | None = found.get("members")
        self.state_with_unit = self._shown(rounded=True, with_unit=True)

    def _shown(self, rounded: bool, with_unit: bool) -> str:
        text = self._rounded if rounded else self.state
        unit = with_unit and self.attributes.get("unit_of_measurement")
        return f"{text} {unit}" if unit else text

    def as_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __repr__(self) -> str:
        return f"<state {self.entity_id}={self.state}>"


def _entity_id(written: str) -> str:
    if "." not in written or "*" in written:
        raise ValueError(f"{written!r} is not an entity id")
    return written.lower()


def _state(entity_id: str) -> Any:
    """The state and the attributes, from the cheapest call."""
    entity_id = _entity_id(entity_id)
    if ("object", entity_id) in known.get():
        return known.get()["object", entity_id]
    return fact(("state", entity_id), lambda ctx: ctx.state(entity_id))


def _objects(entity_ids: Iterable[str]) -> list[StateObject | None]:
    wanted, facts = [_entity_id(it) for it in entity_ids], known.get()
    if not (missing := [it for it in wanted if ("object", it) not in facts]):
        return [facts["object", it] for it in wanted]

    async def fetch(ctx: Context) -> dict[Hashable, Any]:
        found = {it["entity_id"]: it for it in await ctx.syscall("ha.states", patterns=missing)}
        return {("object", it): StateObject(found[it]) if it in found else None for it in missing}

    raise MissingFact(fetch)


def _matching(pattern: str) -> list[StateObject]:
    facts = known.get()
    if ("pattern", pattern) in facts:
        return [facts["object", it] for it in facts["pattern", pattern] if facts["object", it]]

    async def fetch(ctx: Context) -> dict[Hashable, Any]:
        found = await ctx.syscall("ha.states", patterns=[pattern])
        objects: dict[Hashable, Any] = {
            ("object", it["entity_id"]): StateObject(it) for it in found
        }
        return objects | {("pattern", pattern): [it["entity_id"] for it in found]}

    raise MissingFact(fetch)


class States:
    """`states`, and with a domain, `states.sensor`. The environment turns a dot into `[]`."""

    def __init__(self, domain: str = "") -> None:
        self._domain = domain

    def __call__(self, entity_id: str, rounded: bool | None = None, with_unit: bool = False) -> str:
        if rounded or with_unit:
            [found] = _objects([entity_id])
            return found._shown(rounded is not False, with_unit) if found else "unknown"
        state = _state(entity_id)
        return "unknown" if state is None else str(state.state)

    def __getitem__(self, name: str) -> States | StateObject | None:
        if self._domain or "." in name:
            return _objects([f"{self._domain}.{name}".lstrip(".")])[0]
        return States(name)

    def __iter__(self) -> Iterator[StateObject]:
        return iter(_matching(f"{self._domain}.*".lstrip(".")))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def is_state(entity_id: str, state: str | list[str]) -> bool:
    found = _state(entity_id)
    return found is not None and found.state in (state if isinstance(state, list) else [state])


def state_attr(entity_id: str, name: str) -> Any:
    found = _state(entity_id)
    return None if found is None else found.attributes.get(name)


def is_state_attr(entity_id: str, name: str, value: Any) -> bool:
    found = _state(entity_id)
    return found is not None and name in found.attributes and found.attributes[name] == value


def has_value(entity_id: str) -> bool:
    return States()(entity_id) not in ("unknown", "unavailable")


def expand(*given: Any) -> list[StateObject]:
    """Groups give way to their members. The last comes first, as in Home Assistant."""
    found: dict[str, StateObject] = {}
    pending = list(given)
    while pending:
        match pending.pop():
            case str() as entity_id if "." in entity_id:
                pending += _objects([entity_id])
            case StateObject() as state if state.entity_id not in found:
                found[state.entity_id] = state
                pending += _objects(state._members or ())
            case Iterable() as several if not isinstance(several, str):
                items = list(several)
                # One call for them all.
                _objects(it for it in items if isinstance(it, str) and "." in it)
                pending += items
    return [state for state in found.values() if state._members is None]


def _lookup(function: str) -> Callable[..., Any]:
    def lookup(*given: Any) -> Any:
        arguments, facts = tuple(it if it is None else str(it) for it in given), known.get()
        if (function, arguments) in facts:
            return facts[function, arguments]
        wanted = [arguments]
        # Whoever asks this of one entity of a list will ask it of the others.
        if arguments and ("object", arguments[0]) in facts and function != "distance":
            entities = [key[1] for key in facts if isinstance(key, tuple) and key[0] == "object"]
            others = ((it, *arguments[1:]) for it in entities)
            wanted += [it for it in others if (function, it) not in facts][:_LOOKUPS_AT_A_TIME]

        async def fetch(ctx: Context) -> dict[Hashable, Any]:
            calls = [list(it) for it in wanted]
            answers = await ctx.syscall("ha.lookup", function, function=function, calls=calls)
            return {(function, it): answer for it, answer in zip(wanted, answers, strict=True)}

        raise MissingFact(fetch)

    return lookup


def is_device_attr(device_or_entity_id: str, attr_name: str, attr_value: Any) -> bool:
    return bool(_lookup("device_attr")(device_or_entity_id, attr_name) == attr_value)


def distance(*places: Any) -> Any:
    """Each is an entity, its id, or a latitude and then a longitude."""
    return _lookup("distance")(
        *(it.entity_id if isinstance(it, StateObject) else it for it in places)
    )


FUNCTIONS: Table = {
    **named(is_state, state_attr, is_state_attr, has_value, expand, is_device_attr),
    **{name: _lookup(name) for name in LOOKUPS},
    "distance": distance,
    "states": States(),
}
FILTERS = FUNCTIONS
TESTS = named(is_state, is_state_attr, has_value, is_device_attr)
TESTS["is_hidden_entity"] = FUNCTIONS["is_hidden_entity"]
