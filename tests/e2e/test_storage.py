"""Resources, files, caches and messages, with real workers in a real Home Assistant."""

import hashlib
import json

import pytest

from wcdcos_tools.harness import CommandFailed, wait_until

MANIFEST = """
api: 1
name: shed
permissions:
  app: [documents.*, files.*]
  states: [input_boolean.*]
  actions: [input_boolean.*]
  receive: [shed.*]
collections:
  heard: {append_only: true, bloom: true}
triggers:
  - {channel: shed.*, run: note}
"""
MAIN = """
import hashlib, os
from wcdcos import function

@function
async def note(ctx, trigger):
    await ctx.app.collection("heard").insert_new([{"id": trigger["message"]}])

@function
async def flip(ctx):
    lamp = ctx.resource("entity://input_boolean.lamp")
    await lamp.write("on")
    return await lamp.read(), await ctx.resource("entity://input_boolean").list()

@function
async def watch(ctx, uri: str):
    async for changed in ctx.resource(uri).watch():
        found = await ctx.resource(changed).read()
        return found.decode() if isinstance(found, bytes) else found

@function
async def dies_computing(ctx):
    async def compute():
        os._exit(1)

    await ctx.submit(computes(), delay=0.1)
    await ctx.app.cache.get_or_compute("fatal", compute)

@function
async def computes(ctx):
    return await ctx.app.cache.get_or_compute("fatal", lambda: "taken over")

@function
async def digest(ctx):
    large = ctx.resource("file://app/large")
    await large.write(bytes(range(256)) * 8000)
    first = await ctx.app.cache.get_or_compute("key", lambda: "computed")
    content = await large.read()
    await large.write(b"overwritten")
    await ctx.receive("shed.go")
    return hashlib.sha256(content).hexdigest(), first, await ctx.app.cache.get("key")
"""
HA_OPTIONS = {
    "apps": {"shed": {"app.yaml": MANIFEST, "main.py": MAIN}},
    "configuration": "input_boolean: {lamp: {}}",
}


@pytest.fixture(autouse=True)
def loaded(ha):
    def runs():
        try:
            return submit(ha, "watch", uri="document://process/none")
        except CommandFailed:
            return False

    wait_until(runs)


def submit(ha, function, **arguments):
    request = {"function": f"shed.{function}", "arguments": arguments}
    return ha.call("wcdcos.submit_job", request, response=True)["job_id"]


def waiting(ha, function, **arguments):
    job = {"job_id": submit(ha, function, **arguments)}
    wait_until(lambda: ha.call("wcdcos.get_job", job, response=True)["state"] == "waiting")
    return job["job_id"]


def result(ha, job_id):
    job = ha.call("wcdcos.wait_for_job", {"job_id": job_id, "timeout": 60}, response=True)
    assert job["state"] == "succeeded", job
    return job["result"]


def test_an_entity_is_a_resource(ha):
    watcher = waiting(ha, "watch", uri="entity://input_boolean.lamp")
    assert result(ha, submit(ha, "flip")) == ["on", ["entity://input_boolean.lamp"]]
    assert result(ha, watcher) == "on"


def test_a_watcher_hears_of_a_file_that_the_user_drops_in(ha):
    watcher = waiting(ha, "watch", uri="file://app/inbox")
    ha.write_files({"wcdcos/files/shed/inbox/note.txt": "by hand"})
    assert result(ha, watcher) == "by hand"


def test_another_job_computes_a_value_when_the_first_dies_of_it(ha):
    first = {"job_id": submit(ha, "dies_computing"), "timeout": 60}
    assert ha.call("wcdcos.wait_for_job", first, response=True)["state"] == "failed"
    [second] = ha.call("wcdcos.get_jobs", {"function": "shed.computes"}, response=True)["jobs"]
    assert result(ha, second["job_id"]) == "taken over"


def test_a_large_read_and_a_message_outlast_a_kill_and_the_data_is_exported(ha):
    job = waiting(ha, "digest")
    ha.kill()
    ha.start()
    ha.call("wcdcos.publish_message", {"channel": "shed.go", "message": "hello"})
    expected = hashlib.sha256(bytes(range(256)) * 8000).hexdigest()
    assert result(ha, job) == [expected, "computed", "computed"]

    heard = {"scope": "app:shed", "collection": "heard"}
    wait_until(lambda: ha.call("wcdcos.get_documents", heard, response=True)["total"])
    export = ha.call("wcdcos.export_data", {"app": "shed"}, response=True)
    text = (ha.config / "wcdcos/files/shed" / export["path"]).read_text()
    assert json.loads(text) == {"collection": "heard", "document": {"id": "hello"}}
    assert ha.rest("GET", export["url"]) == json.loads(text)
    with pytest.raises(CommandFailed):
        ha.add_user("ann").call("wcdcos.export_data", {"app": "home"})
