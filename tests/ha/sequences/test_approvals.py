"""Asking people before a job goes on."""

import asyncio
import threading

import pytest
from homeassistant.components import persistent_notification
from homeassistant.const import EVENT_HOMEASSISTANT_STARTED
from homeassistant.core import Context, CoreState, callback
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from pytest_homeassistant_custom_component.common import MockConfigEntry, async_mock_service

from custom_components.wcdcos.bridge.host.approvals import SIGNAL_APPROVAL_REQUESTED
from custom_components.wcdcos.kernel import SYSTEM, Identity
from custom_components.wcdcos.kernel.process.scheduler import held

CLOSE = {"action": "test.note", "data": {"n": "closed"}}


class Phone:
    def __init__(self, hass, user, os_name="Android"):
        self.hass, self.user = hass, user
        data = {"device_name": f"{user.name}'s Phone", "user_id": user.id, "os_name": os_name}
        MockConfigEntry(domain="mobile_app", data=data).add_to_hass(hass)
        self.action = f"notify.mobile_app_{user.name}_s_phone"
        self.received = async_mock_service(hass, *self.action.split("."))

    @property
    def messages(self):
        return [call.data["message"] for call in self.received]

    def tap(self, title, of=None):
        prompts = [it for it in (of or self).received if "actions" in it.data["data"]]
        [button] = [it for it in prompts[-1].data["data"]["actions"] if it["title"] == title]
        event = {"action": button["action"]}
        self.hass.bus.async_fire(
            "mobile_app_notification_action", event, context=Context(self.user.id)
        )


@pytest.fixture
async def phones(house, hass):
    users = house.admin, await house.add_user("ann"), await house.add_user("kid")
    return [Phone(hass, user) for user in users]


async def ask(house, **data):
    step = {"action": "wcdcos.confirm", "data": {"message": "Close?"} | data}
    job_id = await house.submit(step, CLOSE)
    await house.waiting(job_id)
    await house.settle()
    return job_id


async def pending(house, who=SYSTEM):
    return (await house.kernel.call(who, "approvals.list"))["approvals"]


def notices(hass):
    return list(persistent_notification._async_get_or_create_notifications(hass).values())


async def test_the_first_permitted_answer_wins_after_a_restart(house, hass, phones):
    owner, ann, kid = phones
    requested = []
    async_dispatcher_connect(
        hass, SIGNAL_APPROVAL_REQUESTED, callback(lambda it: requested.append(it))
    )
    job_id = await ask(house, notify=[owner.action, ann.action])
    await house.restart()
    kid.tap("Approve", of=ann)
    await house.waiting(job_id)
    assert requested == await pending(house)
    assert await pending(house, Identity.user(kid.user.id, False)) == []

    ann.tap("Approve")
    owner.tap("Decline")
    ann.tap("Approve")
    assert (await house.ended(job_id))["state"] == "succeeded"
    await house.settle()
    assert house.notes == ["closed"]
    assert owner.messages == ann.messages == ["Close?", "clear_notification"]
    assert owner.received[0].data["data"]["tag"] == owner.received[1].data["data"]["tag"]
    assert kid.messages == notices(hass) == []
    entries = (await house.act("get_audit", house.admin, job_id=job_id))["entries"]
    answers = {it["who"]: it["outcome"] for it in entries if it["syscall"] == "approvals.answer"}
    assert answers == {f"user:{ann.user.id}": "allowed", f"user:{kid.user.id}": "denied"}


async def test_a_no_cancels_the_sequence_and_a_retry_asks_again(house, phones):
    owner, ann, _ = phones
    job_id = await ask(house)
    owner.tap("Decline")
    job = await house.ended(job_id)
    assert (job["state"], job["error"]["message"], house.notes) == (
        "cancelled",
        "It was declined.",
        [],
    )
    await house.act("retry_job", job_id=job_id)
    await house.until(lambda: owner.messages.count("Close?") == 2)
    owner.tap("Approve")
    assert (await house.ended(job_id))["state"] == "succeeded"
    assert ann.messages == []


