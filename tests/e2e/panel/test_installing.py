"""Installing, switching off and removing an app, in a real browser."""

from playwright.sync_api import expect

from tests.installs.servers import app_files, zipped
from wcdcos_tools.harness import wait_until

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
