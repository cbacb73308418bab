"""What a person does in the builder."""

import yaml
from playwright.sync_api import expect

from wcdcos_tools.harness import wait_until


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def node(page, name):
    return page.locator(f'.node[data-name="{name}"]')


def field(page, label):
    return page.locator("wcdcos-builder-field").get_by_role("textbox", name=label)


def expect_toast(page, text):
    expect(page.locator("notification-manager")).to_contain_text(text)


def drag_in(page, search, x, y):
    offer = page.locator(".offer", has_text=search).first

    def found():
        # A picker that is closing takes the focus back, and with it whatever is typed.
        page.get_by_label("Search steps").fill(search)
        return offer.is_visible()

    wait_until(found)
    offer.drag_to(page.get_by_label("Canvas"), target_position={"x": x, "y": y})


def connect(page, source, target, port="source"):
    node(page, source).locator(f".port.{port}").hover()
    page.mouse.down()
    box = node(page, target).bounding_box()
    page.mouse.move(box["x"] + 60, box["y"] + 40, steps=4)
    page.mouse.up()


def create(page, kind, name):
    button(page, f"New {kind}").click()
    page.get_by_label("Name", exact=True).fill(name)
    button(page, "Create").click()


def save(page):
    button(page, "Save").click()
    expect(button(page, "Saved")).to_be_visible()


def file_of(ha, path):
    return ha.config / "wcdcos" / "apps" / path


def open_pipeline(ha, visit, app, text, manifest="", **options):
    manifest = f"api: 1\nname: {app}\n{manifest}"
    ha.write_app(app, {"app.yaml": manifest, "pipelines/flow.yaml": text})
    wait_until(lambda: f"run_{app}_flow" in ha.command("get_services")["wcdcos"])
    return visit(f"/wcdcos/builder/{app}/pipelines/flow.yaml", **options)


def saved(ha, path):
    return yaml.safe_load(file_of(ha, path).read_text())


def allow_and_save(page):
    button(page, "Save").click()
    button(page, "Allow and save").click()
    expect(button(page, "Saved")).to_be_visible()


def add(page, search, offer):
    """Choose from the palette, which adds after the selected step."""
    page.get_by_label("Search steps").fill(search)
    page.locator(".offer", has_text=offer).first.click()


def labelled(page, label):
    return page.locator("wcdcos-builder-field").filter(has=button(page, f"Options for {label}"))


def pick(page, within, text):
    """Choose in one of Home Assistant's pickers."""
    within.locator("ha-picker-field").last.click()
    # A picker drops a choice that is made while it is still sliding in, and stays open.
    expect(within.locator("ha-picker-field.opened")).to_have_count(1)
    page.locator("ha-picker-combo-box").get_by_placeholder("Search").fill(text)
    page.locator("ha-picker-combo-box").get_by_text(text, exact=True).first.click()
    expect(page.locator("ha-picker-combo-box")).to_have_count(0)


def runs_of(ha, function):
    return ha.call("wcdcos.get_jobs", {"function": function}, response=True)["jobs"]
