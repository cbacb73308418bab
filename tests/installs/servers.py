"""A web server on loopback with archives, and git repositories over smart and dumb HTTP."""

import io
import os
import subprocess
import textwrap
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

CODE = """
from wcdcos import *

@function
async def hello(ctx) -> str:
    return "%s"

@function
async def soak(ctx, seconds: float = 0) -> None:
    try:
        await ctx.sleep(3600)
    finally:
        await ctx.sleep(seconds)
        await ctx.app.collection("log").put("valve", {"closed": True})
"""


def app_files(name, version, more="", prefix=""):
    manifest = f"api: 1\nname: {name}\nversion: {version}\nexports: {{hello: , soak: }}\n"
    if "permissions" not in more:
        manifest += "permissions: {app: [documents.*]}\n"
    files = {"app.yaml": manifest + textwrap.dedent(more), "main.py": CODE % version}
    return {prefix + path: text for path, text in files.items()}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return buffer.getvalue()


class _Handler(SimpleHTTPRequestHandler):
    """Below /smart/, git's own server answers. The rest is plain files."""

    def do_GET(self):
        self.do_POST() if self.path.startswith("/smart/") else super().do_GET()

    def do_POST(self):
        path, _, query = self.path.removeprefix("/smart").partition("?")
        env = {
            "GIT_PROJECT_ROOT": self.directory,
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        run = subprocess.run(
            ["git", "http-backend"], input=body, env=os.environ | env, capture_output=True
        )
        head, _, content = run.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        self.send_response(int(headers.pop("Status", "200")[:3]))
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class Server:
    def __init__(self, folder):
        self.folder = folder
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder))
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def archive(self, name, files):
        (self.folder / name).write_bytes(files if isinstance(files, bytes) else zipped(files))
        return f"{self.url}/{name}"

    def git(self, repository, *arguments):
        author = "-c", "user.name=Test", "-c", "user.email=test@example.com"
        command = ["git", "-C", self.folder / repository, *author, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    def commit(self, repository, files, tag=None):
        """Gives the repository's smart address."""
        for path, text in files.items():
            (self.folder / repository / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / repository / path).write_text(text)
        self.git(repository, "init", "--initial-branch=trunk")
        self.git(repository, "add", "--all")
        self.git(repository, "commit", "--message=Change")
        if tag:
            self.git(repository, "tag", "--annotate", "--message=Release", tag)
        self.git(repository, "update-server-info")
        return f"{self.url}/smart/{repository}"
