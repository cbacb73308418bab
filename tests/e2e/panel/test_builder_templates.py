"""Each template, filled in with the mouse and run by real workers."""

import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import requests
from playwright.sync_api import expect

from wcdcos_tools.harness import wait_until

from .building import allow_and_save, button, field, file_of, labelled, node, pick, runs_of, saved

pytestmark = pytest.mark.usefixtures("tidy_apps")


def begin(visit, template):
    page = visit("/wcdcos/builder")
    button(page, template).click()
    return page


def finish(page):
    button(page, "Create").click()
    expect(node(page, "_start")).to_be_visible()
    allow_and_save(page)


def set_seconds(page, label, seconds):
    inputs = labelled(page, label).get_by_role("spinbutton")
    for place, amount in enumerate((0, 0, seconds)):
        inputs.nth(place).fill(str(amount))
        inputs.nth(place).blur()


def notices(ha, text):
    found = ha.command("persistent_notification/get")
    return [it["message"] for it in found if text in it["message"]]


def test_the_washer_reminds_until_its_door_opens(ha, visit):
    ha.set_state("sensor.washer", "900", friendly_name="Washer power")
    ha.set_state("binary_sensor.porthole", "off", friendly_name="Porthole")
    page = begin(visit, "Washer reminder")
    button(page, "Create").click()
    expect(page.get_by_role("dialog")).to_contain_text('Fill in "Power sensor"')
    pick(page, labelled(page, "Power sensor"), "Washer power")
    pick(page, labelled(page, "Door"), "Porthole")
    set_seconds(page, "Low for", 1)
    set_seconds(page, "Remind every", 1)
    finish(page)

    ha.set_state("sensor.washer", "2", friendly_name="Washer power")
    # Nobody chose this run: it shows by itself.
    expect(node(page, "door_open")).to_contain_text("Answer no")
    wait_until(lambda: len(notices(ha, "The washing is done.")) >= 2)
    ha.set_state("binary_sensor.porthole", "on", friendly_name="Porthole")
    expect(page.locator(".node.succeeded")).to_have_count(3)

    node(page, "remind").click()
    expect(page.locator("ha-automation-condition-row")).to_contain_text("Porthole")


def test_the_dishwasher_starts_in_the_cheapest_hours(ha, visit):
    def forecast(cheap_from):
        hours = range(-3, 9)
        return [
            {
                "start": (cheap_from + timedelta(hours=hour)).isoformat(),
                "end": (cheap_from + timedelta(hours=hour + 1)).isoformat(),
                "value": 0.1 if hour in (0, 1) else 0.4,
            }
            for hour in hours
        ]

    def set_prices(cheap_from):
        today = forecast(cheap_from)
        attributes = {"raw_today": today, "raw_tomorrow": [], "today": [0.4, 0.1]}
        ha.set_state("sensor.price", "0.4", friendly_name="Spot price", **attributes)

    ha.call("input_boolean.turn_off", {"entity_id": "input_boolean.lamp"})
    later = datetime.now(UTC).replace(microsecond=0) + timedelta(hours=3)
    set_prices(later)
    page = begin(visit, "Cheapest hours")
    pick(page, labelled(page, "Price sensor"), "Spot price")
    pick(page, labelled(page, "Switch on"), "input_boolean.lamp")
    finish(page)
    expect(node(page, "_start")).to_contain_text("Every day at 20:00")

    button(page, "Run").click()
    expect(node(page, "wait").and_(page.locator(".waiting"))).to_be_visible()
    [period] = [
        it["result"]
        for it in runs_of(ha, "cheapesthours.cheapest_hours:step")
        if it["label"] == "cheapest"
    ]
    assert datetime.fromisoformat(period["start"]) == later
    assert ha.state("input_boolean.lamp") == "off"

    set_prices(datetime.now(UTC) + timedelta(seconds=2))
    button(page, "Run").click()
    wait_until(lambda: ha.state("input_boolean.lamp") == "on")

    page.get_by_label("All pipelines and agents").click()
    button(page, "Delete Cheapest hours in cheapesthours").click()
    expect(page.get_by_role("dialog")).to_contain_text("unfinished run")
    button(page, "Delete").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert not file_of(ha, "cheapesthours").exists()
    assert runs_of(ha, "cheapesthours.cheapest_hours")[-1]["state"] == "cancelled"


