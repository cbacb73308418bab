"""Which apps, pipelines and agents are switched off, and so do not start by themselves."""

from ...user.wcdcos.values import Json
from .state import SchedulesState

WHOLE_APP = ""


def switched_off(system: SchedulesState) -> set[tuple[str, str]]:
    if "switched off" not in system.memo:
        system.memo["switched off"] = set(map(tuple, system.db.rows("SELECT * FROM switched_off")))
    off: set[tuple[str, str]] = system.memo["switched off"]
    return off


def is_off(system: SchedulesState, owner: str, start: dict[str, Json]) -> bool:
    """`start` is a trigger or schedule of `owner`. An administrator's names its app in `run`."""
    app, _, function = start["run"].rpartition(".")
    app = app or owner
    return not switched_off(system).isdisjoint([(app, WHOLE_APP), (app, function)])
