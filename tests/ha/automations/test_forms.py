"""The forms of settings and connections, with each way in which they can end early."""

import pytest
from homeassistant.helpers import issue_registry as ir
from homeassistant.setup import async_setup_component

from custom_components.wcdcos.bridge.setup.connections import dialogue

MANIFEST = """\
api: 1
name: post
secrets: [pin]
settings:
  copies: {default: 1, description: How many to send.}
connections:
  mailbox:
    name: Mailbox
    setup: connect
    fields: {server: {}, password: {secret: true}}
  bank:
    name: Bank
    setup: consent
    fields: {next: {}}
    steps: {choose: {account: {}}}
  notes:
    name: Notes
    fields: {folder: {}}
"""
CODE = """
from wcdcos import *

@function
async def connect(ctx, connection: Connection) -> Connected:
    if await connection.secret(ctx, "password") == "forgotten":
        raise Fatal("The server refuses it.")
    return Connected(connection.values["server"])

@function
async def consent(ctx, connection: Connection, step: str = "") -> Connected | NextStep:
    if connection.values["next"] == "never":
        await ctx.sleep(3600)
    if step:
        return Connected(connection.values["account"])
    return NextStep(connection.values["next"], "https://bank.example/a b", {"account": ["Giro"]})

@function
async def complain(ctx) -> None:
    [connection] = await ctx.connections()
    await connection.needs_user(ctx, "It has expired.", ["password"])
"""
LOGIN = {"server": "north", "password": "open sesame"}


@pytest.fixture
async def post(home):
    home.write_app(name="post", manifest=MANIFEST, code=CODE)
    await home.reload_apps()
    return home


async def fill(flows, step, *answers):
    for answer in answers:
        step = await flows.async_configure(step["flow_id"], answer)
    return step


async def connect(home, *answers, source="user", **context):
    flows = home.hass.config_entries.subentries
    handler = home.entry.entry_id, "connection"
    return await fill(
        flows, await flows.async_init(handler, context={"source": source, **context}), *answers
    )


async def configure(home, *answers):
    flows = home.hass.config_entries.options
    return await fill(flows, await flows.async_init(home.entry.entry_id), *answers)


async def open_repair(home):
    await connect(home, {"kind": "post.mailbox"}, LOGIN)
    await home.hass.async_block_till_done()
    await home.syscall("jobs.submit", calls=[["post.complain", {}]])
    [subentry] = home.entry.subentries.values()
    issue_id = f"connection:{subentry.data['id']}"
    await home.until(lambda: ir.async_get(home.hass).async_get_issue("wcdcos", issue_id))
    assert await async_setup_component(home.hass, "repairs", {})
    flows = home.hass.data["repairs"]["flow_manager"]
    return flows, await flows.async_init("wcdcos", data={"issue_id": issue_id})


async def test_settings_are_stored_unless_default_and_a_secret_stays_until_forgotten(post):
    app = {"app": "post"}
    assert "How many" in (await configure(post, app))["description_placeholders"]["notes"]

    await configure(post, app, {"pin": "0123", "copies": 2})
    assert post.entry.options == {"post": {"secrets": {"pin": "0123"}, "settings": {"copies": 2}}}
    await configure(post, app, {"copies": 1})
    assert post.entry.options == {"post": {"secrets": {"pin": "0123"}, "settings": {}}}
    await configure(post, app, {"forget-secrets": ["pin"]})
    assert post.entry.options["post"]["secrets"] == {}


async def test_forms_say_when_there_is_nothing_to_fill_in(home):
    assert (await configure(home))["reason"] == "nothing_to_set"
    await home.hass.config_entries.async_unload(home.entry.entry_id)
    assert (await configure(home))["reason"] == "not_running"
    assert (await connect(home))["reason"] == "not_running"


async def test_a_connection_is_saved_once_it_works_and_keeps_its_secret_through_a_change(post):
    refused = await connect(post, {"kind": "post.mailbox"}, LOGIN | {"password": "forgotten"})
    assert "The server refuses it." in refused["description_placeholders"]["notes"]
    assert not post.entry.subentries

    await fill(post.hass.config_entries.subentries, refused, LOGIN)
    [id] = post.entry.subentries
    await connect(post, {"server": "south"}, source="reconfigure", subentry_id=id)
    changed = post.entry.subentries[id]
    assert (changed.title, changed.data["secrets"]) == ("south", {"password": "open sesame"})

    await post.hass.config_entries.async_unload(post.entry.entry_id)
    assert (await connect(post, source="reconfigure", subentry_id=id))["reason"] == "not_running"


async def test_a_connection_takes_as_many_steps_as_its_app_asks_for(post):
    flows = post.hass.config_entries.subentries
    assert (await connect(post, {"kind": "post.notes"}, {"folder": "a"}))["title"] == "Notes"

    form = await connect(post, {"kind": "post.bank"}, {"next": "chose"})
    assert "which app.yaml lacks" in form["description_placeholders"]["notes"]
    form = await fill(flows, form, {"next": "choose"})
    assert "<https://bank.example/a%20b>" in form["description_placeholders"]["notes"]
    assert (await fill(flows, form, {"account": "Giro"}))["title"] == "Giro"


async def test_a_set_up_that_does_not_answer_is_cancelled(post, monkeypatch):
    monkeypatch.setattr(dialogue, "SETUP_SECONDS", 0.05)
    form = await connect(post, {"kind": "post.bank"}, {"next": "never"})
    assert "did not answer" in form["description_placeholders"]["notes"]
    await post.until(lambda: post.jobs(state="cancelled"), hurry=False)


async def test_a_repair_asks_until_the_new_login_works(post):
    flows, form = await open_repair(post)
    assert (await fill(flows, form, {"password": "forgotten"}))["errors"] == {"base": "refused"}
    await fill(flows, form, {"password": "a new one"})
    [subentry] = post.entry.subentries.values()
    assert subentry.data["secrets"] == {"password": "a new one"}


async def test_a_repair_waits_while_wcdcos_is_down_and_ends_with_its_connection(post):
    flows, form = await open_repair(post)
    [subentry] = post.entry.subentries.values()
    await post.hass.config_entries.async_unload(post.entry.entry_id)
    again = await flows.async_init("wcdcos", data={"issue_id": f"connection:{subentry.data['id']}"})
    assert again["reason"] == "not_running"

    post.hass.config_entries.async_remove_subentry(post.entry, subentry.subentry_id)
    assert (await fill(flows, form, {"password": "late"}))["type"] == "create_entry"