@pytest.fixture
def feed():
    titles = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            items = "".join(
                f"<item><title>{it}</title><link>https://news.example/{it}</link></item>"
                for it in titles
            )
            self.send_response(200)
            self.send_header("Content-Type", "application/rss+xml")
            self.end_headers()
            self.wfile.write(f'<rss version="2.0"><channel>{items}</channel></rss>'.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/feed", titles
        server.shutdown()


def test_a_feed_sends_each_item_once_also_after_renaming(ha, visit, feed):
    url, titles = feed
    titles.append("Otters")
    page = begin(visit, "Morning news")
    field(page, "Address of the feed").fill(url)
    finish(page)
    button(page, "Run").click()
    expect(page.locator(".node.succeeded")).to_have_count(7)
    assert notices(ha, "news.example") == ["Otters https://news.example/Otters"]

    node(page, "new").click()
    page.get_by_label("Name of the step").fill("Свежие")
    page.keyboard.press("Enter")
    expect(node(page, "svezhie")).to_be_visible()
    button(page, "Rename").click()
    page.get_by_label("Name", exact=True).fill("Утро")
    page.get_by_label("Also rename its file").check()
    button(page.get_by_role("dialog"), "Rename").click()
    expect(page.get_by_text("apps/morningnews/pipelines/utro.yaml")).to_be_visible()
    assert saved(ha, "morningnews/app.yaml")["schedules"] == [{"run": "utro", "cron": "0 7 * * *"}]

    button(page, "Run").click()
    expect(node(page, "any")).to_contain_text("Answer no")
    expect(node(page, "send")).to_contain_text("Did not run")
    titles.append("Owls")
    ha.call("wcdcos.run_morningnews_utro", {}, response=True)
    assert notices(ha, "news.example")[1:] == ["Owls https://news.example/Owls"]


def test_a_webhook_answers_at_the_address_that_is_shown(ha, visit):
    ha.set_state("sensor.pool", "24.5", friendly_name="Pool", unit_of_measurement="°C")
    page = begin(visit, "Webhook that answers")
    pick(page, labelled(page, "Entities that it may ask about"), "Pool")
    finish(page)
    node(page, "_start").click()
    address = page.locator(".address").inner_text()

    def ask(entity):
        return requests.get(address, params={"entity": entity}, timeout=30)

    wait_until(lambda: ask("sensor.pool").content)
    assert ask("input_boolean.lamp").json() is None
    assert ask("sensor.pool").json() == {"name": "Pool", "state": "24.5", "unit": "°C"}

    # The fields of the last call can be picked.
    button(page, "Pick a value for Result").click()
    expect(button(page, "Trigger: query.entity")).to_be_visible()


def test_low_batteries_are_listed_by_area(ha, visit):
    area = ha.command("config/area_registry/create", name="Attic")["area_id"]
    battery = {"device_class": "battery", "unit_of_measurement": "%"}
    flows = "/api/config/config_entries/flow"
    flow = f"{flows}/{ha.rest('POST', flows, {'handler': 'template'})['flow_id']}"
    ha.rest("POST", flow, {"next_step_id": "sensor"})
    ha.rest("POST", flow, {"name": "Smoke alarm", "state": "9", **battery})
    wait_until(lambda: ha.state("sensor.smoke_alarm"))
    ha.command("config/entity_registry/update", entity_id="sensor.smoke_alarm", area_id=area)
    for name, state in {"Remote": "15", "Lock": "100", "Tag": "unavailable"}.items():
        ha.set_state(f"sensor.{name.lower()}", state, friendly_name=name, **battery)
    page = begin(visit, "Low batteries")
    finish(page)
    button(page, "Run").click()
    expect(page.locator(".node.succeeded")).to_have_count(6)
    assert notices(ha, "Smoke alarm") == ["Remote 15 %\n\nAttic:\nSmoke alarm 9.0 %"]

    node(page, "_start").click()
    page.get_by_label("Time", exact=True).fill("18:30")
    button(page, "Wed").click()
    expect(node(page, "_start")).to_contain_text("Wed, Sat at 18:30")
