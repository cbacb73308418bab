"""What one app, entity or run costs does not grow with the number of the others."""

from datetime import timedelta

from homeassistant.util import dt as dt_util

from custom_components.wcdcos.bridge.entities import agenda
from custom_components.wcdcos.bridge.entities.base import DeclaredEntity
from custom_components.wcdcos.kernel import Kernel

CALENDAR = "calendar.wcdcos_scheduled_work"


def spy(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a, **k: calls.append(a) or original(*a, **k))
    return calls


async def test_a_reload_with_no_change_is_one_event_and_configures_nothing(home, monkeypatch):
    kinds, configured = [], spy(monkeypatch, Kernel, "configure")
    stop = home.entry.runtime_data.kernel.listen(lambda event: kinds.append(event.kind))
    await home.reload_apps()
    stop()
    assert (kinds.count("apps"), configured) == (1, [])


async def test_an_entity_hears_only_of_its_own_collection(home, monkeypatch):
    heard = spy(monkeypatch, DeclaredEntity, "concerns")
    await home.add("sensor", name="Chores", collection="chores")
    await home.shows("sensor.chores", "0")
    heard.clear()
    await home.act("insert_new_documents", collection="others", documents=[{"id": "a"}])
    assert not heard
    await home.act("insert_new_documents", collection="chores", documents=[{"id": "a"}])
    await home.shows("sensor.chores", "1")


async def test_the_calendar_looks_only_at_the_runs_that_go_on_first(home, monkeypatch):
    monkeypatch.setattr(agenda, "_MOST_RUNS", 2)
    await home.automate(
        {
            "id": "later",
            "alias": "Later",
            "mode": "parallel",
            "variables": {"wcdcos_durable": True},
            "triggers": {"trigger": "event", "event_type": "go"},
            "actions": {"delay": {"hours": "{{ trigger.event.data.hours }}"}},
        }
    )
    for hours in (1, 2, 3, 4):
        home.hass.bus.async_fire("go", {"hours": hours})

    async def all_wait():
        return len(await home.jobs(state="waiting")) == 4

    await home.until(all_wait)
    found = await home.act("calendar.get_events", entity_id=CALENDAR, duration={"hours": 9})
    starts = [dt_util.parse_datetime(it["start"]) for it in found[CALENDAR]["events"]]
    assert [round((it - dt_util.now()) / timedelta(hours=1)) for it in starts] == [1, 2]
