"""Nothing that hangs holds up a durable run for good: not the disk, and not another run."""

from custom_components.wcdcos.bridge.automations.durable import gate, journal, overdue

from .test_runs import HOUR, say


async def test_a_run_acts_while_the_disk_hangs(home, monkeypatch):
    monkeypatch.setattr(journal, "_PATIENCE", 0)
    await home.define(say(1), say(2), HOUR)
    hanging = home.hass.loop.create_future()
    with monkeypatch.context() as patch:
        patch.setattr(home.kernel.hosted, "write", lambda *_: hanging)
        await home.go()
        try:
            await home.until(lambda: len(home.said) == 2)
        finally:
            hanging.set_exception(OSError("The disk gave up."))
    assert home.said == [1, 2]


async def test_a_long_stretch_of_quick_steps_can_be_replaced(home, monkeypatch):
    monkeypatch.setattr(gate, "_MOST_SECONDS", 0)
    loop = {"repeat": {"count": "{{ trigger.event.data.n }}", "sequence": [say("turn")]}}
    await home.define(loop, say("{{ trigger.event.data.n }}"), HOUR, mode="restart")

    def trigger_again():
        if home.said:
            home.at_point = lambda: None
            home.hass.bus.async_fire("go", {"n": 1})

    home.at_point = trigger_again
    home.hass.bus.async_fire("go", {"n": 500})
    await home.until(lambda: 1 in home.said)
    assert home.said.count("turn") < 100


async def test_a_replaced_run_ends_though_its_successor_stores_nothing(home, monkeypatch):
    monkeypatch.setattr(journal, "_SUCCESSOR_SECONDS", 0)
    await home.define({"if": "{{ trigger.event.data.waits }}", "then": HOUR}, mode="restart")
    await home.go(waits=True)
    await home.go(waits=False)
    await home.until(lambda: not home.engine.journal.live)
    assert await home.states() == ["cancelled"]


async def test_an_overdue_action_that_hangs_lets_the_next_run_go_on(home, monkeypatch):
    monkeypatch.setattr(overdue, "_HEAD_START_SECONDS", 0)
    minutes = "{{ trigger.event.data.n }}"
    await home.define({"delay": {"minutes": minutes}}, say(minutes, "test.hang"), mode="parallel")
    for n in (20, 10):
        await home.go(n=n)
    await home.restart(down_for=2400)
    await home.until(lambda: len(home.said) == 2)
    assert sorted(home.said) == [10, 20]
