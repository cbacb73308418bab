"""Installing, switching off and removing an app, in a real browser."""

from playwright.sync_api import expect

from tests.installs.servers import Server, app_files, zipped
from wcdcos_tools.harness import wait_until

from .building import button, expect_toast

ASKS = """
description: <img src=x onerror=console.error(1)>
permissions: {app: [documents.read], states: [sensor.soil], actions: [lock.unlock]}
triggers: [{run: hello, trigger: numeric_state, entity_id: sensor.soil, below: 20}]
"""


def test_an_upload_is_reviewed_accepted_switched_off_exported_and_removed(ha, visit):
    page = visit("/wcdcos/system/apps")
    dialog = page.get_by_role("dialog")
    page.get_by_role("button", name="Install an app").click()
    content = zipped(app_files("hose", "1.0", ASKS))
    file = {"name": "hose.zip", "mimeType": "application/zip", "buffer": content}
    dialog.get_by_label("Or a zip file").set_input_files(file)
    dialog.get_by_role("button", name="Fetch").click()
    expect(dialog.locator(".alert").first).to_contain_text("Call the actions lock.unlock")
    dialog.get_by_role("button", name="Back").click()
    page.get_by_role("button", name="Review").click()
    dialog.get_by_role("button", name="Accept").click()

    expect(page.get_by_text("Numeric state: sensor.soil below 20")).to_be_visible()
    page.get_by_role("switch", name="The app hose").click()
    wait_until(lambda: ha.state("switch.wcdcos_hose") == "off", "its switch")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    assert download.value.suggested_filename == "hose.zip"

    page.get_by_role("button", name="Remove").click()
    dialog.get_by_role("button", name="Remove").click()
    expect(page.get_by_role("link", name="hose", exact=True)).to_have_count(0)


def test_an_update_is_discarded_rolled_back_and_switched_off_in_the_builder(ha, visit, tmp_path):
    starts = "triggers: [{run: flow, channel: rain}]\n"
    starts += "schedules: [{run: guard, cron: 0 7 1 1 *, arguments: {prompt: Go}}]"
    grants = "permissions: {receive: [rain], models: true}\n"
    flows = {"pipelines/flow.yaml": "steps: {a: {run: hello}}"}
    flows["agents/guard.yaml"] = "instructions: Watch."

    def install(version, more=""):
        url = server.archive("pump.zip", app_files("pump", version, grants + more + starts) | flows)
        return ha.call("wcdcos.install_app", {"url": url}, response=True)["status"]

    with Server(tmp_path) as server:
        install("1")
        ha.call("wcdcos.accept_app", {"app": "pump"})
        assert [install("2"), install("3", "network: true\n")] == ["installed", "needs_acceptance"]
    page = visit("/wcdcos/system/apps/pump")
    button(page, "Discard").dblclick()
    expect(button(page, "Review")).to_have_count(0)
    button(page, "Roll back").click()
    page.get_by_role("dialog").get_by_role("button", name="Roll back").dblclick()
    expect_toast(page, "pump 1 is installed")
    assert ha.command("wcdcos/installs")["pump"]["package"]["version"] == "1"

    for file, name in (("pipelines/flow", "flow"), ("agents/guard", "guard")):
        page.goto(f"{ha.url}/wcdcos/builder/pump/{file}.yaml")
        if name == "flow":
            page.locator(".node").first.click()
        page.get_by_role("switch", name=f"{name} starts by itself").click()
        wait_until(lambda name=name: ha.state(f"switch.wcdcos_pump_{name}") == "off", "its switch")
        expect(page.get_by_text(f"{name} does not start by itself")).to_be_visible()
    ha.call("wcdcos.remove_app", {"app": "pump"})
