"""Secrets stay out of everything that is stored or shown."""

import asyncio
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
    await ctx.app.collection("c").find({"x": key})
    await ctx.action("notify.me", {"message": key})
    for refused in (
        ctx.app.collection("c").put("a", {key: 1}),
        ctx.app.cache.set(key, spelled),
        ctx.publish("c", header),
        ctx.submit(child(key)),
        ctx.submit(child(""), label=key, key=key),
        ctx.app.collection("c").watch({"x": key}).__anext__(),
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
    assert ("[redacted]" if fail else 'result holds the secret "key"') in job["error"]["message"]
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
    message = await ctx.receive("garden")
    await ctx.sleep(1)
    await ctx.action("notify.me", {"message": message})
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


@pytest.mark.parametrize("lookalike", ["\0secret:0:key\0 and \0secret:\0", {"\0sealed": "x"}])
async def test_text_that_looks_like_a_stored_secret_stays_text(system, install, lookalike):
    await install(READS, MANIFEST)
    await system.configure("app", secrets={"key": SECRET, "short": "garden"})
    await system.submit("app.relay")
    await system.call("messages.publish", channel="garden", message=lookalike)
    await system.restart(seconds=1)
    assert system.home.calls == [("notify.me", {"message": lookalike})]


WRITES = {
    "document": "await notes.put('a', {'deep': [{'v': it}]})",
    "update": "await notes.update('a', {'v': it})",
    "id": "await notes.insert_new([{'id': it}])",
    "batch": "async with ctx.app.batch() as batch: batch.put('notes', 'a', {'v': it})",
    "cache": "await ctx.app.cache.set('a', it)",
    "message": "await ctx.publish('news', it)",
    "arguments": "await ctx.submit(main(it, False, True))",
    "start_over": "ctx.start_over(main(it, False, True))",
    "result": "return {'v': it}",
}


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
async def test_data_is_stored_as_given_or_refused_with_the_secrets_name(system, install, write):
    code = f"""
        @function
        async def main(ctx, it: str, reads: bool, is_last: bool = False):
            if is_last:
                return
            if reads:
                await ctx.secret("pin"), await ctx.secret("word"), await ctx.secret("key")
            await ctx.app.collection("home").count()
            notes = ctx.app.collection("notes")
            await notes.put("a", {{}})
            {write}
    """
    await install(code, "secrets: [pin, word, key]")
    await system.configure("app", secrets={"pin": "47", "word": "home", "key": "hunter2hunter2"})
    for name, text in {"pin": "47", "word": "home", "key": "?k=hunter2hunter2&"}.items():
        with pytest.raises(JobFailed, match=f'holds the secret "{name}"') as failure:
            await system.run("app.main", it=text, reads=True)
        assert failure.value.code == "holds_secret"
    assert await system.documents("app", "notes") == [{"id": "a"}]
    for text, reads in [("47.50 at home", True), ("home", False), ("hunter2hunter2", False)]:
        result = await system.run("app.main", it=text, reads=reads)
        assert result in (None, {"v": text})
        assert "redacted" not in str(await system.documents("app", "notes"))


async def test_a_childs_result_reaches_its_parent_as_it_is(system, install):
    code = """
        @function
        async def where(ctx): return {"ann": "home"}

        @function
        async def main(ctx):
            found = await (await ctx.submit(where()))
            await ctx.sleep(1)
            return found
    """
    await install(code, "secrets: [place]")
    await system.configure("app", secrets={"place": "home"})
    job = await system.submit("app.main")
    await system.restart(seconds=1)
    assert await system.result(job) == {"ann": "home"}


ANNOUNCES = """
@function
async def reading(ctx):
    state = await ctx.state("sensor.power")
    await ctx.sleep(60)
    await ctx.action("tts.say", {"message": str(state)})

@function
async def token(ctx):
    async def obtain():
        return f"Bearer {await ctx.secret('pin')}"

    header = await ctx.step(obtain)
    await ctx.sleep(60)
    ctx.log(header)
    await ctx.action("test.send", {"header": header})
    await ctx.publish("news", header.split()[1])
"""


async def test_a_replay_gives_the_first_answer_after_a_secret_has_changed(system, install):
    await install(ANNOUNCES, "secrets: [pin]")
    await system.configure("app", secrets={"pin": "1234"})
    system.home.set_state("sensor.power", "1234")
    _, job = [await system.submit(it) for it in ("app.reading", "app.token")]
    await system.configure("app", secrets={"pin": "9876"})
    await system.restart(minutes=1)

    assert system.home.calls == [
        ("tts.say", {"message": "1234"}),
        ("test.send", {"header": "Bearer 1234"}),
    ]
    found = await system.job(job)
    assert found["error"]["code"] == "holds_secret"
    assert found["processes"][-1]["log"][0]["message"] == "Bearer [redacted]"


async def test_without_its_key_a_record_fails_and_is_not_altered(system, install):
    await install(ANNOUNCES, "secrets: [pin]")
    await system.configure("app", secrets={"pin": "1234"})
    job = await system.submit("app.token")
    (system.folder / "records.key").unlink()
    await system.restart(minutes=1)
    assert ((await system.job(job))["error"]["code"], system.home.calls) == ("record_lost", [])


@pytest.mark.parametrize("code", ["pin", "int(pin)"])
async def test_an_open_action_keeps_a_short_secret_out_of_the_database(system, install, code):
    body = f"pin = await ctx.secret('pin'); await ctx.action('a.b', {{'code': {code}}}, None, True)"
    await install(f"@function\nasync def main(ctx): {body}", "secrets: [pin]")
    await system.configure("app", secrets={"pin": "7391628"})
    system.home.actions["a.b"] = lambda _: asyncio.Future()
    await system.submit("app.main")
    assert not any(b"7391628" in it.read_bytes() for it in system.folder.glob("wcdcos.db*"))
    await system.configure("app", secrets={"pin": "1"})
    await system.restart()
    assert [str(data["code"]) for _, data in system.home.calls] == ["7391628"] * 2


async def test_a_question_is_shown_as_asked(system, install):
    code = "@function\nasync def main(ctx): await ctx.confirm('Is Ann home?')"
    await install(code, "secrets: [place]")
    await system.configure("app", secrets={"place": "home"})
    await system.submit("app.main")
    assert system.home.approvals[0].message == "Is Ann home?"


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


async def test_a_pin_leaves_an_error_and_spares_amounts_and_dates(system, install):
    await install("@function\nasync def fail(ctx, text: str): raise Fatal(text)", "secrets: [pin]")
    await system.configure("app", secrets={"pin": "2026"})
    spared = "2026.50 and 1,2026 on 2026-01-05 or 5.1.2026"
    with pytest.raises(JobFailed) as failure:
        await system.run("app.fail", text=f"{spared}, PIN 2026.")
    assert failure.value.message == f"{spared}, PIN [redacted]."
