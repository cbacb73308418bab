"""Imports an app and finds what it can run."""

import ast
import importlib
import importlib.machinery
import importlib.util
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path

from ..functions import DEFINED, BatchFunction, Runnable
from ..values import Json
from ..yamlfile import DefinitionError
from .batches import BatchRun
from .mistakes import mistakes_in


def load_app(app: str, folder: Path | None, thorough: bool) -> dict[str, Runnable]:
    """Give an app's functions by name. `thorough` also checks modules that load only later."""
    if folder is None:
        return {}
    try:
        if thorough:
            for file in sorted(folder.rglob("*.py")):
                _check(file, folder)
        return _with_flows(app, folder, _functions(app, folder), thorough)
    except DefinitionError:
        raise
    except (Exception, SystemExit) as error:
        raise _locate(error, folder) from None


def _check(file: Path, folder: Path) -> None:
    module = ast.parse(file.read_bytes(), file)
    compile(module, file, "exec")
    for line, cause in mistakes_in(module):
        raise DefinitionError(_relative(str(file), folder), line, cause)


def _functions(app: str, folder: Path) -> dict[str, Runnable]:
    if not (folder / "main.py").is_file():
        return {}
    # A name of its own, since an app may well be called "calendar" or "email".
    spec = importlib.machinery.ModuleSpec(f"wcdcos_app_{app}", None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    for name in [name for name in sys.modules if name.startswith(f"{spec.name}.")]:
        del sys.modules[name]
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(folder))
    DEFINED.clear()
    importlib.import_module(f"{spec.name}.main")

    found: dict[str, Runnable] = {}
    places: dict[str, tuple[str, int]] = {}
    for function in DEFINED:
        code = function.body.__code__
        place = code.co_filename, code.co_firstlineno
        if places.setdefault(function.name, place) != place:
            cause = f'Another function is called "{function.name}" too.'
            raise DefinitionError(_relative(place[0], folder), place[1], cause)
        found.setdefault(function.name, function)
        if isinstance(function, BatchFunction):
            batch = BatchRun(function, folder)
            found.setdefault(batch.name, batch)
    return found


def _with_flows(
    app: str, folder: Path, functions: dict[str, Runnable], thorough: bool
) -> dict[str, Runnable]:
    patterns = (
        f"{kind}/[!.]*.{end}" for kind in ("pipelines", "agents") for end in ("yaml", "yml")
    )
    files = sorted(file for it in patterns for file in folder.glob(it, case_sensitive=False))
    if not files:
        return functions
    # Imported here, so that an app of plain functions pays nothing for the interpreters.
    from ..flows.loading import load_flows, open_flows

    if thorough:
        return load_flows(app, folder, files, functions)
    return functions | open_flows(app, folder, files)


def runnable_for(start: dict[str, Json], runnables: Mapping[str, Runnable]) -> Runnable | None:
    name, recorded = start["function"], start["notes"].get("definition")
    if recorded or (name not in runnables and ":" in name):
        from ..flows.loading import from_format_1

        return from_format_1(name, recorded)
    return runnables.get(name)


def _locate(error: BaseException, folder: Path) -> DefinitionError:
    if isinstance(error, SyntaxError) and error.filename:
        cause = f"{type(error).__name__}: {error.msg}"
        return DefinitionError(_relative(error.filename, folder), error.lineno, cause)
    cause = f"{type(error).__name__}: {error}"
    if isinstance(error, ModuleNotFoundError) and "." not in (error.name or "."):
        cause += '. If it comes from a package, list that under "requirements" in app.yaml.'
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).is_relative_to(folder):
            return DefinitionError(_relative(frame.filename, folder), frame.lineno, cause)
    return DefinitionError("main.py", None, cause)


def _relative(file: str, folder: Path) -> str:
    return str(file).removeprefix(f"{folder}/")
