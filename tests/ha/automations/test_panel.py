"""What the panel asks of Home Assistant, in cases that a browser test cannot bring about."""

import asyncio
from pathlib import Path

import pytest
from aiohttp import ClientPayloadError
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import label_registry as lr

from custom_components.wcdcos.kernel import Kernel
from custom_components.wcdcos.user.wcdcos.abi import FILE_CHUNK


@pytest.fixture
async def socket(home, hass_ws_client):
    return await hass_ws_client(home.hass)


async def topics(socket):
    async with asyncio.timeout(30):
        return (await socket.receive_json())["event"]["topics"]


async def test_an_open_panel_reads_everything_again_after_a_reload(home, socket):
    await socket.send_json_auto_id({"type": "wcdcos/subscribe"})
    assert (await socket.receive_json())["success"]

    await home.reload_entry()

    while "all" not in await topics(socket):
        pass
    await home.act("put_document", collection="c", id="a", data={})
    while "documents/app:home" not in await topics(socket):
        pass


async def test_a_deactivated_user_hears_of_no_more_documents(home, socket, hass_admin_user):
    await socket.send_json_auto_id({"type": "wcdcos/subscribe"})
    assert (await socket.receive_json())["success"]
    hass_admin_user.is_active = False

    await home.act("put_document", collection="c", id="a", data={})
    await home.act("submit_job", function="garden.water", delay=60)

    heard = []
    while "jobs" not in heard:
        heard += await topics(socket)
    assert "documents/app:home" not in heard


async def check(socket, trigger):
    await socket.send_json_auto_id(
        {
            "type": "wcdcos/builder/check",
            "app": "garden",
            "file": "pipelines/draft.yaml",
            "definition": "steps: {one: {run: garden.water}}",
            "manifest": f"api: 1\nname: garden\ntriggers: [{trigger}]",
        }
    )
    return (await socket.receive_json())["result"]


async def test_the_builder_asks_for_the_entities_of_a_triggers_target(home, socket):
    label = lr.async_get(home.hass).async_create("porch")
    trigger = "{trigger: light.turned_on, target: {label_id: porch}, run: draft}"
    [error] = (await check(socket, trigger))["errors"]
    assert error["cause"] == "A trigger is wrong. Its target has no entities."

    entities = er.async_get(home.hass)
    lamp = entities.async_get_or_create("light", "test", "1", suggested_object_id="lamp")
    entities.async_update_entity(lamp.entity_id, labels={label.label_id})

    assert await check(socket, trigger) == {
        "errors": [],
        "missing": {"permissions": {"states": ["light.lamp"]}},
    }


async def test_a_file_that_changes_during_its_download_does_not_arrive_as_if_whole(
    home, hass_client, monkeypatch
):
    file = Path(home.hass.config.path("wcdcos/files/home/big.bin"))
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(b"a" * 2 * FILE_CHUNK)
    call = Kernel.call

    async def change_after_the_first_piece(kernel, who, name, /, **arguments):
        if name == "files.read" and arguments["offset"]:
            file.write_bytes(b"b" * 2 * FILE_CHUNK)
        return await call(kernel, who, name, **arguments)

    monkeypatch.setattr(Kernel, "call", change_after_the_first_piece)
    response = await (await hass_client()).get("/api/wcdcos/files/app:home/big.bin")

    assert response.status == 200
    with pytest.raises(ClientPayloadError):
        await response.read()
