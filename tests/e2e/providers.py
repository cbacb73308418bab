"""Scripted servers for four model providers, after the docs of each one's API.

Each refuses what its provider refuses: a tool's name that it does not allow, a call without its
result, and thinking that does not come back with its signature.
"""

import base64
import itertools
import json
import queue
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

THOUGHT = "Let me see."
SIGNATURE = base64.b64encode(b"signed by the provider").decode()
TOKENS_IN, TOKENS_OUT = 120, 30


@dataclass
class Say:
    text: str = ""
    calls: list = field(default_factory=list)
    """Each a name and its arguments. A reply with calls has thought first."""
    stop: str | None = None
    """`refusal` or `length`."""


class BadRequest(Exception):
    pass


def require(condition, message):
    if not condition:
        raise BadRequest(message)


def require_names(names, pattern=r"[a-zA-Z0-9_-]{1,64}"):
    require(all(re.fullmatch(pattern, it) for it in names), f"A tool's name is invalid: {names}")


def events(items, named=True):
    head = "event: {}\n" if named else ""
    text = "".join(f"{head.format(it.get('type'))}data: {json.dumps(it)}\n\n" for it in items)
    return "text/event-stream", text


class Provider(ThreadingHTTPServer):
    """Answers each request with the next `Say` or status, and holds it until there is one."""

    daemon_threads = True
    tries = 1
    """How often its client library sends a request before it gives up."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.numbers = itertools.count(1)
        self.script()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def script(self, *replies):
        self.replies, self.requests, self.refused = queue.SimpleQueue(), [], []
        for reply in replies:
            self.replies.put(reply)


class Ollama(Provider):
    def models(self):
        return {"models": [{"name": "scripted:latest", "model": "scripted:latest"}]}

    def check(self, request):
        for message in request["messages"]:
            require(not message.get("tool_calls") or message["thinking"] == THOUGHT, "No thinking")

    def results(self, request):
        return [it["content"] for it in request["messages"] if it["role"] == "tool"]

    def pictures(self, request):
        return [base64.b64decode(it) for m in request["messages"] for it in m.get("images", ())]

    def error(self, status, message):
        return {"error": message}

    def stream(self, say):
        parts = [{"thinking": THOUGHT}] if say.calls else []
        parts += [{"content": say.text}]
        parts += [{"tool_calls": [{"function": {"name": n, "arguments": a}}]} for n, a in say.calls]
        lines = [
            {"message": {"role": "assistant", "content": ""} | it, "done": False} for it in parts
        ]
        end = {"done": True, "done_reason": "stop", "prompt_eval_count": TOKENS_IN}
        lines.append({"message": {"role": "assistant", "content": ""}} | end)
        return "application/x-ndjson", "".join(json.dumps(it) + "\n" for it in lines)


class Anthropic(Provider):
    tries = 3

    def models(self):
        yes, no = {"supported": True}, {"supported": False}
        types = {"adaptive": yes, "disabled": yes, "enabled": no, "between_tools": no}
        able = {"thinking": yes | {"types": types}, "image_input": yes, "pdf_input": yes}
        able |= {"effort": no, "server_tools": {"code_execution": no, "web_search": no}}
        model = {"type": "model", "id": "claude-haiku-5-5", "display_name": "Haiku"}
        model |= {"created_at": "2026-01-01T00:00:00Z", "lifecycle": "active"}
        return {"data": [model | {"capabilities": able}], "has_more": False}

    def _blocks(self, message, kind):
        content = message["content"]
        return [it for it in content if it["type"] == kind] if isinstance(content, list) else []

    def check(self, request):
        require_names([it["name"] for it in request.get("tools", ())])
        for message, following in itertools.pairwise([*request["messages"], {"content": ""}]):
            if calls := [it["id"] for it in self._blocks(message, "tool_use")]:
                answered = [it["tool_use_id"] for it in self._blocks(following, "tool_result")]
                require(calls == answered, "tool_use ids were found without tool_result blocks")
                thought = {"type": "thinking", "thinking": THOUGHT, "signature": SIGNATURE}
                require(message["content"][0] == thought, "Expected `thinking` to come first")

    def results(self, request):
        return [b["content"] for it in request["messages"] for b in self._blocks(it, "tool_result")]

    def pictures(self, request):
        blocks = [b for it in request["messages"] for b in self._blocks(it, "image")]
        return [base64.b64decode(it["source"]["data"]) for it in blocks]

    def error(self, status, message):
        kind = "rate_limit_error" if status == 429 else "invalid_request_error"
        return {"type": "error", "error": {"type": kind, "message": message}}

    def stream(self, say):
        blocks = []
        if say.calls:
            deltas = [{"type": "thinking_delta", "thinking": THOUGHT}]
            deltas.append({"type": "signature_delta", "signature": SIGNATURE})
            blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, deltas))
        if say.text:
            blocks.append(
                ({"type": "text", "text": ""}, [{"type": "text_delta", "text": say.text}])
            )
        for name, arguments in say.calls:
            start = {"type": "tool_use", "id": f"toolu_{next(self.numbers)}", "name": name}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
            blocks.append((start | {"input": {}}, [delta]))
        message = {"id": f"msg_{next(self.numbers)}", "type": "message", "role": "assistant"}
        message |= {"model": "claude-haiku-5-5", "content": []}
        usage = {"input_tokens": TOKENS_IN, "output_tokens": 1}
        items = [{"type": "message_start", "message": message | {"usage": usage}}]
        for index, (block, deltas) in enumerate(blocks):
            items.append({"type": "content_block_start", "index": index, "content_block": block})
            items += [{"type": "content_block_delta", "index": index, "delta": it} for it in deltas]
            items.append({"type": "content_block_stop", "index": index})
        normal = "tool_use" if say.calls else "end_turn"
        stop = {"refusal": "refusal", "length": "max_tokens"}.get(say.stop, normal)
        end = {"delta": {"stop_reason": stop}, "usage": {"output_tokens": TOKENS_OUT}}
        return events([*items, {"type": "message_delta"} | end, {"type": "message_stop"}])


class OpenAI(Provider):
    tries = 3

    def models(self):
        return {"object": "list", "data": []}

    def _items(self, request, kind):
        return [it for it in request["input"] if it["type"] == kind]

    def check(self, request):
        require_names([it["name"] for it in request.get("tools", ())])
        calls, outputs = (
            [it["call_id"] for it in self._items(request, kind)]
            for kind in ("function_call", "function_call_output")
        )
        require(calls == outputs, "No tool output found for function call")
        is_signed = False
        for item in request["input"]:
            if item["type"] in ("reasoning", "function_call_output"):
                is_signed = item.get("encrypted_content") == SIGNATURE
            require(is_signed or item["type"] != "function_call", "No reasoning item for a call")

    def results(self, request):
        return [it["output"] for it in self._items(request, "function_call_output")]

    def pictures(self, request):
        lists = [it["content"] for it in request["input"] if isinstance(it.get("content"), list)]
        urls = [it["image_url"] for parts in lists for it in parts if it["type"] == "input_image"]
        return [base64.b64decode(it.partition(",")[2]) for it in urls]

    def error(self, status, message):
        code = "rate_limit_exceeded" if status == 429 else None
        return {"error": {"message": message, "type": "requests", "param": None, "code": code}}

    def stream(self, say):
        items = []

        def add(item, *between):
            item["id"] = f"item_{next(self.numbers)}"
            place = {"output_index": len(items), "item_id": item["id"]}
            items.append(place | {"type": "response.output_item.added", "item": item})
            items.extend(place | it for it in between)
            items.append(place | {"type": "response.output_item.done", "item": item})

        if say.calls:
            summary = [{"type": "summary_text", "text": THOUGHT}]
            add(
                {"type": "reasoning", "summary": summary, "encrypted_content": SIGNATURE},
                {
                    "type": "response.reasoning_summary_text.delta",
                    "summary_index": 0,
                    "delta": THOUGHT,
                },
            )
        if say.text:
            add(
                {"type": "message", "role": "assistant", "content": [], "status": "completed"},
                {"type": "response.output_text.delta", "content_index": 0, "delta": say.text},
            )
        for name, arguments in say.calls:
            call = {"type": "function_call", "call_id": f"call_{next(self.numbers)}", "name": name}
            add(
                call | {"arguments": ""},
                {"type": "response.function_call_arguments.delta", "delta": json.dumps(arguments)},
                {
                    "type": "response.function_call_arguments.done",
                    "arguments": json.dumps(arguments),
                },
            )
        response = {"output": [], "usage": {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT}}
        if reason := {"refusal": "content_filter", "length": "max_output_tokens"}.get(say.stop):
            response["incomplete_details"] = {"reason": reason}
        end = "response.incomplete" if reason else "response.completed"
        return events([*items, {"type": end, "response": response}])


class Google(Provider):
    def __init__(self):
        self.files = {}
        super().__init__()

    def models(self):
        return {"name": "models/gemini", "models": []}

    def _parts(self, content, kind):
        return [it[kind] for it in content["parts"] if kind in it]

    def _require_types(self, schema):
        require("type" in schema, "A schema didn't specify the schema type field")
        for part in filter(None, (schema.get("items"), *schema.get("properties", {}).values())):
            self._require_types(part)

    def check(self, request):
        tools = [it for tool in request.get("tools", ()) for it in tool["functionDeclarations"]]
        require_names([it["name"] for it in tools], r"[a-zA-Z_][a-zA-Z0-9_.:-]{0,63}")
        for tool in tools:
            self._require_types(tool.get("parameters", {"type": "OBJECT"}))
        for content, following in itertools.pairwise([*request["contents"], {"parts": []}]):
            if calls := [it["name"] for it in self._parts(content, "functionCall")]:
                answered = [it["name"] for it in self._parts(following, "functionResponse")]
                require(calls == answered, "The function responses do not match the calls")
                first = next(it for it in content["parts"] if "functionCall" in it)
                require(first.get("thoughtSignature") == SIGNATURE, "Missing a thought_signature")

    def results(self, request):
        parts = [p for it in request["contents"] for p in self._parts(it, "functionResponse")]
        return [json.dumps(it["response"]) for it in parts]

    def pictures(self, request):
        parts = [p for it in request["contents"] for p in self._parts(it, "fileData")]
        return [self.files[it.get("fileUri") or it["file_uri"]] for it in parts]

    def error(self, status, message):
        name = "RESOURCE_EXHAUSTED" if status == 429 else "INVALID_ARGUMENT"
        return {"error": {"code": status, "message": message, "status": name}}

    def upload(self, headers, body):
        """The resumable upload: a request that starts it, and one with the content."""
        if headers["X-Goog-Upload-Command"] == "start":
            return {"X-Goog-Upload-URL": f"{self.url}/upload/content"}, {}
        uri = f"{self.url}/v1beta/files/{next(self.numbers)}"
        self.files[uri] = body
        file = {"name": "files/it", "uri": uri, "mimeType": "image/png", "state": "ACTIVE"}
        return {"X-Goog-Upload-Status": "final"}, {"file": file}

    def stream(self, say):
        parts = [{"text": THOUGHT, "thought": True}] if say.calls else []
        parts += [{"text": say.text}] if say.text else []
        calls = [{"functionCall": {"name": name, "args": it}} for name, it in say.calls]
        parts += [it | {"thoughtSignature": SIGNATURE} for it in calls[:1]] + calls[1:]
        stop = {"refusal": "SAFETY", "length": "MAX_TOKENS"}.get(say.stop, "STOP")
        candidate = {"content": {"role": "model", "parts": parts}, "finishReason": stop}
        usage = {"promptTokenCount": TOKENS_IN, "candidatesTokenCount": TOKENS_OUT}
        return events([{"candidates": [candidate], "usageMetadata": usage}], named=False)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send_json(200, self.server.models())

    def do_POST(self):
        server, replies = self.server, self.server.replies
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.startswith("/upload/"):
            headers, answer = server.upload(self.headers, body)
            return self._send_json(200, answer, headers)
        server.requests.append(request := json.loads(body))
        try:
            server.check(request)
        except BadRequest as error:
            server.refused.append(str(error))
            return self._send_json(400, server.error(400, str(error)))
        reply = replies.get()
        if isinstance(reply, int):
            return self._send_json(reply, server.error(reply, "Slow down"), {"retry-after-ms": "1"})
        return self._send(200, *server.stream(reply))

    def _send_json(self, status, body, headers=None):
        self._send(status, "application/json", json.dumps(body), headers)

    def _send(self, status, kind, text, headers=None):
        self.send_response(status)
        for name, value in ({"Content-Type": kind} | (headers or {})).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass
