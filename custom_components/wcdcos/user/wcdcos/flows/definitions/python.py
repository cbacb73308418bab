"""The `python` step: the body of a function, whose parameters are the keys of `with`."""

import ast
import keyword
import traceback
from collections.abc import Iterable, Mapping
from types import CodeType
from typing import Any

from ...errors import Error
from ...schema import Mismatch, Path
from ...values import Json

_FILE = "<python step>"


def compiled(code: str, names: Iterable[str], path: Path = ()) -> CodeType:
    """Nothing of `code` is run."""
    for name in (names := list(names)):
        if not name.isidentifier() or keyword.iskeyword(name):
            raise Mismatch((*path[:-1], "with", name), "must be a name that Python takes.")
    module = ast.parse(f"def step({', '.join(names)}): pass")
    [function] = module.body
    assert isinstance(function, ast.FunctionDef)
    try:
        function.body = ast.parse(code, _FILE).body or function.body
        if isinstance(last := function.body[-1], ast.Expr):
            function.body[-1] = ast.copy_location(ast.Return(last.value), last)
        return compile(module, _FILE, "exec")
    except SyntaxError as error:
        raise Mismatch(path, f"has a mistake in its line {error.lineno}: {error.msg}.") from None
    except RecursionError, MemoryError:
        raise Mismatch(path, "is nested too deeply.") from None


def run_python(code: str, given: Mapping[str, Json]) -> Json:
    namespace: dict[str, Any] = {"__name__": "step"}
    exec(compiled(code, given), namespace)
    try:
        return namespace["step"](**given)
    except Error, MemoryError:
        raise
    except (Exception, SystemExit) as error:
        lines = [
            it.lineno for it in traceback.extract_tb(error.__traceback__) if it.filename == _FILE
        ]
        message = f"Line {lines[-1]} raised {type(error).__name__}: {error}"
        raise Error(message, code="python_error") from None
