"""Templates in how a trigger submits its job. They see `trigger`, and nothing else."""

import hashlib
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import jinja2
from jinja2 import meta, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.values import Json, checked_json

_NAMES = ("key", "queue")
_LONGEST_NAME = 200
# They run inside a transaction, which everything else waits for.
_SLOW = (nodes.For, nodes.Macro, nodes.CallBlock, nodes.Pow)


class _Missing(jinja2.ChainableUndefined, jinja2.StrictUndefined):
    """It may be given a default. As empty text it would make one key of many."""

    __slots__ = ()


class _Environment(ImmutableSandboxedEnvironment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        # A field may well be called "items" or "values".
        if isinstance(obj, dict) and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)


_ENVIRONMENT = _Environment(undefined=_Missing)
_ENVIRONMENT.globals.clear()


def check(trigger: dict[str, Json]) -> None:
    _filled(_templated(trigger), _compiled)


def arguments_to_fill(trigger: dict[str, Json]) -> set[str]:
    given = trigger.get("arguments", {})
    return {name for name, it in given.items() if _filled(it, lambda text: None) != it}


def render(trigger: dict[str, Json], cause: Json) -> dict[str, Json]:
    """The trigger with its templates filled in. What they give is data."""
    filled: dict[str, Json] = _filled(_templated(trigger), lambda text: _rendered(text, cause))
    for option in filled.keys() & _NAMES:
        if filled[option] in (None, ""):
            raise Invalid(f'The template of the trigger\'s "{option}" gave nothing.')
        name = filled[option] = str(filled[option])
        if len(name) > _LONGEST_NAME and name != trigger[option]:
            digest = hashlib.sha256(name.encode()).hexdigest()[:32]
            filled[option] = name[: _LONGEST_NAME - len(digest)] + digest
    return trigger | filled


def _templated(trigger: dict[str, Json]) -> dict[str, Json]:
    return {option: trigger[option] for option in (*_NAMES, "arguments") if option in trigger}


def _filled(value: Json, fill: Callable[[str], Any]) -> Any:
    if isinstance(value, dict):
        return {key: _filled(item, fill) for key, item in value.items()}
    if isinstance(value, list):
        return [_filled(item, fill) for item in value]
    return fill(value) if isinstance(value, str) and ("{{" in value or "{%" in value) else value


def _rendered(text: str, cause: Json) -> Json:
    try:
        value = _compiled(text)(cause)
        if isinstance(value, jinja2.Undefined):
            str(value)  # Raises, and names what is missing.
        checked_json(value, "Its result")
    except Exception as error:
        raise Invalid(f"The template {text[:100]} failed: {error}") from None
    return value


@lru_cache(maxsize=256)
def _compiled(text: str) -> Callable[[Json], Any]:
    """One that is a single expression keeps its type. Any other gives text."""
    try:
        tree = _ENVIRONMENT.parse(text.strip())
        if any(tree.find_all(_SLOW)):
            raise Invalid("A trigger's template cannot hold a loop, a macro or a power.")
        if others := meta.find_undeclared_variables(tree) - {"trigger"}:
            raise Invalid(f'A trigger\'s template knows only "trigger", not "{min(others)}".')
        match tree.body:
            case [nodes.Output(nodes=[only])] if not isinstance(only, nodes.TemplateData):
                keep = nodes.Assign(nodes.Name("value", "store"), only, lineno=1)
                template = _ENVIRONMENT.from_string(nodes.Template([keep], lineno=1))
                return lambda cause: vars(template.make_module({"trigger": cause}))["value"]
        template = _ENVIRONMENT.from_string(tree)
    except (jinja2.TemplateError, RecursionError) as error:
        raise Invalid(f"A trigger has a bad template: {error}") from None
    return lambda cause: template.render(trigger=cause).strip()
