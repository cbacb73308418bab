"""A step's function and arguments, in a form that another machine can call."""

import importlib
import inspect
from annotationlib import Format
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ..errors import Invalid
from ..hints import Hint, decode, encode, hints_of
from ..resources import FileResource
from ..values import Json

type Work = Callable[..., Any]
type Arguments = dict[str, Any]
"""By keyword, or by position written as a number."""
type Place = tuple[str, int | None]
"""An argument, and an index if that is a list."""

_PYTHON_STEP = "flows.definitions.python", "run_python"


def address_of(work: Work, folder: Path | None) -> list[str]:
    """The module and the name under which a node finds it."""
    inner = inspect.unwrap(work) if callable(work) else work
    if inspect.isfunction(inner) and inner.__globals__.get(inner.__qualname__) is work:
        module, name = inner.__globals__["__name__"], inner.__qualname__
        is_ours = (module.partition(".")[2], name) == _PYTHON_STEP
        if is_ours or (folder and Path(inner.__code__.co_filename).is_relative_to(folder)):
            return [module, name]
    shown = getattr(work, "__qualname__", type(work).__qualname__)
    raise Invalid(
        "A step on a node must be a function at the top level of one of the app's modules, "
        f'and "{shown}" is not. Pass it what it needs as arguments.'
    )


def find(module: str, name: str) -> Work:
    work: Work = getattr(importlib.import_module(module), name)
    return work


def return_hint(work: Work) -> Hint:
    return hints_of(work).get("return", Any)


def take_apart(
    work: Work, args: tuple[Any, ...], kwargs: Arguments
) -> tuple[dict[str, Json], dict[Place, bytes | FileResource]]:
    """The arguments as JSON, and beside them those that travel as files."""
    try:
        inspect.signature(work, annotation_format=Format.STRING).bind(*args, **kwargs)
    except TypeError as error:
        raise Invalid(f"{work.__name__}(): {error}") from None
    given = {str(index): it for index, it in enumerate(args)} | kwargs
    files: dict[Place, bytes | FileResource] = {}

    def without_file(value: Any, place: Place) -> Any:
        if not isinstance(value, bytes | bytearray | FileResource):
            return value
        files[place] = value if isinstance(value, FileResource) else bytes(value)
        return None

    for key, value in given.items():
        if isinstance(value, list):
            given[key] = [without_file(it, (key, index)) for index, it in enumerate(value)]
        else:
            given[key] = without_file(value, (key, None))
    return _each(encode, work, given), files


def put_together(
    work: Work, arguments: dict[str, Json], files: Iterable[tuple[Place, bytes]]
) -> tuple[tuple[Any, ...], Arguments]:
    given = _each(decode, work, arguments)
    for (key, index), content in files:
        if index is None:
            given[key] = content
        else:
            given[key][index] = content
    count = sum(key.isdigit() for key in given)
    return tuple(given.pop(str(index)) for index in range(count)), given


def _each(convert: Callable[[Any, Hint], Any], work: Work, given: Arguments) -> Arguments:
    hints = hints_of(work)
    parameters = inspect.signature(work, annotation_format=Format.STRING).parameters.values()
    by_position = [it.name for it in parameters if it.kind <= it.VAR_POSITIONAL]
    rest = next((it.name for it in parameters if it.kind is it.VAR_KEYWORD), "")

    def hint_for(key: str) -> Hint:
        if key.isdigit():
            return hints.get(by_position[min(int(key), len(by_position) - 1)], Any)
        return hints.get(key if any(it.name == key for it in parameters) else rest, Any)

    return {key: convert(value, hint_for(key)) for key, value in given.items()}
