"""One turn of a conversation with a model, with the provider's own tool calls."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TypedDict, Unpack

from .errors import ActionFailed, TimedOut
from .functions import Duration, seconds_of
from .runtime import Process
from .schema import Schema
from .values import Json

type Message = dict[str, Json]


class TurnOptions(TypedDict, total=False):
    """The options of `ctx.turn`."""

    model: str | None
    """An `ai_task` entity. By default, Home Assistant's preferred one."""
    timeout: Duration | None
    """Raise `TimeoutError` after this long, and do not try again."""
    output: Schema | None
    """In place of tools: a JSON Schema that the reply's text is asked to fit."""
    daily_calls: int | None
    """Fail with `daily_limit` once this function has made so many model calls today."""
    daily_tokens: int | None


@dataclass(frozen=True)
class ToolCall:
    """What a model asks for. Nothing has checked its name or its arguments."""

    id: str
    name: str
    arguments: Json

    def result(self, value: Json, *, error: bool = False) -> Message:
        """The message that answers it."""
        return {"role": "tool", "id": self.id, "name": self.name, "result": value, "error": error}


@dataclass(frozen=True)
class Reply:
    text: str
    calls: list[ToolCall]
    input_tokens: int
    output_tokens: int
    estimated: bool
    """Whether the provider gave no counts, so that ours are estimates."""
    started_at: float
    finished_at: float
    kept: Json = None
    """Where the kernel keeps the model's thinking, and about how many tokens that is."""

    @property
    def message(self) -> Message:
        """What to add to the messages of the next turn."""
        calls = [asdict(call) for call in self.calls]
        return {"role": "assistant", "text": self.text, "calls": calls, "kept": self.kept}


class _OutOfTime(TimedOut):
    retryable = False


class _Final(ActionFailed):
    retryable = False


async def call_model(
    process: Process, syscall: str, request: dict[str, Json], identity: Json = None
) -> Json:
    """Try again after a provider's failure, but not after what would only cost the same again."""

    async def attempt(_: object) -> Json:
        try:
            return await process.call(syscall, request, identity=identity)
        except TimedOut as error:
            raise _OutOfTime("The model did not answer in time.") from error
        except ActionFailed as error:
            if error.code in ("model_refused", "answer_cut_off"):
                raise _Final(error.message, code=error.code) from error
            raise

    return await process.retrying(attempt)


async def take_turn(
    process: Process,
    messages: Sequence[Mapping[str, Json]],
    tools: Sequence[Mapping[str, Json]],
    identity: Json = None,
    **options: Unpack[TurnOptions],
) -> Reply:
    request = {"messages": list(messages), "tools": list(tools), **options}
    request["timeout"] = seconds_of(options.get("timeout"))
    answer = await call_model(process, "ha.turn", request, identity)
    return Reply(**answer | {"calls": [ToolCall(**call) for call in answer["calls"]]})
