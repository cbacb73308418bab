"""The frame parser, and workers that break the wire format."""

import json
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wcdcos import abi
from wcdcos.testing.integration import kernel_module
from wcdcos.values import dumps

parse = kernel_module("process.workers.wire").parse
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)
CALL = ["call", 1, 2, "time.now", {}, "", "digest", False]


@seeded
@given(st.lists(st.binary(max_size=20), max_size=5), st.lists(st.integers(0, 120), max_size=8))
def test_frames_come_out_whole_however_the_stream_is_cut(bodies, cuts):
    stream = b"".join(len(body).to_bytes(4) + body for body in bodies)
    reader, ends = abi.FrameReader(), [0, *sorted(cuts), len(stream)]
    pieces = [stream[start:end] for start, end in pairwise(ends)]
    assert [body for piece in pieces for body in reader.feed(piece)] == bodies


@seeded
@given(st.integers(abi.MAX_FRAME + 1, 2**32 - 1))
def test_a_frame_past_the_limit_is_refused_at_its_header(size):
    with pytest.raises(abi.ProtocolError):
        abi.FrameReader().feed(size.to_bytes(4))


@seeded
@given(st.integers(0, 60), st.integers(0, 3), st.binary(max_size=4))
def test_damaged_bytes_parse_to_storable_json_or_are_refused(place, cut, inserted):
    body = json.dumps([CALL, ["done", 1, "\ud83d\ude00"]]).encode()
    with suppress(abi.ProtocolError):
        dumps(parse(body[:place] + inserted + body[place + cut :])).encode()


@seeded
@given(st.integers(0, len(CALL) - 1), values)
def test_a_call_passes_only_with_fields_of_the_right_kind(index, value):
    message = [*CALL[:index], value, *CALL[index + 1 :]]
    with suppress(abi.ProtocolError):
        [parsed] = parse(json.dumps([message]).encode())
        assert type(value) is type(CALL[index]) or (value is None and index in (2, 6))
        assert type(value) is not int or 0 <= value < 2**62
        assert json.loads(dumps(parsed).encode()) == message


MISBEHAVES = """
@function
async def send(ctx, body: str, framed: bool = True):
    data = body.replace("JOB", ctx.job_id[1:]).encode("latin-1")
    ctx._process.link._writer.write(len(data).to_bytes(4) * framed + data)
    await ctx.now()
    return "survived"

@function
async def waits(ctx):
    await ctx.app.collection("c").put("a", {"n": 1})
    await ctx.sleep(3600)
    return "own result"
"""
MALFORMED = {
    "not JSON": "[[",
    "not UTF-8": "\xff",
    "no list": "{}",
    "unknown kind": '[["reboot"]]',
    "too deep": "[" * 200_000,
    "no finite number": '[["done",JOB,1e999]]',
    "half a character": '[["done",JOB,"\\ud800"]]',
    "loads twice": '[["ready",{}]]',
    "a failure without its parts": '[["failed",JOB,{}]]',
    "a call without a number": '[["call",JOB,0,"time.now",{},"","d",false]]',
}


@pytest.fixture
async def bystander(system, install):
    await install(MISBEHAVES)
    await install(MISBEHAVES, name="other")
    job = await system.submit("other.waits")
    yield job
    await system.clock.advance(hours=1)
    assert await system.result(job) == "own result"
    assert await system.documents("other", "c") == [{"id": "a", "n": 1}]
    assert len((await system.call("jobs.list", function="other.waits"))["jobs"]) == 1


@pytest.mark.parametrize("fault", [*MALFORMED, "too long"])
async def test_a_malformed_frame_fails_its_job_alone(system, bystander, fault):
    arguments = {"body": MALFORMED.get(fault, "\xff" * 4), "framed": fault in MALFORMED}
    job = await system.submit("app.send", arguments)
    await system.clock.advance(minutes=30)
    assert "broke the wire format" in (await system.job(job))["error"]["message"]


async def test_a_worker_speaks_only_for_its_own_jobs_and_scopes(system, bystander):
    other = int(bystander[1:])

    def delete(job, scope, seq):
        request = {"scope": scope, "collection": "c", "id": "a"}
        return ["call", job, seq, "documents.delete", request, "", f"d{seq}", False]

    scopes = ["app:other", f"process:{bystander}", f"pipeline:p{other}", "kernel"]
    messages = [delete("JOB", scope, 100 + n) for n, scope in enumerate(scopes)]
    messages += [delete(other, "app:other", 200), ["done", other, "forged"]]
    messages += [["again", other, {}, {}, {}], ["abandon", other, 2, "x", "", ""]]

    body = json.dumps(messages).replace('"JOB"', "JOB")
    assert await system.run("app.send", body=body) == "survived"

    denials = (await system.call("audit.list", outcome="denied"))["entries"]
    assert [(it["who"], it["scope"]) for it in denials] == [("app:app", it) for it in scopes[::-1]]
