"""What a syscall is, and what its handler is given."""

import inspect
from annotationlib import Format
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Annotated, Any, Generic, TypeVar

from ...user.wcdcos.hints import hints_of, parameters_schema
from ...user.wcdcos.schema import Schema
from ...user.wcdcos.values import Json
from .app import App
from .database import Row
from .identity import Identity
from .offload import Done
from .state import CoreState

TEN_YEARS = 10 * 366 * 86_400

type Name = Annotated[str, {"minLength": 1, "maxLength": 255}]
type Seconds = Annotated[float, {"minimum": 0, "maximum": TEN_YEARS}]
type PageSize = Annotated[int, {"minimum": 1, "maximum": 1000}]
type Turn = Annotated[int, {"minimum": 0, "maximum": 2**62}]
"""A document's version, a message's id, a position in a channel or a claim on a cache's entry."""
type Arguments = dict[str, Any]

# Spelled out, as mypy infers no covariance for a field that can be assigned.
S_co = TypeVar("S_co", bound=CoreState, default=CoreState, covariant=True)


@dataclass(eq=False, slots=True)
class Process:
    """One execution of a job, as the handlers of its calls see it."""

    job: int
    number: int
    app: str
    function: str
    pipeline: int
    depth: int
    caller: str
    origin: str
    context: str | None
    timeout: float | None
    settings: dict[str, Json]
    version: App
    """The version of its app that it runs."""
    narrowed: str | None = None
    """The narrower grants that it is under, as they are stored."""
    stored_in_margin: int = 0
    """The bytes that it has stored while the disk was nearly full."""
    has_own_definition: bool = False
    """Format 1 recorded its text, which may need helpers that no version describes."""
    secrets_read: dict[str, str] = field(default_factory=dict)
    """Their names, by value."""


@dataclass(slots=True)
class Request(Generic[S_co]):
    system: S_co
    who: Identity
    process: Process | None = None
    """The job that asks, if it is one."""
    seq: int | None = None
    has_seen_cancel: bool = False
    recorded: bool = False
    context: str | None = None
    """The id of the Home Assistant context that led to it."""
    offloaded: Done | None = None
    """The slow work that this same call offloaded."""
    attached: Arguments | None = None
    """Arguments that the kernel adds to a submit. They have passed the limits as other things."""
    jobs: Sequence[Row] = ()
    """The heads of the jobs that it names, as its check has loaded them."""

    # For the audit entry. The handler fills in what it knows.
    scope: str | None = None
    subject: int | None = None
    detail: dict[str, Json] = field(default_factory=dict)
    changed: bool = True

    @property
    def job(self) -> Process:
        """The asking job, in a handler that only jobs may call."""
        assert self.process is not None
        return self.process


@dataclass(frozen=True, slots=True)
class Wait:
    """A handler's way to answer later. The call stays open in the job's record."""

    state: Json = None
    timeout: float | None = None
    topic: str | None = None
    idle: bool = True


class Kind(Enum):
    READ = auto()
    """Recorded, and forgotten by a rerun if no effect followed it."""
    EFFECT = auto()
    """Recorded and audited. It happens exactly once."""
    KEPT = auto()
    """Recorded and kept like an effect, but it changes nothing worth an audit entry."""
    DIRECT = auto()
    """Never recorded."""


type Check = Callable[[Request[Any], Arguments], None]


def arguments_schema(handler: Callable[..., Json]) -> Schema:
    """The schema of what a handler takes after its request."""
    _, *parameters = inspect.signature(handler, annotation_format=Format.STRING).parameters.values()
    return parameters_schema(parameters, hints_of(handler))


@dataclass(slots=True)
class Syscall:
    handler: Callable[..., Json]
    needs: Check
    """Raises `PermissionDenied` unless the caller may make this call."""
    kind: Kind
    audited: bool = False
    """Audit it although it is no `EFFECT`."""
    stores: bool = False
    """Its arguments are stored for others to read, so it is refused if they hold a secret."""
    moves_files: bool = False
    """It waits while a backup is being made."""
    grows: bool = False
    """It takes up disk, so it must leave the room that is kept free."""
    frees: bool = False
    """It stops or deletes something, so it may use the reserve of a full disk."""
    batched: bool = False
    """The jobs that a stream of these calls submits may start in groups."""
    in_steps: bool = False
    """A step may call it although it is an effect, as doing so twice is harmless."""
    in_trials: bool = False
    """It only reads, and every replay makes it again, so a trial replay may too."""
    runs_on: bool = False
    """It stays open when its job stops waiting: made again, it would start anew."""
    schema: Schema = field(init=False)

    def __post_init__(self) -> None:
        self.schema = arguments_schema(self.handler)
        self.audited |= self.kind is Kind.EFFECT
