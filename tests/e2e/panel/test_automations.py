"""The first screen, a run's steps and the schedules' page, in a real browser."""

import pytest
from playwright.sync_api import expect

from wcdcos_tools.harness import CommandFailed, wait_until

LAMP = {"entity_id": "input_boolean.lamp"}
STEPS = [
    {"action": "input_boolean.turn_on", "target": LAMP},
    {"delay": {"minutes": 30}},
    {"action": "input_boolean.turn_off", "target": LAMP},
]
NAME = "Porch <b>light</b>"


@pytest.fixture(scope="module", autouse=True)
def porch(ha):
    ha.rest("POST", "/api/config/script/config/porch", {"alias": NAME, "sequence": STEPS})
    wait_until(lambda: ha.command("wcdcos/automations")["items"])


def test_a_script_is_made_durable_and_its_run_can_be_read(ha, visit):
    page = visit("/wcdcos", width=390)
    expect(page.locator(".item", has_text=NAME)).to_contain_text("waits 30 minutes")
    page.get_by_role("button", name="Make it durable").click()
    expect(page.get_by_role("switch", name=f"Durable: {NAME}")).to_be_checked()

    ha.call("script.turn_on", {"entity_id": "script.porch"})
    page.get_by_role("navigation", name="wcdcOS").get_by_role("link", name="Jobs").click()
    page.get_by_role("searchbox").fill("lamp")
    expect(page.locator(".item", has_text=NAME)).to_contain_text("Turns lamp off at")
    page.get_by_role("link", name=NAME).click()
    steps = page.locator("wcdcos-job-details li")
    expect(steps).to_have_text(
        ["Turns lamp on Done", "Waits 30 minutes Now", "Turns lamp off Next"]
    )
    link = page.locator("wcdcos-job-details").get_by_role("link", name=NAME)
    expect(link).to_have_attribute("href", "/config/script/edit/porch")
    ha.call("script.turn_off", {"entity_id": "script.porch"})


def test_only_administrators_see_and_switch_automations(ha):
    with pytest.raises(CommandFailed, match="unauthorized"):
        ha.add_user("bo").command(
            "wcdcos/automations/set", entity_ids=["script.porch"], durable=True
        )


def test_a_schedule_is_added_changed_paused_and_deleted(ha, visit):
    page = visit("/wcdcos/jobs/schedules")
    page.get_by_role("button", name="Add a schedule").click()
    page.get_by_role("textbox", name="Name").fill("Dawn")
    page.locator("select[name=what]").select_option(label=f"Script: {NAME}")
    page.locator("input[type=time]").fill("06:30")
    page.get_by_label("Sun", exact=True).uncheck()
    page.get_by_role("button", name="Save").click()
    tile = page.locator("wcdcos-schedules .card", has_text="Dawn")
    expect(tile).to_contain_text("Mon, Tue, Wed, Thu, Fri, Sat at 06:30")

    tile.get_by_role("switch").click()
    expect(tile).to_contain_text("Paused")
    tile.get_by_role("button", name="Change Dawn").click()
    expect(page.locator("input[type=time]")).to_have_value("06:30")
    page.locator("select[name=kind]").select_option("cron")
    page.locator("input[name=cron]").fill("0 25 * * *")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("bad hour")
    page.locator("select[name=kind]").select_option("sun")
    page.get_by_label("Minutes", exact=True).fill("20")
    page.get_by_label("Before or after").select_option("before")
    page.get_by_role("button", name="Save").click()
    expect(tile).to_contain_text("20 min before sunset")
    expect(tile).to_contain_text("Paused")

    tile.get_by_role("button", name="Delete Dawn").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(tile).to_have_count(0)


def test_the_panel_fits_beside_the_sidebar_on_a_tablet(visit):
    tabs = visit("/wcdcos", width=880).get_by_role("navigation", name="wcdcOS")
    expect(tabs).to_be_in_viewport(ratio=1)
