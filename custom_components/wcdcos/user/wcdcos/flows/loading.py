"""Turns an app's pipeline and agent files into things that its worker can run."""

import graphlib
import hashlib
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from pathlib import Path
from random import Random

from ..context import Context
from ..functions import Runnable
from ..hints import Hint
from ..values import Json
from ..yamlfile import Checked, DefinitionError, text_of
from .checking import kind_of, parse
from .definitions.definition import Definition
from .definitions.operations import Operations

_SAMPLE_PIPELINE = """
inputs: {name: {default: a}}
steps:
  first: {action: light.turn_on, with: {name: "{{ inputs.name }}"}}
  second: {sleep: 1, after: [first]}
"""


class Flow:
    """A pipeline or an agent, as a `Runnable`."""

    backoff: float = 2
    accepts: Mapping[str, Hint] = {}

    def __init__(self, name: str, read: Callable[[], Definition], app: str = "") -> None:
        self.name = name
        self._read = read
        self._app = app

    @cached_property
    def definition(self) -> Definition:
        return self._read()

    def describe(self) -> dict[str, Json]:
        definition = self.definition
        return definition.traits | {
            "kind": definition.kind,
            **({"title": definition.title} if definition.title else {}),
            "description": definition.description,
            "parameters": definition.parameters,
            "retries": definition.retries,
            "timeout": None,
            "concurrency": definition.concurrency,
            "fingerprint": hashlib.sha256(definition.text.encode()).hexdigest(),
            "restarts": definition.kind == "pipeline",
            "calls": [
                {
                    "function": reference.qualified(self._app),
                    "file": definition.source.name,
                    "line": definition.source.line(reference.path),
                }
                for reference in definition.references
            ],
        }

    async def run(self, ctx: Context, arguments: dict[str, Json]) -> Json:
        self.definition.raise_first_fault()
        return await self.definition.run(ctx, arguments)


def warm_up() -> None:
    """Load and compile now what a worker's first pipeline or agent would have to."""
    from .definitions import http  # noqa: F401
    from .pipelines.templates import prepare

    for text in ("{{ it.name | upper }}", "Hello {{ it.name }}"):
        prepare(text, (), []).render({"it": {"name": "a"}})
    Random("Seeding loads a hash function.")
    parse("pipelines/sample.yaml", Checked(_SAMPLE_PIPELINE))
    parse("agents/sample.yaml", Checked("instructions: Help."))


def from_format_1(name: str, recorded: Json) -> Runnable:
    """A run that began before versions were stored has its text in its record. Or its step."""
    return Flow(name, partial(parse, *recorded["value"])) if recorded else Operations(name)


def open_flows(app: str, folder: Path, files: Iterable[Path]) -> dict[str, Runnable]:
    """For a version that `load_flows` has passed. A file is parsed when a job first needs it."""
    runnables: dict[str, Runnable] = {}
    for path in files:
        file = path.relative_to(folder).as_posix()
        read = partial(_read_again, file, path.read_bytes())
        operations = Operations(f"{path.stem}:{kind_of(file).part}")
        runnables |= {path.stem: Flow(path.stem, read, app), operations.name: operations}
    return runnables


def _read_again(file: str, content: bytes) -> Definition:
    return parse(file, Checked(text_of(file, content)))


def load_flows(
    app: str, folder: Path, files: Iterable[Path], functions: Mapping[str, Runnable]
) -> dict[str, Runnable]:
    """An app's functions together with its pipelines and agents, checked against each other."""
    runnables = dict(functions)
    definitions: dict[str, Definition] = {}
    for path in files:
        file = path.relative_to(folder).as_posix()
        flow = Flow(path.stem, partial(parse, file, text_of(file, path.read_bytes())), app)
        definition = flow.definition
        definition.faults += definition.pitfalls
        definition.raise_first_fault()
        name = definition.name
        if name in runnables:
            raise DefinitionError(file, None, f'Something else is called "{name}" too.')
        runnables[name], definitions[name] = flow, definition

    own = {f"{app}.{name}": it.describe()["parameters"] for name, it in runnables.items()}
    for definition in definitions.values():
        for reference in definition.references:
            # The kernel checks the names of other apps' exports.
            if reference.qualified(app).startswith(f"{app}."):
                with definition.collecting():
                    reference.check(app, own)
        definition.raise_first_fault()
        operations = Operations(definition.operations)
        runnables[operations.name] = operations
    _refuse_cycles(app, definitions)
    return runnables


def _refuse_cycles(app: str, definitions: Mapping[str, Definition]) -> None:
    """Agents may call each other, as they share a budget. A circle through a pipeline has none."""
    calls = {
        name: {it.qualified(app).removeprefix(f"{app}."): it for it in definition.references}
        for name, definition in definitions.items()
    }
    agents = {name for name, it in definitions.items() if it.kind == "agent"}

    def reached_through_agents(name: str) -> set[str]:
        reached = list(calls[name])
        for other in reached:
            if other in agents:
                reached += [it for it in calls[other] if it not in reached]
        return set(reached) - agents

    graph = {name: reached_through_agents(name) for name in calls if name not in agents}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        circle = error.args[1][::-1]
        direct = calls[circle[0]].get(circle[1])
        path = direct.path if direct else ("steps",)
        cause = f"These pipelines run each other in a cycle: {' -> '.join(circle)}."
        raise definitions[circle[0]].source.error(path, cause) from None
