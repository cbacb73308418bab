"""Sandboxed Jinja. Only a definition's own text is a template; what it gives is data."""

from collections.abc import Awaitable, Callable, Hashable, Iterable, Mapping, MutableMapping
from dataclasses import dataclass
from datetime import date, time, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any

import jinja2
from jinja2 import nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import missing

from ...errors import Invalid
from ...schema import Mismatch, Path
from ...values import ALWAYS_JSON, Json
from ...yamlfile import DefinitionError, YamlFile
from . import helpers
from .helpers import facts
from .helpers.states import StateObject, States

if TYPE_CHECKING:
    from ...context import Context


_SCALARS = ALWAYS_JSON | {int, float}


class _Missing(jinja2.ChainableUndefined):
    """A field that does not exist. It may be tested or given a default, but not used."""

    __slots__ = ()
    __iter__ = __str__ = __repr__ = __len__ = jinja2.Undefined._fail_with_undefined_error


class LeftOut(jinja2.ChainableUndefined):
    """An optional input that the caller did not give."""

    __slots__ = ()


class _Context(jinja2.runtime.Context):
    def resolve_or_missing(self, key: str) -> Any:
        found = super().resolve_or_missing(key)
        return self.environment.globals.get(key, found) if found is missing else found


class _Environment(ImmutableSandboxedEnvironment):
    context_class = _Context

    def getattr(self, obj: Any, attribute: str) -> Any:
        # A field may well be called "items" or "values".
        if isinstance(obj, States) or (isinstance(obj, dict) and attribute in obj):
            return obj[attribute]
        return super().getattr(obj, attribute)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> dict[str, Any]:
        # Each render would copy them, which takes longer than all the rest.
        return dict(d or {})

    def unsafe_undefined(self, obj: Any, attribute: str) -> jinja2.Undefined:
        raise jinja2.exceptions.SecurityError(f'a template may not use "{attribute}"')


def _at_render(functions: Mapping[str, Any]) -> dict[str, Any]:
    """Jinja works out a filter of constants once, when it compiles, unless it takes the context."""

    def wrap(function: Callable[..., Any]) -> Any:
        return jinja2.pass_context(lambda _, /, *args, **kwargs: function(*args, **kwargs))

    return {name: wrap(function) for name, function in functions.items()}


ENVIRONMENT = _Environment(undefined=_Missing, extensions=["jinja2.ext.loopcontrols"])
ENVIRONMENT.globals |= helpers.FUNCTIONS
del ENVIRONMENT.globals["lipsum"]
ENVIRONMENT.filters |= _at_render(helpers.FILTERS)
ENVIRONMENT.tests |= _at_render(helpers.TESTS)


@dataclass(frozen=True, eq=False)
class Template:
    path: Path
    text: str
    tree: nodes.Template

    @cached_property
    def _expression(self) -> nodes.Node | None:
        """The template's one expression, if it is nothing else."""
        match self.tree.body:
            case [nodes.Output(nodes=[only])] if not isinstance(only, nodes.TemplateData):
                return only
        return None

    @cached_property
    def _compiled(self) -> jinja2.Template:
        if self._expression is None:
            return ENVIRONMENT.from_string(self.tree)
        keep = nodes.Assign(nodes.Name("value", "store"), self._expression, lineno=1)
        return ENVIRONMENT.from_string(nodes.Template([keep], lineno=1))

    def render(self, variables: dict[str, Any]) -> Any:
        if self._expression is None:
            return self._compiled.render(variables).strip()
        return _plain(vars(self._compiled.make_module(variables))["value"])


def is_template(value: Json) -> bool:
    return isinstance(value, str) and ("{{" in value or "{%" in value)


def prepare(value: Json, path: Path, found: list[Template]) -> Any:
    """A copy of `value` in which each template is parsed. They are added to `found` too."""
    if isinstance(value, dict):
        return {
            prepare(key, (*path, key), found): prepare(item, (*path, key), found)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [prepare(item, (*path, index), found) for index, item in enumerate(value)]
    if not is_template(value):
        return value
    try:
        found.append(Template(path, value, ENVIRONMENT.parse(value.strip())))
    except jinja2.TemplateSyntaxError as error:
        raise Mismatch(path, f"has a bad template: {error.message}") from None
    except RecursionError:
        raise Mismatch(path, "has a template that is nested too deeply.") from None
    return found[-1]


def _plain(value: Any) -> Any:
    """What an expression gave, as JSON."""
    if type(value) in _SCALARS or isinstance(value, int | float | LeftOut):
        return value
    if isinstance(value, str | jinja2.Undefined):
        return str(value)
    if isinstance(value, StateObject):
        return _plain(value.as_dict())
    if isinstance(value, Mapping):
        return {
            str(key): item if type(item) in _SCALARS else _plain(item)
            for key, item in value.items()
            if type(item) is not LeftOut
        }
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, Iterable):
        return [it if type(it) in _SCALARS else _or_none(_plain(it)) for it in value]
    raise TypeError(f"it gives a {type(value).__name__}, which is not data")


def _without_left_out(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Json]:
    return {str(key): item for key, item in pairs if not isinstance(item, LeftOut)}


def _or_none(value: Any) -> Json:
    return None if isinstance(value, LeftOut) else value


class Renderer:
    """Renders one step's templates. They all see the same time and the same states."""

    def __init__(
        self, ctx: Context, source: YamlFile, step: str, before_read: Callable[[], Awaitable[None]]
    ) -> None:
        self._ctx = ctx
        self._before_read = before_read
        self._source = source
        # Seeded, so that a replay draws what the first run drew.
        self._facts: dict[Hashable, Any] = {facts.DICE: f"{ctx.job_id} {step}"}

    async def render(self, prepared: Any, variables: dict[str, Any]) -> Json:
        # Jinja's async mode would slow every item of a for_each for the few that read a state.
        while True:
            facts.known.set(self._facts)
            try:
                return _or_none(self._fill(prepared, variables))
            except facts.MissingFact as lacking:
                fetch = lacking.fetch
            await self._before_read()
            self._facts = dict(await fetch(self._ctx)) | self._facts

    def _fill(self, prepared: Any, variables: dict[str, Any]) -> Any:
        if isinstance(prepared, dict):
            return _without_left_out(
                (self._fill(key, variables), self._fill(item, variables))
                for key, item in prepared.items()
            )
        if isinstance(prepared, list):
            return [_or_none(self._fill(item, variables)) for item in prepared]
        if not isinstance(prepared, Template):
            return prepared
        try:
            return prepared.render(variables)
        except Exception as error:
            cause = f"The template failed: {str(error) or type(error).__name__}."
            raise self.failure(prepared.path, cause) from None

    def failure(self, path: Path, cause: str) -> Invalid:
        line = self._source.line(path)
        return DefinitionError(self._source.name, line, cause, code="template_error")
