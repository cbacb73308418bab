"""The `http` step, against a local server."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from wcdcos import JobFailed

TOKEN = "s3cr3t/t0ken+="


class Handler(BaseHTTPRequestHandler):
    """Echoes each request, with the next status of the server's list."""

    def do_GET(self):
        if self.server.download:
            kind, content, length = self.server.download
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", length)
            self.end_headers()
            self.wfile.write(content)
            return
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        seen = {"method": self.command, "path": self.path, "body": body}
        seen["headers"] = {name.lower(): value for name, value in self.headers.items()}
        self.server.seen.append(seen)
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Location", "/moved")
        self.end_headers()
        self.wfile.write(json.dumps(seen).encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.statuses, server.download = [], [], None
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def request_with(system, install, server):
    async def start(arguments, value=None, url=f"'{server.url}/hook'"):
        await install(
            manifest="network: true\nsecrets: [token]",
            pipelines_p=f"""
            inputs: {{value: {{required: false}}}}
            steps:
              hook: {{http: {url}, with: {arguments}, retries: 2}}
            result: "{{{{ steps.hook }}}}"
            """,
        )
        await system.configure("app", secrets={"token": TOKEN})
        job = await system.submit("app.p", {"value": value})
        await system.clock.advance(10)
        return job

    return start


async def test_a_secret_is_sent_and_stored_nowhere(system, server, request_with):
    job = await request_with(
        "{json: {a: '{{ inputs.value }}'}, query: {q: '{{ inputs.value }}', key: {secret: token}},"
        " headers: {Authorization: {secret: token, prefix: 'Bearer '}}}",
        "é&x=1",
    )
    result = await system.result(job)
    [seen] = server.seen
    assert (seen["method"], json.loads(seen["body"])) == ("POST", {"a": "é&x=1"})
    assert seen["path"] == "/hook?q=%C3%A9%26x%3D1&key=s3cr3t%2Ft0ken%2B%3D"
    assert seen["headers"]["authorization"] == f"Bearer {TOKEN}"
    assert (result["status"], result["body"]["headers"]["authorization"]) == (200, "Bearer ***")
    assert not any(b"s3cr3t" in it.read_bytes() for it in system.folder.glob("wcdcos.db*"))


async def test_a_secret_does_not_follow_a_redirect(system, server, request_with):
    server.statuses = [302]
    await system.result(await request_with("{headers: {X-Key: {secret: token}}}"))
    assert ["x-key" in it["headers"] for it in server.seen] == [True, False]


async def test_a_passing_fault_is_retried_with_the_same_key(system, server, request_with):
    server.statuses = [503, 429]
    await system.result(await request_with("{body: hello}"))
    assert len(server.seen) == 3
    assert len({it["headers"]["idempotency-key"] for it in server.seen}) == 1


async def test_a_refusal_fails_at_once_with_its_status(system, server, request_with):
    server.statuses = [404]
    with pytest.raises(JobFailed, match="answered 404") as caught:
        await system.result(await request_with("{}"))
    assert (caught.value.code, len(server.seen)) == ("http_error", 1)


@pytest.mark.parametrize(
    ("arguments", "value", "cause"),
    [
        ("{headers: {A: '{{ inputs.value }}'}}", {"secret": "token"}, "may name a secret"),
        ("{query: '{{ inputs.value }}'}", {"a": {"secret": "token"}}, "may name a secret"),
        ("{headers: {A: '{{ inputs.value }}'}}", "a\r\nB: b", "cannot be sent"),
    ],
)
async def test_data_stays_data_in_a_request(system, server, request_with, arguments, value, cause):
    with pytest.raises(JobFailed, match=cause):
        await system.result(await request_with(arguments, value))
    assert server.seen == []


async def test_only_web_addresses_are_opened(system, request_with, tmp_path):
    (tmp_path / "note").write_text("private")
    job = await request_with("{}", (tmp_path / "note").as_uri(), url="'{{ inputs.value }}'")
    with pytest.raises(JobFailed, match="must start with http"):
        await system.result(job)


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("application/pdf", b"%PDF-1.4 all ASCII"),
        ("application/octet-stream", bytes(range(256)) * 9000),
        ("text/csv", "Käse".encode("latin-1")),
    ],
    ids=["pdf", "large", "unknown encoding"],
)
async def test_what_is_no_text_becomes_a_file(system, server, request_with, kind, content):
    server.download = kind, content, len(content)
    body = (await system.result(await request_with("{}")))["body"]
    assert (body["name"], body["size"], body["content_type"]) == ("hook", len(content), kind)
    [stored] = system.folder.rglob(body["path"])
    assert stored.read_bytes() == content


async def test_a_response_that_breaks_off_is_no_result(system, server, request_with):
    server.download = "application/pdf", b"%PDF", 5000
    with pytest.raises(JobFailed, match="broke off"):
        await system.result(await request_with("{}"))


async def test_without_a_grant_a_job_writes_only_into_its_own_folder(system, install):
    code = """
        from wcdcos import function

        @function
        async def keep(ctx, folder: str = "") -> None:
            await ctx.pipeline.files.write(f"{folder or ctx.job_id}/a", bytes(2**20))
    """
    await install(code, "permissions: {}")
    await system.result(await system.submit("app.keep"))
    with pytest.raises(JobFailed, match=r"files\.write"):
        await system.result(await system.submit("app.keep", {"folder": "j1"}))
