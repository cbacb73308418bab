"""The system views, in a real browser."""

from playwright.sync_api import expect

from wcdcos_tools.harness import wait_until

MARKUP = "<img src=x onerror=console.error(1)>"


def test_a_document_is_edited_but_not_over_a_newer_version(ha, visit):
    place = {"collection": "pantry", "id": "rice"}
    ha.call("wcdcos.put_document", place | {"data": {"note": MARKUP}})
    page = visit("/wcdcos/system/data/app:home/documents/pantry")
    dialog = page.get_by_role("dialog")
    expect(page.get_by_text(MARKUP)).to_be_visible()

    page.get_by_role("button", name="rice", exact=True).click()
    ha.call("wcdcos.put_document", place | {"data": {"bags": 2}})
    expect(page.get_by_text('{"bags":2}')).to_be_attached()
    dialog.get_by_role("button", name="Save").click()
    expect(dialog.get_by_role("alert")).to_contain_text("has changed since it was read")
    page.keyboard.press("Escape")

    page.get_by_role("button", name="rice", exact=True).click()
    dialog.get_by_role("textbox").fill('{"id": 7}')
    dialog.get_by_role("button", name="Save").click()
    expect(dialog.get_by_role("alert")).to_contain_text("Give the field another name")
    dialog.get_by_role("textbox").fill('{"bags": 3}')
    dialog.get_by_role("button", name="Save").click()
    expect(dialog).to_have_count(0)
    assert ha.call("wcdcos.get_document", place, response=True)["document"]["bags"] == 3


def test_a_file_is_edited_with_its_line_ends_kept_and_downloaded(ha, visit):
    name = f"{MARKUP} #1?.txt"
    file = ha.config / "wcdcos/files/home" / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes("Tee\r\nKäse\r\n".encode())
    page = visit("/wcdcos/system/data/app:home/files")

    page.get_by_role("button", name=name, exact=True).click()
    expect(page.get_by_label("Content")).to_have_value("Tee\nKäse\n")
    page.get_by_label("Content").fill("Käse\nÖl\n")
    page.get_by_role("button", name="Save").click()
    wait_until(lambda: file.read_bytes() == "Käse\r\nÖl\r\n".encode())

    with page.expect_download() as download:
        page.get_by_role("button", name=f"Download {name}").click()
    assert download.value.path().read_bytes() == file.read_bytes()


def test_a_grant_opens_the_ledger_to_a_group_and_is_audited(ha, visit):
    bens = visit("/wcdcos", user=ha.add_user("ben"))
    ledger = bens.get_by_role("link", name="Ledger")
    expect(bens.get_by_text("No jobs yet")).to_be_visible()
    expect(ledger).to_have_count(0)
    page = visit("/wcdcos/system/groups")
    dialog, family = page.get_by_role("dialog"), page.get_by_role("region", name="family")

    page.get_by_role("button", name="New group").click()
    dialog.get_by_label("Name").fill("family")
    page.keyboard.press("Enter")
    family.get_by_role("button", name="Add member").click()
    dialog.get_by_label("User").select_option(label="Ben")
    dialog.get_by_role("button", name="Add").click()
    family.get_by_role("button", name="Add grant").click()
    dialog.get_by_label("Capability").select_option("documents.read")
    dialog.locator("[name=target]").fill("app:accounting")
    dialog.get_by_role("button", name="Grant").click()

    expect(ledger).to_be_visible()
    family.get_by_role("button", name="Revoke: Read the documents of the app accounting").click()
    expect(ledger).to_have_count(0)
    page.get_by_role("link", name="Audit").click()
    expect(page.locator(".item", has_text="groups.revoke")).to_contain_text("Owner")


def test_a_published_message_shows_on_its_channel(visit):
    page = visit("/wcdcos/system/channels")

    page.get_by_role("button", name="Publish").click()
    page.get_by_label("Channel", exact=True).fill("hall/door")
    page.get_by_label("Message as JSON").fill(f'"{MARKUP}"')
    page.get_by_role("dialog").get_by_role("button", name="Publish").click()
    page.get_by_role("link", name="hall/door").click()

    expect(page.locator("wcdcos-channels pre")).to_have_text(MARKUP)
