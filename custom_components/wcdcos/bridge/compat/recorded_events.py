"""The events of this start that came before wcdcOS could listen, from the recorder's tables."""

from collections.abc import Collection
from typing import Any

from homeassistant.core import Event, HomeAssistant

from . import Reliance

_MOST = 1000


def _query(hass: HomeAssistant, kinds: Collection[str], before: float) -> Any:
    from homeassistant.components.recorder.db_schema import EventData, Events, EventTypes
    from homeassistant.helpers.recorder import get_instance
    from sqlalchemy import select

    start = get_instance(hass).recorder_runs_manager.recording_start.timestamp()
    return (
        select(EventTypes.event_type, EventData.shared_data)
        .select_from(Events)
        .join(EventTypes, Events.event_type_id == EventTypes.event_type_id)
        .join(EventData, Events.data_id == EventData.data_id)
        .where(EventTypes.event_type.in_(kinds), Events.time_fired_ts.between(start, before))
        .where(Events.context_user_id_bin.is_(None), Events.context_parent_id_bin.is_(None))
        .where(Events.origin_idx == 0)
        .order_by(Events.event_id)
        .limit(_MOST)
    )


RECORDED_EVENTS = Reliance(
    "recorded events",
    lambda hass: "recorder" not in hass.config.components or _query(hass, [], 0) is not None,
    "Messages on Telegram that arrive while Home Assistant starts may get no answer.",
)


async def uncaused_events(
    hass: HomeAssistant, kinds: Collection[str], before: float
) -> list[Event[Any]]:
    """Those that an integration fired itself, with no user or other event behind them."""
    if "recorder" not in hass.config.components or not RECORDED_EVENTS.holds:
        return []
    from homeassistant.helpers.recorder import get_instance, session_scope
    from homeassistant.util.json import json_loads_object

    def read() -> list[Any]:
        with session_scope(hass=hass, read_only=True) as session:
            return list(session.execute(_query(hass, kinds, before)))

    recorder = get_instance(hass)
    await recorder.async_block_till_done()
    rows = await recorder.async_add_executor_job(read)
    return [Event(kind, json_loads_object(data)) for kind, data in rows]
