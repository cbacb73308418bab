"""What agents have noted about a caller, for that caller to read, change and delete."""

from homeassistant.core import HomeAssistant, SupportsResponse
from homeassistant.util import dt as dt_util
from probatio import Optional, Required

from ...kernel import SYSTEM
from ...user.wcdcos.errors import NotFound
from ...user.wcdcos.flows.agents.memory import COLLECTION, NOTE, note_id, require_room
from ...user.wcdcos.schema import conform
from ...user.wcdcos.values import Json
from .calls import ActionCall, register_action
from .fields import text


async def async_setup(hass: HomeAssistant) -> None:
    one = {Required("agent"): text, Required("topic"): text}
    register_action(hass, "get_notes", _get, {Optional("agent"): text}, SupportsResponse.ONLY)
    register_action(hass, "set_note", _set, one | {Required("note"): text})
    register_action(hass, "delete_note", _delete, one, SupportsResponse.OPTIONAL)


async def _in_notes(action: ActionCall, app: str, syscall: str, **arguments: Json) -> Json:
    """As the system, since no grant leads to just one owner's documents."""
    place = {"scope": f"app:{app}", "collection": COLLECTION}
    return await action.kernel.call(
        SYSTEM, f"documents.{syscall}", context=action.call.context.id, **place, **arguments
    )


def _keepers(action: ActionCall) -> list[str]:
    """The agents that keep notes or once did: their notes outlast the setting."""
    agents = [
        f"{app.name}.{name}"
        for app in action.kernel.apps.values()
        for name, function in app.functions.items()
        if function["kind"] == "agent"
    ]
    if (wanted := action.data.get("agent")) and wanted not in agents:
        raise NotFound(f'There is no agent "{wanted}". Name it like house.butler.')
    return [wanted] if wanted else agents


async def _get(action: ActionCall) -> Json:
    notes = []
    for agent in _keepers(action):
        app, _, name = agent.partition(".")
        where = {"agent": name, "owner": action.who.name}
        found = await _in_notes(action, app, "find", where=where, order_by="topic", limit=1000)
        notes += [
            {"agent": agent} | {field: it.get(field) for field in ("topic", "note", "at")}
            for it in found["documents"]
        ]
    return {"notes": notes}


async def _set(action: ActionCall) -> Json:
    [agent] = _keepers(action)
    app, _, name = agent.partition(".")
    # Only those who may run it may tell it something.
    await action.syscall("functions.describe", function=agent)
    if not action.kernel.apps[app].functions[name].get("memory"):
        raise NotFound(f'The agent "{agent}" keeps no notes. Its file needs "memory: true".')
    note = conform(NOTE, {field: action.data[field] for field in ("topic", "note")})
    own, id = (
        {"agent": name, "owner": action.who.name},
        note_id(name, action.who.name, note["topic"]),
    )
    if not (await _in_notes(action, app, "get", id=id))["document"]:
        require_room(await _in_notes(action, app, "count", where=own))
    await _in_notes(action, app, "put", id=id, data=note | own | {"at": dt_util.now().isoformat()})


async def _delete(action: ActionCall) -> Json:
    [agent] = _keepers(action)
    app, _, name = agent.partition(".")
    id = note_id(name, action.who.name, action.data["topic"])
    return {"deleted": bool((await _in_notes(action, app, "delete", id=id))["document"])}
