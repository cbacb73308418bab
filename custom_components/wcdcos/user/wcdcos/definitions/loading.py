"""Turns an app's pipeline and agent files into things that its worker can run."""

import graphlib
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..context import Context
from ..functions import Runnable
from ..hints import Hint
from ..values import Json
from ..yamlfile import DefinitionError
from .checking import parse
from .definition import Definition
from .operations import Operations


class Flow:
    """A pipeline or an agent, as a `Runnable`."""

    backoff: float = 2
    accepts: Mapping[str, Hint] = {}

    def __init__(self, app: str, file: str, text: str) -> None:
        self._app = app
        self._file = file
        self._text = text
        self.definition = parse(file, text)
        self.name = self.definition.name

    def describe(self) -> dict[str, Json]:
        definition = self.definition
        return {
            "kind": definition.kind,
            "description": definition.description,
            "parameters": definition.parameters,
            "retries": definition.retries,
            "timeout": None,
            "concurrency": definition.concurrency,
            "calls": [
                {
                    "function": reference.qualified(self._app),
                    "file": self._file,
                    "line": definition.source.line(reference.path),
                }
                for reference in definition.references
            ],
        }

    async def run(self, ctx: Context, arguments: dict[str, Json]) -> Json:
        # The text is recorded, so that a run which outlives an edit replays what it began with.
        file, text = await ctx.step(self._current)
        same = (file, text) == (self._file, self._text)
        definition = self.definition if same else parse(file, text)
        definition.raise_first_fault()
        return await definition.run(ctx, arguments)

    async def _current(self) -> list[str]:
        return [self._file, self._text]


def load_flows(
    app: str, folder: Path, files: Iterable[Path], functions: Mapping[str, Runnable]
) -> dict[str, Runnable]:
    """An app's functions together with its pipelines and agents, checked against each other."""
    runnables = dict(functions)
    definitions: dict[str, Definition] = {}
    for path in files:
        file = path.relative_to(folder).as_posix()
        try:
            flow = Flow(app, file, path.read_text("utf-8-sig"))
        except UnicodeDecodeError as error:
            raise DefinitionError(file, None, f"Save it as UTF-8 text: {error}") from None
        flow.definition.raise_first_fault()
        if runnables.setdefault(flow.name, flow) is not flow:
            raise DefinitionError(file, None, f'Something else is called "{flow.name}" too.')
        definitions[flow.name] = flow.definition

    own = {f"{app}.{name}": it.describe()["parameters"] for name, it in runnables.items()}
    for definition in definitions.values():
        for reference in definition.references:
            # The kernel checks the names of other apps' exports.
            if reference.qualified(app).startswith(f"{app}."):
                with definition.collecting():
                    reference.check(app, own)
        definition.raise_first_fault()
        operations = Operations(f"{definition.name}:{definition.part}")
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
