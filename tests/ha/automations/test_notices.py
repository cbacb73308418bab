import pytest
from homeassistant.components import persistent_notification
from homeassistant.exceptions import HomeAssistantError


def notices(home):
    return list(persistent_notification._async_get_or_create_notifications(home.hass).values())


async def titled(home, title):
    await home.until(lambda: [it["title"] for it in notices(home)] == [title])
    return notices(home)[0]["message"]


async def test_many_failures_make_one_notice_that_lasts_until_it_is_dismissed(home):
    await home.syscall("jobs.submit", calls=[["garden.wilt", {}]] * 200)
    message = await titled(home, "200 wcdcOS jobs have failed")
    assert "200 × `garden.wilt` with `fatal`" in message
    assert "under the mat" not in message

    # A restart forgets notifications without dismissing them.
    persistent_notification._async_get_or_create_notifications(home.hass).clear()
    await home.reload_entry()
    await titled(home, "200 wcdcOS jobs have failed")

    persistent_notification.async_dismiss_all(home.hass)
    await home.reload_entry()
    assert notices(home) == []
    await home.act("submit_job", function="garden.wilt")
    await titled(home, "A wcdcOS job has failed")


async def test_a_failure_that_somebody_waited_for_is_not_reported(home):
    await home.syscall("jobs.submit", calls=[["garden.cope", {}]])
    with pytest.raises(HomeAssistantError, match="under the mat"):
        await home.act("run_garden_wilt")
    await home.until(lambda: home.jobs(function="garden.cope", state="succeeded"))

    await home.act("submit_job", function="garden.water", at="2020-01-01 00:00", expires_after=1)

    assert "garden.wilt" not in await titled(home, "A wcdcOS job has failed")


async def test_a_retry_that_works_withdraws_the_notices(home):
    late = {"at": "2020-01-01 00:00", "expires_after": 1}
    job = await home.act("submit_job", function="garden.water", **late)
    await titled(home, "A wcdcOS job has failed")
    await home.act("retry_job", **job)
    await home.until(lambda: not notices(home))


async def test_the_notice_goes_with_the_integration(home):
    await home.act("submit_job", function="garden.wilt")
    await home.until(lambda: notices(home))
    await home.hass.config_entries.async_remove(home.entry.entry_id)
    assert not notices(home)
