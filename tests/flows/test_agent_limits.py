"""Whatever the model says, only listed calls run, and those that need a yes run as approved."""

import json
from random import Random

import pytest

from tests.flows.model import Model, call, finish

ENTITY_LIST = {"selector": {"entity": {"multiple": True}}}
DESCRIPTIONS = {
    "light.turn_on": {"target": True},
    "lock.unlock": {"target": True, "fields": {"code": {"selector": {"text": {}}}}},
    "test.scene": {"fields": {"members": ENTITY_LIST, "states": {"selector": {"object": {}}}}},
    "test.play": {"target": True, "fields": {"media": {"selector": {"media": {}}}}},
}
AGENT = """
    instructions: Help.
    max_turns: 200
    max_tool_calls: 200
    tools:
      - {action: light.turn_on, entities: light.hall_*}
      - {action: lock.unlock, entities: [lock.front, lock.shed]}
      - {action: test.scene, entities: light.hall_*}
      - {action: test.undescribed, entities: light.hall_*}
      - {action: test.play, entities: media_player.hall}
      - action: light.turn_on
        name: emptied
        entities:
          # - light.hall_1
"""
HALL = {"entity_id": "light.hall_1"}


@pytest.fixture
def start(system, install):
    async def start(*replies):
        system.home.descriptions |= DESCRIPTIONS
        model = Model(system, *replies, finish())
        await install(agents_a=AGENT)
        return model, await system.submit("app.a", {"prompt": "Go."})

    return start


@pytest.mark.parametrize(
    "reply",
    [
        call("test.scene", members=["light.hall_1", "lock.front"]),
        call("test.scene", members=[]),
        call("test.scene", states={"lock.front": "unlocked"}),
        call("test.scene", states={"all": [{"area_id": "house"}]}),
        call("test.undescribed", **HALL, also="light.hall_2, LOCK.front"),
        call("test.undescribed", **HALL, data={"entity_id": "all"}),
        call("test.undescribed", **HALL, data={"entity_id": "light.hall_2,lock.front"}),
        call("emptied", entity_id="light.safe"),
    ],
    ids=json.dumps,
)
async def test_no_field_reaches_an_entity_that_is_not_listed(system, start, reply):
    model, job = await start(reply)
    await system.result(job)
    assert "That was refused" in model.prompts[1]
    assert system.home.calls == []


async def test_listed_entities_and_plain_text_pass_in_any_field(system, start):
    replies = [
        call("test.scene", members="light.hall_1", states={"light.hall_2": "on"}),
        call("test.undescribed", **HALL, text="Version 1.5 is out. Enjoy!", amount="1.5"),
        call("test.play", entity_id="media_player.hall", media={"id": "bell.mp3"}),
    ]
    await system.result((await start(*replies))[1])
    assert system.home.calls == [(it["tool"], it["arguments"]) for it in replies]


async def test_a_yes_holds_for_one_call_only(system, start):
    unlock = call("lock.unlock", entity_id="lock.front")
    _, job = await start(unlock | {"approved": True, "confirm": False}, unlock)
    assert system.home.calls == []
    system.home.approvals[0].answer(True)
    await system.settle()
    await system.restart()
    await system.clock.advance(days=1)
    await system.result(job)
    assert system.home.calls == [("lock.unlock", {"entity_id": "lock.front"})]


def any_reply(dice):
    entities = ["light.hall_1", "light.safe", "lock.front", "lock.shed", "lock.safe"]
    odd = ["all", "LOCK.FRONT", "light.hall_1,lock.safe", "light.hall_*", "", None, [], {}, 1]
    targets = [dice.choice(entities), dice.sample(entities, 2), dice.choice(odd)]
    arguments = {"entity_id": dice.choices(targets, [4, 1, 1])[0]}
    if dice.random() < 0.4:
        key = dice.choice(["code", "area_id", "target", "confirm", "action", "with", "expect"])
        arguments[key] = dice.choice(["1234", False, "lock.open", {"entity_id": "lock.safe"}])
    tools = ["light.turn_on", "lock.unlock", "lock.open", "Lock.Unlock", "a:tool", "emptied"]
    return {"tool": dice.choices(tools, [4, 6, 1, 1, 1, 1])[0], "arguments": arguments}


async def test_random_replies_get_nothing_unlisted_or_unapproved_through(system, start):
    dice, approved = Random(18), []
    _, job = await start(*(any_reply(dice) for _ in range(150)))
    while system.home.approvals:
        [question] = system.home.approvals
        if yes := dice.random() < 0.7:
            approved.append(("lock.unlock", json.loads(question.message.partition(" with ")[2])))
        question.answer(yes)
        await system.settle()
    await system.result(job)
    lights = [it for it in system.home.calls if it == ("light.turn_on", HALL)]
    assert [it for it in system.home.calls if it not in lights] == approved
    assert lights
    assert approved
    for _, data in approved:
        entities = data["entity_id"] if isinstance(data["entity_id"], list) else [data["entity_id"]]
        assert set(entities) <= {"lock.front", "lock.shed"}
        assert data.keys() <= {"entity_id", "code"}
