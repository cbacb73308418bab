"""Webhooks that answer, and the conditions of apps' triggers."""

import hmac
import json
from pathlib import Path
from random import Random

import pytest
from aiohttp import FormData

from custom_components.wcdcos.kernel import SYSTEM

URL = "/api/webhook/hook"


@pytest.fixture
def hook(house, hass_client_no_auth):
    async def hook(pipeline=None, **options):
        if pipeline:
            file = Path(house.hass.config.path("wcdcos/apps/probe/pipelines/p.yaml"))
            file.parent.mkdir(parents=True)
            file.write_text(pipeline)
        trigger = {"trigger": "webhook", "webhook_id": "hook", "run": "p" if pipeline else "heard"}
        trigger |= {"respond": "result", "respond_within": 30} | options
        await house.install(
            "permissions: {events: [webhook], states: [lock.front], pipeline: [files.read]}\n"
            "secrets: [key]\n"
            f"triggers: [{json.dumps(trigger)}]"
        )
        return await hass_client_no_auth()

    return hook


async def jobs(house):
    return (await house.kernel.call(SYSTEM, "jobs.list"))["total"]


async def test_the_caller_gets_the_result(hook):
    client = await hook()
    headers = {"X-Shop": "north", "Authorization": "Bearer x"}
    answer = await client.post(f"{URL}?a=1&a=2&b=é", json={"n": "{{ 1 }}"}, headers=headers)
    cause = await answer.json()
    assert (answer.status, cause["json"]) == (200, {"n": "{{ 1 }}"})
    assert cause["query"] == {"a": ["1", "2"], "b": "é"}
    assert (cause["headers"]["x-shop"], "authorization" in cause["headers"]) == ("north", False)
    assert (await (await client.post(URL, data={"a": "é &"})).json())["data"] == {"a": "é &"}
    assert (await (await client.post(URL, data="Hi")).json())["body"] == "Hi"


async def test_uploads_arrive_unaltered(hass, hook):
    client, content = await hook(), b"\r\n" + Random(1).randbytes(300_000) + b"\r"
    form = FormData({"note": "Grüße"})
    form.add_field("scan", content, filename="a.pdf", content_type="application/pdf")
    data = (await (await client.post(URL, data=form)).json())["data"]
    whole = (await (await client.post(URL, data=content)).json())["body"]
    assert data["note"] == "Grüße"
    for file in (data["scan"], whole):
        [stored] = Path(hass.config.path("wcdcos")).rglob(file["path"])
        assert stored.read_bytes() == content


async def test_a_pipeline_parses_an_upload(hook):
    client = await hook(
        "steps: {rows: {parse: '{{ trigger.data.file }}', with: {format: csv}}}\n"
        "result: '{{ steps.rows }}'"
    )
    form = FormData()
    form.add_field("file", "a;b\r\nCafé;2\r\n".encode("cp1252"), filename="a.csv")
    assert await (await client.post(URL, data=form)).json() == [{"a": "Café", "b": "2"}]


async def test_a_slow_run_answers_with_its_id(house, hook):
    client = await hook("steps: {s: {sleep: 3600}}", respond_within=0)
    answer = await client.post(URL)
    assert answer.status == 202
    await house.waiting((await answer.json())["job_id"])


async def test_a_failure_shows_its_code_only(hook):
    answer = await (await hook("steps: {s: {value: '{{ 1 / 0 }}'}}")).post(URL)
    assert (answer.status, await answer.json()) == (
        500,
        {"job_id": "j1", "error": "template_error"},
    )


async def test_only_a_signed_request_starts_a_job(house, hook):
    client, body = await hook(secret="key", max_per_minute=1), b"payload"

    async def status(key):
        signature = "sha256=" + hmac.new(key, body, "sha256").hexdigest()
        headers = {"X-Hub-Signature-256": signature}
        return (await client.post(URL, data=body, headers=headers)).status

    assert await status(b"") == 503
    await house.kernel.configure("probe", secrets={"key": "open sesame"}, settings={})
    assert [await status(b"wrong"), (await client.post(URL, data=body)).status] == [401, 401]
    assert [await status(b"open sesame"), await status(b"open sesame")] == [200, 429]
    assert await jobs(house) == 1


async def test_what_is_too_large_or_unreadable_starts_nothing(house, hook):
    client = await hook(max_mb=2)

    async def stream():
        for _ in range(3):
            yield bytes(2**20)

    as_json = {"Content-Type": "application/json"}
    assert (await client.post(URL, data=stream())).status == 413
    assert (await client.post(URL, json="x" * (2**20 + 1))).status == 413
    assert (await client.post(URL, data="{", headers=as_json)).status == 400
    assert await jobs(house) == 0


async def test_a_caller_is_told_to_try_again_during_a_reload(house, hook):
    client = await hook()
    await house.stop()
    assert (await client.post(URL)).status == 503
    await house.resume()
    assert (await client.post(URL)).status == 200


async def test_conditions_see_states_and_the_trigger(house, hook):
    locked = {"condition": "state", "entity_id": "lock.front", "state": "locked"}
    client = await hook(conditions=[locked, "{{ trigger.json.n > 1 }}"])
    assert (await client.post(URL, json={"n": 2})).status == 204
    house.front.report(locked=True)
    assert [(await client.post(URL, json={"n": n})).status for n in (1, 2)] == [204, 200]


async def test_conditions_hold_back_any_trigger_within_the_grants(hass, house, issue_registry):
    await house.install("""
        permissions: {events: [ping], states: [lock.front]}
        triggers:
          - trigger: event
            event_type: ping
            run: heard
            conditions: "{{ trigger.event.data.go }}"
          - trigger: event
            event_type: ping
            run: heard
            conditions: {condition: state, entity_id: lock.back, state: unlocked}
    """)
    for go in (False, True):
        hass.bus.async_fire("ping", {"go": go})
    await house.settle()
    assert await jobs(house) == 1
    assert any("probe:1" in issue_id for _, issue_id in issue_registry.issues)
