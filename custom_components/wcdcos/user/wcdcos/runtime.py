"""What `ctx` and the interpreters need from the worker that runs their job."""

from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Protocol

from .values import Json

if TYPE_CHECKING:
    from .functions import Runnable

type RecordKey = tuple[int, str]
"""The `seq` and the digest of a recorded call."""

in_step: ContextVar[Process | None] = ContextVar("in_step", default=None)
"""Inside a step: the process that it belongs to."""

collected: ContextVar[list[RecordKey] | None] = ContextVar("collected", default=None)
"""A branch that sets this to a list finds the keys of its calls in it."""


class StartOver(BaseException):
    """Ends a run so that the job begins again with these arguments."""

    def __init__(self, arguments: dict[str, Json]) -> None:
        self.arguments = arguments


class Process(Protocol):
    """One execution of a job. `worker/process.py` has the meaning of each method."""

    id: str
    app: str
    start: dict[str, Json]
    runnable: Runnable
    cursors: dict[str, int]
    calls_made: int

    @property
    def is_replaying(self) -> bool: ...
    async def call(
        self,
        syscall: str,
        arguments: dict[str, Json],
        label: str = "",
        *,
        idle: bool = False,
        identity: dict[str, Json] | None = None,
        outside: bool = False,
    ) -> Json: ...
    async def tell(self, syscall: str, arguments: str, label: str) -> None: ...
    def note_failure(self, error: BaseException) -> None: ...
    async def request(self, syscall: str, arguments: dict[str, Json]) -> Json: ...
    def gathered(self, job_id: str) -> Awaitable[list[Json]]: ...
    def notify(self, syscall: str, arguments: dict[str, Json]) -> None: ...
    def log(self, text: str, level: str) -> None: ...
    async def step(self, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any: ...
    async def retrying(self, attempt: Callable[[Exception | None], Awaitable[Json]]) -> Json: ...
    async def back_off(
        self, tries: int, cause: str, deadline: float | None, seqs: list[int]
    ) -> bool: ...
    async def start_over_keeping(
        self, kept: list[RecordKey], arguments: dict[str, Json]
    ) -> None: ...
