"""A scripted Ollama server, and the set-up of Home Assistant's real Ollama integration."""

import json
import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from wcdcos_tools.harness import wait_until

MODEL = "scripted:latest"


def call(tool, /, **arguments):
    return tool, arguments


def finish(answer="Done.", **more):
    return call("finish", answer=answer, **more) if more else answer


class ScriptedOllama(ThreadingHTTPServer):
    """Answers each chat request with the next reply, and holds a request until there is one.

    A reply is a status to fail with, the model's text, a value that it writes as JSON, or a tuple
    of a tool's name and arguments, for a tool call.
    """

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies = queue.SimpleQueue()
        self.requests = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def script(self, *replies):
        """Start afresh. Requests that are still held get no answer."""
        self.replies, self.requests = queue.SimpleQueue(), []
        for reply in replies:
            self.replies.put(reply)

    def prompt(self, number=-1):
        return self.requests[number]["messages"][-1]["content"]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(200, {"models": [{"name": MODEL, "model": MODEL}]})

    def do_POST(self):
        replies = self.server.replies
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.authorization = self.headers["Authorization"]
        reply = replies.get()
        if isinstance(reply, int):
            return self._send(reply, {"error": "the model ran out of memory"})
        message = {"role": "assistant", "content": ""}
        if isinstance(reply, tuple):
            message["tool_calls"] = [{"function": {"name": reply[0], "arguments": reply[1]}}]
        else:
            message["content"] = reply if isinstance(reply, str) else json.dumps(reply)
        return self._send(200, {"model": MODEL, "message": message, "done": True})

    def _send(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode() + b"\n")

    def log_message(self, *_):
        pass


def add_model(ha, entry_id, kind, name, model=MODEL, **options):
    """Add an `ai_task_data` or `conversation` model as a user would, and give its entity."""
    flows = "/api/config/config_entries/subentries/flow"
    step = ha.rest("POST", flows, {"handler": [entry_id, kind]})
    step = ha.rest("POST", f"{flows}/{step['flow_id']}", {"name": name, "model": model, **options})
    assert step["type"] == "create_entry", step
    entity = f"{kind.removesuffix('_data')}.{name}"
    wait_until(lambda: ha.state(entity) not in (None, "unavailable"), entity)
    saved = ha.config / ".storage" / "core.config_entries"
    wait_until(lambda: f'"{name}"' in saved.read_text(), "the model to be saved")
    return entity