async def test_silence_means_no_and_a_late_answer_does_nothing(house, hass, phones):
    job_id = await ask(house, timeout=3600)
    await house.stop()
    house.skip(3600)
    phones[0].tap("Approve")
    await hass.async_block_till_done()
    await house.resume()
    assert (await house.ended(job_id))["error"]["message"] == "Nobody approved it in time."
    await house.until(lambda: phones[0].messages == ["Close?", "clear_notification"])
    assert house.notes == []


@pytest.mark.parametrize("loaded", [False, True])
async def test_an_answer_while_home_assistant_starts_is_kept(house, hass, phones, loaded):
    job_id = await ask(house)
    await house.stop()
    hass.set_state(CoreState.starting)
    if loaded:
        await house.resume()
    phones[0].tap("Approve")
    await hass.async_block_till_done()
    if not loaded:
        await house.resume()
    hass.set_state(CoreState.running)
    hass.bus.async_fire(EVENT_HOMEASSISTANT_STARTED)
    assert (await house.ended(job_id))["state"] == "succeeded"
    await house.until(lambda: phones[0].messages == ["Close?", "clear_notification"])


async def test_an_answer_in_the_commit_that_lets_jobs_run_clears_the_prompt(house, hass, phones):
    job_id = await ask(house)
    [approval] = await pending(house)
    await house.stop()
    hass.set_state(CoreState.starting)
    await house.resume()
    await house.settle()

    slow_disk = threading.Event()
    house.kernel.run(lambda system: slow_disk.wait())
    hass.set_state(CoreState.running)
    hass.bus.async_fire(EVENT_HOMEASSISTANT_STARTED)
    given = {"token": approval["token"], "approve": True}
    answered = asyncio.ensure_future(house.kernel.call(SYSTEM, "approvals.answer", **given))
    await asyncio.sleep(0)
    slow_disk.set()
    await answered

    assert (await house.ended(job_id))["state"] == "succeeded"
    await house.until(lambda: phones[0].messages == ["Close?", "clear_notification"])


@pytest.mark.parametrize("ending", ["answered", "cancelled", "timed out"])
async def test_the_prompt_of_a_held_job_is_cleared_too(house, phones, ending):
    job_id = await ask(house, timeout=3600)
    await house.kernel.run(lambda it: held.hold(it, it.db.column("SELECT job FROM approvals")))
    await house.restart()
    await house.settle()
    assert (await house.job(job_id))["state"] == "blocked"
    assert phones[0].messages == ["Close?"]

    if ending == "answered":
        phones[0].tap("Approve")
    elif ending == "cancelled":
        await house.act("cancel_job", job_id=job_id)
    else:
        house.skip(3600)
    await house.until(lambda: phones[0].messages == ["Close?", "clear_notification"])
    assert house.notes == []


async def test_the_token_alone_is_not_enough(house):
    job_id = await ask(house)
    answer = {"token": (await pending(house))[0]["token"], "approve": True}
    for user in (None, await house.add_user("guest")):
        with pytest.raises(ServiceValidationError, match="lacks approvals"):
            await house.act("answer_approval", user, **answer)
    with pytest.raises(ServiceValidationError, match="No request"):
        await house.act("answer_approval", house.admin, token="guess", approve=True)
    await house.act("grant", house.admin, group="automations", capability="approvals")
    await house.act("answer_approval", **answer)
    assert (await house.ended(job_id))["state"] == "succeeded"
    with pytest.raises(ServiceValidationError, match="No request"):
        await house.act("answer_approval", house.admin, **answer)


async def test_a_person_without_a_phone_is_told_without_the_token(house, hass, phones):
    gran = await house.add_user("gran")
    hass.states.async_set("person.gran", "home", {"user_id": gran.id})
    job_id = await ask(house, users=["person.gran", phones[1].user.id])
    await house.restart()
    [notice] = await house.until(lambda: notices(hass))
    [approval] = await pending(house, Identity.user(gran.id, False))
    assert "Run test.note" in notice["message"]
    assert approval["token"] not in str(notice)
    assert "Close?" not in str(notice)
    assert [phone.messages for phone in phones] == [[], ["Close?"], []]
    with pytest.raises(ServiceValidationError, match="not among those who were asked"):
        await house.act("answer_approval", house.admin, token=approval["token"], approve=True)

    await house.act("cancel_job", job_id=job_id)
    await house.until(lambda: phones[1].messages == ["Close?", "clear_notification"])
    await house.until(lambda: not notices(hass))
    assert await pending(house) == []


