"""Finds statements in an app's code that look as if they did something, and do nothing."""

import ast
import inspect
from collections.abc import Iterator

from ..cache import Cache
from ..context import Context
from ..documents import Collection
from ..files import Files

_RECEIVERS = {"": Context} | {
    f".{scope}.{part}": receiver
    for scope in ("app", "process", "pipeline")
    for part, receiver in (("collection", Collection), ("files", Files), ("cache", Cache))
}


def mistakes_in(module: ast.Module) -> Iterator[tuple[int, str]]:
    """The line of each, and what to write instead."""
    jobs = {it.name for it in module.body if isinstance(it, ast.AsyncFunctionDef) and _is_job(it)}
    for function in ast.walk(module):
        if not isinstance(function, ast.AsyncFunctionDef) or not (ctx := _context_of(function)):
            continue
        own_names = {it.arg for it in ast.walk(function) if isinstance(it, ast.arg)}
        for statement in ast.walk(function):
            if not isinstance(statement, ast.Expr) or not isinstance(statement.value, ast.Call):
                continue
            name = _dotted(statement.value)
            receiver, _, method = name.removeprefix(ctx).rpartition(".")
            if name in jobs - own_names:
                advice = f"only describes a job. Write: await {ctx}.submit({name}(...))"
                yield statement.lineno, f"{name}(...) {advice}"
            elif name.startswith(f"{ctx}.") and _is_async(_RECEIVERS.get(receiver), method):
                yield statement.lineno, f'{name}(...) does nothing without "await" before it.'


def _is_job(function: ast.AsyncFunctionDef) -> bool:
    return any(_dotted(it) in ("function", "wcdcos.function") for it in function.decorator_list)


def _context_of(function: ast.AsyncFunctionDef) -> str | None:
    for index, parameter in enumerate(function.args.args):
        if _dotted(parameter.annotation) in ("Context", "wcdcos.Context"):
            return parameter.arg
        if index == 0 and _is_job(function):
            return parameter.arg
    return None


def _is_async(receiver: type | None, method: str) -> bool:
    return inspect.iscoroutinefunction(getattr(receiver, method, None))


def _dotted(node: ast.expr | None) -> str:
    """`a.b(1).c(2)` is "a.b.c"."""
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(owner, name):
            return f"{_dotted(owner)}.{name}"
        case ast.Call(function):
            return _dotted(function)
    return "?"
