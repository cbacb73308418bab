import pytest
from homeassistant.components import conversation
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.core import Context
from homeassistant.setup import async_setup_component


@pytest.fixture
async def say(unstarted):
    hass = unstarted.hass
    assert await async_setup_component(hass, "homeassistant", {})
    assert await async_setup_component(hass, "conversation", {})
    await unstarted.start()

    async def say(text, user=None):
        context = Context(user_id=user and user.id)
        result = await conversation.async_converse(hass, text, None, context)
        return result.response.speech["plain"]["speech"]

    return say


@pytest.fixture
def home(unstarted, say):
    return unstarted


async def test_an_export_runs_by_any_of_its_names_within_the_speakers_rights(
    home, say, hass_admin_user
):
    for sentence in ("Run water.", "run garden water", "start the job water the garden"):
        assert await say(sentence) == "Started garden water."
    assert await say("run wilt") == "You are not allowed to do that."
    assert await say("run the wilt job", hass_admin_user) == "Started garden wilt."
    assert "needs details" in await say("run water bed", hass_admin_user)
    assert await say("run job mow") == "I know no job called mow."

    callers = [it["caller"] for it in await home.jobs()]
    assert callers == [f"user:{hass_admin_user.id}", "voice", "voice", "voice"]


async def test_speakers_hear_of_and_cancel_only_what_is_theirs(home, say, hass_admin_user):
    await home.act("submit_job", function="garden.soak", key="hall_light")
    await home.act("submit_job", function="garden.wilt")
    await home.until(lambda: home.jobs(state="failed"))
    assert await say("What's pending?") == "No jobs are pending."
    assert await say("what has failed") == "No jobs have failed."
    assert await say("which jobs failed", hass_admin_user) == "One job has failed: garden wilt."

    await say("run soak")
    assert await say("what is pending") == "One job is pending: garden soak."
    everything = await say("what jobs are pending", hass_admin_user)
    assert everything == "2 jobs are pending: garden soak, hall light."

    assert "no pending job" in await say("cancel the hall light job")
    assert await say("cancel soak") == "Cancelled garden soak."
    assert await say("cancel the hall light job", hass_admin_user) == "Cancelled hall light."

    async def both_cancelled():
        return len(await home.jobs(state="cancelled")) == 2

    await home.until(both_cancelled)


async def test_two_exports_of_one_name_are_asked_about(home, say):
    manifest = "api: 1\nname: pool\nexports: {water: {allow: [voice]}}\n"
    home.write_app(name="pool", manifest=manifest)
    await home.reload_apps()
    assert await say("run water") == "Which one do you mean, garden water or pool water?"
    assert await say("run pool water") == "Started pool water."


async def test_home_assistants_sentences_and_the_users_own_come_first(home, say):
    hass = home.hass
    script = {"water": {"sequence": {"action": "test.note", "data": {"by": "script"}}}}
    assert await async_setup_component(hass, "script", {"script": script})
    async_expose_entity(hass, "conversation", "script.water", True)
    await home.automate(
        {
            "triggers": {"trigger": "conversation", "command": "run soak"},
            "actions": {"set_conversation_response": "Mine"},
        }
    )

    assert await say("run soak") == "Mine"
    await say("run water")
    await home.until(lambda: home.noted)
    assert await home.jobs() == []

    agent = conversation.async_get_agent(hass)
    for text in ("start the vacuum", "cancel the timer", "cancel all timers", "stop", "cancel"):
        heard = conversation.ConversationInput(text, Context(), None, None, None, "en", "agent")
        assert await agent.async_recognize_sentence_trigger(heard) is None


async def later(home, label, **more):
    note = {"action": "test.note", "data": {"by": label}}
    return await home.act("submit_sequence", sequence=[note], delay=3600, label=label, **more)


async def test_cancelling_a_command_does_not_carry_it_out(home, say, hass_admin_user):
    hass = home.hass
    garage = {"input_boolean": {"garage": {"name": "Garage light", "initial": True}}}
    assert await async_setup_component(hass, "input_boolean", garage)
    async_expose_entity(hass, "conversation", "input_boolean.garage", True)
    off = {"action": "input_boolean.turn_off", "entity_id": "input_boolean.garage"}
    await home.act("submit_sequence", sequence=[off], delay=3600)

    sentence = "Cancel turn off the garage light"
    assert await say(sentence, hass_admin_user) == "Cancelled Turn Garage light off."
    assert "no pending job" in await say(sentence, hass_admin_user)
    assert hass.states.get("input_boolean.garage").state == "on"
    assert len(await home.jobs(state="cancelled")) == 1


async def test_a_job_is_cancelled_by_the_name_that_assist_gave(home, say, hass_admin_user):
    await later(home, "Mum's tea (17:00)")
    assert await say("what is pending", hass_admin_user) == "One job is pending: Mum's tea 17 00."
    assert await say("Cancel Mum's tea 17 00.", hass_admin_user) == "Cancelled Mum's tea 17 00."


async def test_assist_asks_when_several_jobs_fit(home, say, hass_admin_user):
    jobs = [await later(home, it) for it in ("Porch light", "Porch heater", "Porch light")]

    asked = await say("cancel the porch job", hass_admin_user)
    assert asked == "Which one do you mean, Porch heater or Porch light?"
    assert "Cancelled" not in await say("the porch heater")
    assert "the first, the last or all" in await say("the porch light", hass_admin_user)
    assert await home.jobs(state="cancelled") == []
    assert await say("the last one", hass_admin_user) == "Cancelled Porch light."
    assert [it["job_id"] for it in await home.jobs(state="cancelled")] == [jobs[2]["job_id"]]
    assert "Cancelled" not in await say("all of them", hass_admin_user)


async def test_a_durable_run_is_cancelled_by_its_automations_name(home, say, hass_admin_user):
    await home.automate(
        {
            "alias": "Porch light",
            "variables": {"wcdcos_durable": True},
            "triggers": {"trigger": "event", "event_type": "dusk"},
            "actions": [{"delay": 3600}, {"action": "test.note"}],
        }
    )
    home.hass.bus.async_fire("dusk")
    await home.until(lambda: home.jobs(state="waiting"))
    assert await say("what's pending", hass_admin_user) == "One job is pending: Porch light."
    assert await say("cancel the porch light", hass_admin_user) == "Cancelled Porch light."
    await home.until(lambda: home.jobs(state="cancelled"))