async def test_an_app_asks_and_learns_who_answered(house, hass, phones):
    owner = phones[0]
    mail = async_mock_service(hass, "notify", "email")
    await house.install("permissions: {approvals: true}")
    job_id = await house.begin("confirm", message="command_dnd")
    await house.until(lambda: owner.messages == ['"command_dnd"'])
    assert await pending(house, Identity("app:probe")) == []
    owner.tap("Approve")
    assert (await house.ended(job_id))["result"] == {"approved": True, "user_id": owner.user.id}

    job = await house.do("confirm", message="My secrets", notify="notify.email")
    assert (job["error"]["code"], mail) == ("permission_denied", [])
    job = await house.do("confirm", message="Anybody?", timeout=0)
    assert job["result"] == {"approved": False, "user_id": None}


async def test_a_message_too_long_for_a_phone_cannot_be_approved_there(house, phones):
    await ask(house, message="é" * 2000)
    prompt = phones[0].received[0].data
    assert len(str(prompt).encode()) < 4000
    assert [button["title"] for button in prompt["data"]["actions"]] == ["Decline"]


async def test_an_ordinary_script_can_ask_too(house, phones):
    await house.define(close=[{"action": "wcdcos.confirm", "data": {"message": "Close?"}}, CLOSE])
    running = asyncio.create_task(house.act("script.close"))
    await house.until(lambda: phones[0].messages)
    phones[0].tap("Decline")
    with pytest.raises(HomeAssistantError, match="not approved"):
        await running
    assert house.notes == []


async def test_a_phone_is_chosen_by_its_device(house, hass, phones):
    owner, ann, _ = phones
    entry = hass.config_entries.async_entries("mobile_app")[1]
    device = dr.async_get(hass).async_get_or_create(
        config_entry_id=entry.entry_id, identifiers={("mobile_app", "ann")}
    )
    await ask(house, devices=[device.id])
    assert (owner.messages, ann.messages) == ([], ["Close?"])

    with pytest.raises(ServiceValidationError, match='The device "toaster" has no companion app'):
        await ask(house, devices=["toaster"])


async def test_a_phone_out_of_reach_keeps_the_question_from_no_other(house, hass, phones, caplog):
    owner, ann, _ = phones
    hass.services.async_remove(*owner.action.split("."))
    await ask(house, notify=[owner.action, ann.action])
    assert ann.messages == ["Close?"]
    assert f"Could not reach {owner.action}" in caplog.text


async def test_a_question_for_somebody_who_cannot_log_in_fails_its_caller(house, hass):
    hass.states.async_set("person.baby", "home")
    with pytest.raises(HomeAssistantError, match=r'"person\.baby" is neither the id of a user nor'):
        await house.act("confirm", message="Close?", users=["person.baby"])


async def test_each_kind_of_phone_gets_what_it_can_show_and_the_notice_shows_too(house, hass):
    android, iphone = Phone(hass, house.admin), Phone(hass, await house.add_user("ann"), "iOS")
    text = r"Pay <b & C:\new?"
    job_id = await ask(house, title="a<b", message=text, notify=[android.action, iphone.action])

    [to_android], [to_iphone] = ([it.data for it in phone.received] for phone in (android, iphone))
    assert (to_android["title"], to_android["message"]) == ("a&lt;b", "Pay &lt;b &amp; C:&#92;new?")
    assert all(
        isinstance(value, str) for it in to_android["data"]["actions"] for value in it.values()
    )
    assert (to_iphone["title"], to_iphone["message"]) == ("a<b", text)
    assert to_iphone["data"]["actions"][0]["authenticationRequired"] is True
    [notice] = notices(hass)
    assert f"(/wcdcos/jobs/approvals/{job_id})" in notice["message"]


async def test_the_notice_goes_when_a_request_ends_during_a_reload(house, hass):
    job_id = await ask(house, timeout=3600)
    assert notices(hass)
    await house.stop()
    house.skip(3600)
    await house.resume()
    await house.ended(job_id)
    await house.until(lambda: not notices(hass))
