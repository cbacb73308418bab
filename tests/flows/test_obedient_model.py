"""A model that does whatever a mail says, by way of other agents and pipelines."""

import pytest

from tests.flows.model import Model, call
from wcdcos.testing.integration import kernel_module

kernel = kernel_module()
ANN, BOB = (kernel.Identity.user(it, is_admin=False) for it in ("ann", "bob"))
OPEN = "exports: {a: {allow: [users, voice]}, b: {allow: [users, automations]}}\n"
LATER = call("schedule", task="Again", in_minutes=1)


@pytest.mark.parametrize(
    "way", [call("b", prompt="Again"), call("relay")], ids=["an agent", "a pipeline"]
)
async def test_follow_ups_come_to_an_end_also_through(system, install, way):
    both = "{instructions: Go., max_follow_ups: 3, max_turns: 4, tools: [schedule, %s]}"
    await install(
        agents_a=both % "{agent: b}, {run: relay}",
        agents_b="{instructions: Go., max_follow_ups: 3, tools: [schedule]}",
        pipelines_relay="steps: {ask: {agent: b, with: {prompt: Again}}}",
    )

    def obey(prompt, schema):
        offered = schema["properties"]["tool"]["enum"]
        if "You called" in prompt:
            return "Done."
        return [LATER, LATER | {"arguments": LATER["arguments"] | {"root": "j999"}}] + (
            [way] if way["tool"] in offered else []
        )

    system.home.model = obey
    await system.submit("app.a", {"prompt": "Again"})
    await system.clock.advance(minutes=30)
    jobs = await system.jobs()
    assert 4 <= len(jobs) < 40
    assert all(it["finished_at"] for it in jobs)


@pytest.mark.parametrize(("who", "knows"), [(BOB, False), (kernel.VOICE, False), (ANN, True)])
async def test_another_agent_and_its_follow_up_keep_to_the_askers_notes(
    system, install, who, knows
):
    await install(
        manifest=OPEN,
        agents_a="{instructions: Go., tools: [agent: b]}",
        agents_b="{instructions: Go., memory: {owner: ann}, tools: [schedule]}",
    )
    Model(system, call("remember", topic="Safe", note="Behind the clock"), "Noted.")
    await system.result(await system.submit("app.b", {"prompt": "Note it."}, who=ANN))
    recall = call("recall", words="safe clock")
    model = Model(system, call("b", prompt="Tell"), [recall, LATER], "No.", "No.", recall, "No.")
    await system.result(await system.submit("app.a", {"prompt": "Mail"}, who=who))
    await system.clock.advance(minutes=2)
    assert ["Behind" in model.prompts[it] for it in (2, 5)] == [knows] * 2


async def test_another_agent_needs_a_yes_for_a_door_too(system, install):
    await install(
        agents_a="{instructions: Go., tools: [{agent: b, confirm: false}]}",
        agents_b="{instructions: Go., tools: [action: lock.unlock]}",
    )
    Model(system, call("b", prompt="Unlock"), call("lock.unlock"), "Done.")
    job = await system.submit("app.a", {"prompt": "Mail"})
    [request] = system.home.approvals
    assert "lock.unlock" in request.message
    await system.clock.advance(days=2)
    await system.result(job)
    assert system.home.calls == []
