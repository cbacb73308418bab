"""Secrets stay out of everything that is stored or shown."""

import base64
import json
from urllib.parse import quote

import pytest

from wcdcos import JobFailed

SECRET = 'hunter2/"ü" +9'
MANIFEST = "secrets: [key]"
CARELESS = """
import base64, logging
from urllib.parse import quote

@function
async def child(ctx, text: str):
    raise ValueError(f"bad key {text!r}")

@function
async def main(ctx, fail: bool):
    key = await ctx.secret("key")
    header = base64.b64encode(f"me:{key}!".encode()).decode()
    spelled = [key, f"https://x/?k={quote(key)}", header]
    from_step = await ctx.step(lambda: spelled)
    ctx.log(*spelled)
    await ctx.app.collection("c").put("a", {key: spelled})
    await ctx.app.collection("c").find({"x": key})
    await ctx.app.cache.set(key, spelled)
    await ctx.publish("c", spelled)
    await ctx.submit(child(key), label=key, key=key)
    await ctx.action("notify.me", {"message": key})
    for refused in (
        ctx.state(key),
        ctx.app.collection("c").put(key, {}),
        ctx.app.files.read(key),
        ctx.app.files.write(key, ""),
        ctx.app.collection(key).watch().__anext__(),
        ctx.receive(key, 1),
        ctx.receive("c", 1, subscription=key),
        ctx.syscall("documents.count", scope=f"app:{key}", collection="c"),
        ctx.syscall("groups.create", key, group="g"),
    ):
        try:
            await refused
        except Exception as error:
            ctx.log(error)
    await ctx.sleep(60)
    assert from_step == spelled, "A replay must get its secrets back."
    if fail:
        raise RuntimeError(spelled)
    return spelled
"""


@pytest.mark.parametrize("fail", [False, True])
async def test_a_secret_is_in_no_stored_byte_and_no_answer(system, install, caplog, fail):
    await install(CARELESS, MANIFEST)
    await system.configure("app", secrets={"key": SECRET})
    id = await system.submit("app.main", {"fail": fail})
    await system.clock.advance(seconds=30)
    stored = b"".join(it.read_bytes() for it in system.folder.glob("wcdcos.db*"))
    await system.restart(minutes=1)
    await system.clock.advance(minutes=1)

    job = await system.job(id)
    assert "[redacted]" in str(job["error"]["message"] if fail else job["result"]), job["error"]
    assert system.home.calls == [("notify.me", {"message": SECRET})]
    shown = [job, await system.call("jobs.list"), await system.call("audit.list"), caplog.text]
    stored += b"".join(it.read_bytes() for it in system.folder.glob("wcdcos.db*"))
    header = base64.b64encode(f"me:{SECRET}!".encode())
    for trace in (b"hunter2", quote(SECRET).encode(), header[4:-4]):
        assert trace not in stored + json.dumps(shown).encode()


READS = """
@function
async def same(ctx, name: str, expected: list[str]):
    return list(await ctx.secret(name)) == expected

@function
async def refresh(ctx):
    async def obtain():
        await ctx.store_secret("key", "refreshed" + "-token")

    await ctx.step(obtain)

@function
async def relay(ctx):
    await ctx.action("notify.me", {"message": await ctx.receive("garden")})
"""


async def test_an_app_reads_its_own_secrets_only_and_each_read_is_audited(system, install):
    await install(READS, MANIFEST)
    await install(READS, MANIFEST, name="other")
    await system.configure("app", secrets={"key": SECRET})

    assert await system.run("app.same", name="key", expected=list(SECRET))
    with pytest.raises(JobFailed, match="wcdcos_other_key in secrets"):
        await system.run("other.same", name="key", expected=[])
    with pytest.raises(JobFailed, match="add app_key under secrets"):
        await system.run("other.same", name="app_key", expected=[])

    entries = (await system.call("audit.list"))["entries"]
    reads = [(it["who"], it["outcome"]) for it in entries if it["syscall"] == "secrets.read"]
    assert reads == [("app:other", "denied"), ("app:app", "allowed")]


