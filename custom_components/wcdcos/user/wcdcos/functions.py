"""`@function`, and the `Call` that describes a job before it is submitted."""

import dataclasses
import inspect
import re
from annotationlib import Format
from collections.abc import Awaitable, Callable, Mapping
from datetime import timedelta
from functools import cached_property
from types import UnionType
from typing import TYPE_CHECKING, Any, Concatenate, Protocol, Union, get_args, get_origin, overload

from .durations import read_duration
from .errors import Fatal, Invalid
from .hints import Hint, decode, encode, hints_of, parameters_schema, schema_of
from .schema import Schema
from .values import Json

if TYPE_CHECKING:
    from .context import Context

type Duration = float | timedelta | str | Mapping[str, float]

MOST_IN_A_BATCH = 1000
_MOST_SHAPES = 100
_FIELD_TYPES = ("str", "int", "float", "bool")

DEFINED: list[Function[..., Any]] = []
"""Every function made so far. The loader takes those that an app's import added."""


def seconds_of(duration: Duration | None) -> float | None:
    if isinstance(duration, str | Mapping):
        return read_duration(duration)
    return duration.total_seconds() if isinstance(duration, timedelta) else duration


class Call[R = Any]:
    """A request for work. `Call("accounting.totals", month="2026-11")` names any export."""

    __slots__ = ("arguments", "function", "returns", "tag")

    def __init__(self, function: str, /, **arguments: Json) -> None:
        self.function = function
        self.arguments = arguments
        self.returns: Hint = Any
        self.tag: str | None = None

    def __repr__(self) -> str:
        return f"Call({self.function!r})"

    if not TYPE_CHECKING:

        def __await__(self):
            raise Invalid(
                f"{self.function}(...) only describes a job. "
                f"Run it with: await (await ctx.submit({self.function}(...)))"
            )


class Runnable(Protocol):
    """What a worker can run: a function, a pipeline or an agent."""

    name: str
    backoff: float
    accepts: Mapping[str, Hint]

    def describe(self) -> dict[str, Json]:
        """Its kind, description, parameters (a schema), retries, timeout and concurrency."""

    async def run(self, ctx: Context, arguments: dict[str, Json]) -> Json: ...


class Function[**P, R]:
    """An app's function. Calling it only builds a `Call`."""

    def __init__(
        self,
        body: Callable[Concatenate[Context, P], Awaitable[R]],
        options: dict[str, Json],
        accepts: Mapping[str, Hint],
    ) -> None:
        self.body = body
        self.name: str = body.__name__
        self.backoff: float = options["backoff"]
        self.accepts = accepts
        self._options = options
        parameters = list(
            inspect.signature(body, annotation_format=Format.STRING).parameters.values()
        )
        if not inspect.iscoroutinefunction(body):
            raise TypeError(f'"{self.name}" must be defined with "async def".')
        if not parameters or parameters[0].annotation in _FIELD_TYPES:
            raise TypeError(f'"{self.name}" must take "ctx" as its first parameter.')
        if any(each.kind in (each.VAR_POSITIONAL, each.POSITIONAL_ONLY) for each in parameters[1:]):
            raise TypeError(f'Every parameter of "{self.name}" must have a name to call it by.')
        self._parameters = parameters[1:]
        self._fitting: set[tuple[object, ...]] = set()
        DEFINED.append(self)

    @cached_property
    def _signature(self) -> inspect.Signature:
        return inspect.Signature(self._parameters)

    @cached_property
    def _hints(self) -> dict[str, Hint]:
        return hints_of(self.body)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> Call[R]:
        if args and type(args[0]).__name__ == "Context":
            raise Invalid(
                f'Leave "ctx" out of {self.name}(...). '
                f"Run it with: await (await ctx.submit({self.name}(...)))"
            )
        # Whether arguments fit depends only on their number and names, and `bind` is slow.
        if (shape := (len(args), *kwargs)) not in self._fitting:
            try:
                self._signature.bind(*args, **kwargs)
            except TypeError as error:
                raise TypeError(f"{self.name}(): {error}") from None
            if len(self._fitting) < _MOST_SHAPES:
                self._fitting.add(shape)
        given = dict(zip(self._signature.parameters, args, strict=False)) | kwargs
        hints = self._hints
        call: Call[R] = Call(self.name)
        call.arguments = {key: encode(it, hints.get(key, Any)) for key, it in given.items()}
        call.returns = hints.get("return", Any)
        return call

    def describe(self) -> dict[str, Json]:
        parameters = parameters_schema(self._signature.parameters.values(), self._hints)
        return self._options | {
            "kind": "function",
            "description": _describe_fields(inspect.getdoc(self.body) or "", parameters),
            "parameters": parameters,
            "returns": schema_of(self._hints.get("return", Any)),
            "accepts": {name: schema_of(hint) for name, hint in self.accepts.items()},
        }

    async def run(self, ctx: Context, arguments: dict[str, Json]) -> Json:
        body: Callable[..., Awaitable[R]] = self.body
        given = {key: decode(it, self._hints.get(key, Any)) for key, it in arguments.items()}
        return encode(await body(ctx, **given), self._hints.get("return", Any))


