"""Serves `ctx.turn`: our messages and tools in Home Assistant's terms, and the reply in ours."""

import json
import re
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import probatio
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import llm

from ...kernel import HostCall, Kernel
from ...user.wcdcos.tokens import tokens_in
from ...user.wcdcos.values import Json, dumps
from ..compat import model_turns
from .attachments import copied
from .devices.actors import context_for
from .devices.observing import as_json
from .model_choice import chosen_model, failure_of
from .structures import Structure

if TYPE_CHECKING:
    from homeassistant.components.conversation import Content

type Message = dict[str, Json]

_LONGEST_NAME = 64
_MOST_ATTACHMENTS = 10
# Anthropic's integration takes a result with one of these names for one of Anthropic's own tools.
_TAKEN = ("web_search", "web_fetch", "code_execution")
_GOOGLE = "google_generative_ai_conversation"


class _Tools:
    """The providers take no dot in a name, and only plain types."""

    def __init__(self, tools: list[dict[str, Json]]) -> None:
        self.offered: list[llm.Tool] = []
        self._names: dict[str, str] = {}
        self._structures: dict[str, Structure] = {}
        for tool in tools:
            name, parameters = self.for_provider(tool["name"]), None
            if tool.get("parameters", {}).get("properties"):
                structure = self._structures[name] = Structure(
                    tool["parameters"] | {"type": "object"}
                )
                parameters = structure.for_provider()
            about = tool.get("description") or tool["name"]
            self.offered.append(
                model_turns.OfferedTool(name, about, parameters or probatio.Schema({}))
            )

    def for_provider(self, name: str) -> str:
        plain = re.sub(r"[^A-Za-z0-9_-]", "_", name)
        if (
            not 0 < len(plain) <= _LONGEST_NAME
            or plain in _TAKEN
            or self._names.get(plain, name) != name
        ):
            plain = f"{plain[: _LONGEST_NAME - 9]}_{zlib.crc32(name.encode()):08x}"
        self._names[plain] = name
        return plain

    def call_of(self, given: llm.ToolInput) -> dict[str, Json]:
        name, arguments = given.tool_name, as_json(given.tool_args or {})
        if structure := self._structures.get(name):
            arguments = structure.restore(arguments)
        return {"id": given.id, "name": self._names.get(name, name), "arguments": arguments}


async def serve(hass: HomeAssistant, kernel: Kernel, call: HostCall) -> Json:
    request = call.arguments
    files = [it for message in request["messages"] for it in message.get("attachments", ())]
    files = files[-_MOST_ATTACHMENTS:]
    model = chosen_model(hass, request["model"], bool(files))
    tools = _Tools(request["tools"])
    structure = request["output"] and Structure(request["output"])
    try:
        platform = model_turns.platform_of(hass, model)
    except HomeAssistantError as error:
        raise failure_of(model, error) from None
    async with copied(hass, kernel, files) as copies:
        by_place = {dumps(place): copy for place, copy in zip(files, copies, strict=True)}
        contents = _contents(_fit_for(platform, request["messages"]), model, tools, by_place)
        outcome = await model_turns.ask_once(
            *(hass, model, call.function, contents, tools.offered),
            structure.for_provider() if structure else None,
            await context_for(hass, call),
        )
    counts = {it: outcome.stats.get(it) for it in ("input_tokens", "output_tokens")}
    if outcome.error:
        raise failure_of(model, outcome.error, **counts) from None
    replies = [it for it in outcome.added if it.role == "assistant"]
    text = "".join(it.content or "" for it in replies)
    if not replies and outcome.data is not None:
        text = outcome.data if isinstance(outcome.data, str) else dumps(as_json(outcome.data))
    if structure:
        with suppress(ValueError, RecursionError):
            text = dumps(structure.restore(json.loads(text)))
    calls = [it for reply in replies for it in reply.tool_calls or () if not it.external]
    answer = counts | {"text": text, "calls": [tools.call_of(it) for it in calls]}
    if len(outcome.added) > 1 or any(it.native or it.thinking_content for it in replies):
        parts = as_json([model_turns.stored(it) for it in outcome.added])
        size = tokens_in([it.get("thinking") or it.get("result") or "" for it in parts])
        answer["thoughts"] = {"model": model, "parts": parts, "tokens": size}
    return answer


def _fit_for(platform: str, messages: list[Message]) -> list[Message]:
    system = "\n\n".join(it.get("text", "") for it in messages if it["role"] == "system")
    rest = [it for it in messages if it["role"] != "system"]
    files = [it for message in rest for it in message.get("attachments", ())]
    if files and platform != "ollama":
        # The others look at the attachments of the last message only.
        rest = [it | {"attachments": []} for it in rest]
        if rest[-1]["role"] != "user":
            rest.append({"role": "user", "text": "Here are the attachments from above again."})
        rest[-1] = rest[-1] | {"attachments": files}
    elif platform == _GOOGLE and rest[-1]["role"] != "user":
        rest.append({"role": "user", "text": "Go on."})
    return [{"role": "system", "text": system or "You are a helpful assistant."}, *rest]


def _contents(
    messages: list[Message], model: str, tools: _Tools, copies: Mapping[str, tuple[Path, str]]
) -> list[Content]:
    # Imported only once Home Assistant has, as it brings in all of Assist.
    from homeassistant.components import conversation

    contents: list[Content] = []
    for message in messages:
        role, text, kept = message["role"], message.get("text", ""), message.get("kept")
        if role == "system":
            contents.append(conversation.SystemContent(text))
        elif role == "user":
            found = filter(None, map(copies.get, map(dumps, message.get("attachments", ()))))
            files = [conversation.Attachment(path.name, kind, path) for path, kind in found]
            contents.append(conversation.UserContent(text, files or None))
        elif role == "tool":
            value, name = message.get("result"), tools.for_provider(message["name"])
            data = value if isinstance(value, dict) else {"result": value}
            result = llm.ToolResult(data=data, error=message.get("error", False))
            contents.append(conversation.ToolResultContent(model, message["id"], name, result))
        elif kept and kept["model"] == model:
            contents += [model_turns.restored(part, model) for part in kept["parts"]]
        else:
            calls = [
                llm.ToolInput(
                    tools.for_provider(it["name"]),
                    it["arguments"] if isinstance(it["arguments"], dict) else {},
                    it["id"],
                )
                for it in message.get("calls", ())
            ]
            contents.append(conversation.AssistantContent(model, text or None, None, calls or None))
    return contents