async def test_a_stored_secret_wins_until_an_administrator_sets_it_anew(system, install):
    await install(READS, MANIFEST)
    await system.configure("app", secrets={"key": "first"})
    await system.run("app.refresh")
    await system.restart()
    assert await system.run("app.same", name="key", expected=list("refreshed-token"))
    holders = [it for it in system.folder.glob("*.*") if it.is_file()]
    [file] = [it for it in holders if b"refreshed-token" in it.read_bytes()]
    assert (file.name, file.stat().st_mode & 0o77) == ("secrets.json", 0)

    await system.configure("app", secrets={"key": "second"})
    assert await system.run("app.same", name="key", expected=list("second"))


async def test_text_that_looks_like_a_masked_secret_stays_text(system, install):
    await install(READS, MANIFEST)
    await system.configure("app", secrets={"key": SECRET, "short": "garden"})
    await system.submit("app.relay")
    lookalike = "\0secret:0:key\0 and \0secret:\0"
    await system.call("messages.publish", channel="garden", message=lookalike)
    assert system.home.calls == [("notify.me", {"message": lookalike})]


SHORT = """
@function
async def child(ctx, code: str):
    await ctx.app.collection("garden").put("child", {"code": code})

@function
async def careless(ctx):
    pin, word, mixed = [await ctx.secret(name) for name in ("pin", "word", "mixed")]
    await ctx.sleep(1)
    await ctx.app.collection("garden").put("put", {"code": pin, "url": f"x?p={mixed}&q"})
    async with ctx.app.batch() as batch:
        batch.insert_new("garden", [{"id": "4711", "all": [word], "garden": "4711.50, garden"}])
    await ctx.publish("garden", pin)
    await ctx.submit(child(pin))

@function
async def innocent(ctx):
    await ctx.app.collection("garden").put("own", {"amount": "4711", "order": "hunter2"})
"""


async def test_a_short_secret_leaves_only_the_data_of_a_job_that_has_read_it(system, install):
    await install(SHORT, "secrets: [pin, word, mixed]")
    await system.configure("app", secrets={"pin": "4711", "word": "garden", "mixed": "hunter2"})
    await system.submit("app.careless")
    await system.run("app.innocent")
    await system.restart(seconds=1)

    assert await system.documents("app", "garden") == [
        {"id": "own", "amount": "4711", "order": "hunter2"},
        {"id": "put", "code": "[redacted]", "url": "x?p=[redacted]&q"},
        {"id": "4711", "all": ["[redacted]"], "garden": "4711.50, garden"},
        {"id": "child", "code": "[redacted]"},
    ]
    [published] = (await system.call("messages.channels", channel="garden"))["messages"]
    assert published["message"] == "[redacted]"


@pytest.mark.parametrize("content", [b"", b"\xff\0\xfe", b'{"app": {"key": "by hand"}}'])
async def test_a_damaged_file_of_secrets_is_set_aside(system, install, caplog, content):
    await install(READS, MANIFEST)
    (system.folder / "secrets.json").write_bytes(content)
    await system.restart()
    [kept] = system.folder.glob("secrets.json*")
    assert kept.read_bytes() == content
    assert str(kept) in caplog.text
    with pytest.raises(JobFailed, match="is not set"):
        await system.run("app.same", name="key", expected=[])


async def test_a_pin_leaves_a_result_and_spares_amounts_and_dates(system, install):
    await install("@function\nasync def echo(ctx, text: str):\n    return text", "secrets: [pin]")
    await system.configure("app", secrets={"pin": "2026"})
    spared = "2026.50 and 1,2026 on 2026-01-05 or 5.1.2026"
    assert await system.run("app.echo", text=f"{spared}, PIN 2026.") == f"{spared}, PIN [redacted]."