class BatchFunction(Function[..., Any]):
    """It takes a list of dataclasses, and the fields of one are the parameters of one job."""

    def __init__(
        self, body: Callable[..., Any], options: dict[str, Json], accepts: Mapping[str, Hint]
    ) -> None:
        super().__init__(body, options, accepts)
        if type(options["batch"]) is not int or not 1 <= options["batch"] <= MOST_IN_A_BATCH:
            raise TypeError(f'"batch" must be a whole number from 1 to {MOST_IN_A_BATCH:,}.')
        if accepts:
            raise TypeError(f'"{self.name}" takes batches, so its jobs cannot accept messages.')
        hints = hints_of(body)
        taken = [_item_of(hints.get(it.name)) for it in self._parameters]
        if len(taken) != 1 or not dataclasses.is_dataclass(taken[0]):
            raise TypeError(
                f'"{self.name}" takes batches, so after "ctx" it needs one parameter: a list of '
                "a dataclass that is defined above it, as in readings: list[Reading]."
            )
        self._item: Hint = taken[0]
        outcome = _item_of(hints.get("return"))
        kinds = get_args(outcome) if isinstance(outcome, UnionType) else (outcome,)
        results = [it for it in kinds if not (isinstance(it, type) and issubclass(it, Exception))]
        self._result = Union[*results] if results else Any

    @cached_property
    def _signature(self) -> inspect.Signature:
        return inspect.signature(self._item)

    @cached_property
    def _hints(self) -> dict[str, Hint]:
        return hints_of(self._item) | {"return": self._result}

    async def run(self, ctx: Context, arguments: dict[str, Json]) -> Json:
        """For a job that had begun by itself before its function took batches."""
        [outcome] = await self.run_all(ctx, [arguments])
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def run_all(self, ctx: Context, calls: list[dict[str, Json]]) -> list[Json]:
        """For each job, its result or an exception."""
        outcomes: list[Json] = []
        items: dict[int, Any] = {}
        for at, arguments in enumerate(calls):
            try:
                items[at] = decode(arguments, self._item)
                outcomes.append(None)
            except Exception as error:
                outcomes.append(error)
        body: Callable[..., Awaitable[Any]] = self.body
        if not items or (given := await body(ctx, list(items.values()))) is None:
            return outcomes
        if not isinstance(given, list) or len(given) != len(items):
            raise Fatal(
                f"{self.name} got {len(items)} jobs, so it must return a list of as many results "
                "or exceptions, or else None."
            )
        for at, outcome in zip(items, given, strict=True):
            outcomes[at] = encode(outcome, self._result)
        return outcomes


def _item_of(hint: Hint) -> Hint:
    origin: Hint = get_origin(hint)
    return get_args(hint)[0] if origin is list and get_args(hint) else Any


def _describe_fields(docstring: str, parameters: Schema) -> str:
    """Move the lines of an `Args:` section into their fields, and give the text before it."""
    summary, *sections = re.split(r"^(Args|Returns|Raises):\s*$", docstring, flags=re.MULTILINE)
    entries = dict(zip(sections[::2], sections[1::2], strict=True)).get("Args", "")
    for _, name, text in re.findall(r"^( +)(\w+)[^:\n]*: (.*(?:\n\1 +.*)*)", entries, re.MULTILINE):
        if name in parameters["properties"]:
            parameters["properties"][name]["description"] = " ".join(text.split())
    return summary.strip()


class _Decorator(Protocol):
    def __call__[**P, R](
        self, body: Callable[Concatenate[Context, P], Awaitable[R]], /
    ) -> Function[P, R]: ...


@overload
def function[**P, R](
    body: Callable[Concatenate[Context, P], Awaitable[R]], /
) -> Function[P, R]: ...
@overload
def function(
    *,
    batch: int,
    retries: int = 0,
    backoff: Duration = 1,
    timeout: Duration | None = None,
    concurrency: int | None = None,
) -> Callable[[Callable[[Context, list[Any]], Awaitable[Any]]], Function[..., Any]]: ...
@overload
def function(
    *,
    retries: int = 0,
    backoff: Duration = 1,
    timeout: Duration | None = None,
    concurrency: int | None = None,
    accepts: Mapping[str, Hint] | None = None,
) -> _Decorator: ...
def function(
    body: Any = None,
    /,
    *,
    retries: int = 0,
    backoff: Duration = 1,
    timeout: Duration | None = None,
    concurrency: int | None = None,
    accepts: Mapping[str, Hint] | None = None,
    batch: int | None = None,
) -> Any:
    """Make an `async def f(ctx, ...)` runnable as a job.

    Args:
        retries: How often a failed step, action or run is tried again.
        backoff: The pause before the first retry. It doubles each time.
        timeout: The most running time that one execution may take. Waiting does not count.
        concurrency: How many of its jobs may be under way at once.
        accepts: The messages that a running job takes, as names and their types.
        batch: Take up to so many jobs at once, as a list of dataclasses.
    """
    options = {
        "retries": retries,
        "backoff": seconds_of(backoff),
        "timeout": seconds_of(timeout),
        "concurrency": concurrency,
    }
    if batch is not None:
        return lambda body: BatchFunction(body, options | {"batch": batch}, accepts or {})
    if body is not None:
        return Function(body, options, {})
    return lambda body: Function(body, options, accepts or {})
