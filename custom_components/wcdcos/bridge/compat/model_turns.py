"""One request to an AI Task's provider, with our own history and tools.

Home Assistant only offers a loop of requests that runs the tools itself, in memory. A chat log that
runs no tool ends that loop after its first request.
"""

import inspect
import sys
from collections.abc import AsyncGenerator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from json import JSONDecodeError
from typing import TYPE_CHECKING, Any

import probatio
from homeassistant.core import Context, HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import llm
from homeassistant.util.ulid import ulid_now

from ...user.wcdcos.values import Json
from ..setup.runtime import DOMAIN
from . import Reliance

if TYPE_CHECKING:
    from homeassistant.components.conversation import Content

_PROVIDERS = ("homeassistant.components.", "openai.types.", "anthropic.types.", "google.genai.")


def _looks_right(hass: HomeAssistant) -> bool:
    from homeassistant.components.ai_task import AITaskEntity
    from homeassistant.components.ai_task.const import DATA_COMPONENT
    from homeassistant.components.conversation import ChatLog

    parameters = list(inspect.signature(AITaskEntity._async_generate_data).parameters)
    return (
        parameters == ["self", "task", "chat_log"]
        and inspect.isasyncgenfunction(ChatLog.async_add_assistant_content)
        and callable(ChatLog.async_trace)
        and callable(hass.data[DATA_COMPONENT].get_entity)
    )


TURNS = Reliance("model turns", _looks_right, "Agents and ctx.turn cannot ask a model.", "ai_task")


class OfferedTool(llm.Tool):
    """A tool that is only shown. Its calls are made by jobs, later."""

    integration = DOMAIN

    def __init__(self, name: str, description: str, parameters: probatio.Schema) -> None:
        self.name, self.description, self.parameters = name, description, parameters

    async def async_call(self, *_: object) -> llm.ToolResult:
        return llm.ToolResult(data={})


@dataclass(slots=True, kw_only=True)
class _Offer(llm.API):
    tools: list[llm.Tool]

    async def async_get_api_instance(self, llm_context: llm.LLMContext) -> llm.APIInstance:
        return llm.APIInstance(self, "", llm_context, self.tools)


@dataclass
class Outcome:
    added: list[Content] = field(default_factory=list)
    data: Any = None
    """What the entity gave back. One that writes nothing to the log has its answer here."""
    stats: dict[str, Any] = field(default_factory=dict)
    error: HomeAssistantError | None = None


@cache
def _log_class() -> Any:
    from homeassistant.components.conversation import ChatLog

    class OneTurn(ChatLog):
        stats: dict[str, Any]

        async def async_add_assistant_content(
            self, content: Any, /, tool_call_tasks: Any = None
        ) -> AsyncGenerator[Any]:
            self.content.append(content)
            results: list[Any] = []
            for result in results:
                yield result

        def async_add_assistant_content_without_tools(self, content: Any) -> None:
            # Unlike Home Assistant's, this does not tell those who watch its chat logs.
            self.content.append(content)

        def async_trace(self, agent_details: dict[str, Any]) -> None:
            self.stats |= agent_details.get("stats", {})

    return OneTurn


def platform_of(hass: HomeAssistant, model: str) -> str:
    return str(_entity(hass, model).platform.platform_name)


def _entity(hass: HomeAssistant, model: str) -> Any:
    TURNS.require()
    from homeassistant.components.ai_task.const import DATA_COMPONENT

    if (entity := hass.data[DATA_COMPONENT].get_entity(model)) is None:
        raise HomeAssistantError("It is not loaded.")
    return entity


async def ask_once(
    hass: HomeAssistant,
    model: str,
    name: str,
    contents: Sequence[Content],
    tools: list[llm.Tool],
    structure: probatio.Schema | None,
    context: Context,
) -> Outcome:
    from homeassistant.components.ai_task import GenDataTask

    entity = _entity(hass, model)
    log = _log_class()(hass, ulid_now(), list(contents))
    log.stats = {}
    if tools:
        offer = _Offer(hass=hass, id=DOMAIN, name=DOMAIN, tools=tools)
        about = llm.LLMContext(DOMAIN, context, None, "ai_task", None)
        log.llm_api = await offer.async_get_api_instance(about)
    last = next(it for it in reversed(contents) if it.role == "user")
    task = GenDataTask(name, last.content, structure, last.attachments)
    outcome = Outcome()
    try:
        outcome.data = (await entity._async_generate_data(task, log)).data
    except HomeAssistantError as error:
        outcome.error = None if isinstance(error.__cause__, JSONDecodeError) else error
    outcome.added, outcome.stats = log.content[len(contents) :], log.stats
    return outcome


def stored(content: Content) -> dict[str, Json]:
    """A part of a model's reply as JSON, with all that its provider wants to see again."""
    if content.role == "tool_result":
        result = asdict(content.result)
        return {"id": content.tool_call_id, "name": content.tool_name, "result": result}
    assert content.role == "assistant"
    kind: Any = type(content.native)
    native = None
    if content.native is not None and kind.__module__.startswith(_PROVIDERS):
        data = _adapter(kind).dump_python(content.native, mode="json", warnings=False)
        native = [kind.__module__, kind.__name__, data]
    calls = [asdict(call) for call in content.tool_calls or ()]
    thinking = content.thinking_content
    return {"text": content.content, "thinking": thinking, "calls": calls, "native": native}


def restored(part: dict[str, Json], model: str) -> Content:
    from homeassistant.components.conversation import AssistantContent, ToolResultContent

    if "result" in part:
        return ToolResultContent(model, part["id"], part["name"], llm.ToolResult(**part["result"]))
    native = None
    if part["native"]:
        module, name, data = part["native"]
        # After an update of Home Assistant, its class may be gone.
        if module.startswith(_PROVIDERS) and (kind := getattr(sys.modules.get(module), name, None)):
            native = _adapter(kind).validate_python(data)
    calls = [llm.ToolInput(**call) for call in part["calls"]] or None
    return AssistantContent(model, part["text"], part["thinking"], calls, native)


@cache
def _adapter(kind: Any) -> Any:
    # Every provider that has native parts brings it along.
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
