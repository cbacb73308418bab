"""Lets one function of a prompt and a schema stand in for a model that takes turns."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ..schema import Schema
from ..values import Json, dumps


@dataclass
class ApiTool:
    """A tool of an LLM API. `run` takes its arguments, and may be `async`."""

    run: Callable[[dict[str, Json]], Any]
    read_only: bool = False
    description: str = ""
    parameters: Schema = field(default_factory=dict)


def prompt_of(turn: Mapping[str, Json]) -> str:
    """All that a model would see, as one text."""
    lines = [
        f"- {it['name']}: {it.get('description', '')} {dumps(it.get('parameters', {}))}"
        for it in turn["tools"]
    ]
    for message in turn["messages"]:
        if message["role"] == "tool":
            outcome = "failed" if message.get("error") else "returned"
            lines.append(f"{message['name']} {outcome}: {dumps(message.get('result'))}")
        elif message.get("text"):
            lines.append(message["text"])
        lines += [
            f"You called {it['name']}: {dumps(it['arguments'])}" for it in message.get("calls", ())
        ]
        lines += [f"Attached: {it['path']}" for it in message.get("attachments", ())]
    return "\n".join(lines)


def schema_of(turn: Mapping[str, Json]) -> Schema:
    """That of one call."""
    tools = {it["name"]: it.get("parameters", {}) for it in turn["tools"]}
    answer = tools.pop("finish", turn["output"] or {"type": "object"})
    tool = {"type": "string", "enum": [*tools, "finish"]}
    properties = {"tool": tool, "arguments": {"type": "object"}, "answer": answer}
    return {"type": "object", "properties": properties, "required": ["tool"]}


def reply_of(given: Json, name: str) -> dict[str, Json]:
    """From a text, a call or a list of calls. `name` makes the ids of the calls unique."""
    calls = given if isinstance(given, list) else [given]
    if not all(isinstance(it, dict) and isinstance(it.get("tool"), str) for it in calls):
        return {"text": given if isinstance(given, str) else dumps(given), "calls": []}
    made = [
        {"id": f"call_{name}_{number}", "name": call["tool"], "arguments": _arguments_of(call)}
        for number, call in enumerate(calls)
    ]
    return {"text": "", "calls": made}


def _arguments_of(call: dict[str, Json]) -> Json:
    arguments = call.get("answer" if call["tool"] == "finish" else "arguments") or {}
    if isinstance(arguments, str):
        with suppress(ValueError):
            return json.loads(arguments)
    return arguments
