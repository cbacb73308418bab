"""A pipeline's file, read and checked."""

import graphlib
import re
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ...schema import Mismatch, Path, conform
from ...values import Json
from ..definitions.definition import Definition, Reference
from ..definitions.fields import fields_schema
from ..definitions.vocabulary import MAPPING, filled, listed
from .run import Run
from .schema import SCHEMA
from .step import Step
from .templates import Template, is_template, prepare
from .usage import Usage, usage_of

if TYPE_CHECKING:
    from ...context import Context

# Inputs and steps are checked one by one, which finds more faults and words them better.
_OUTLINE = SCHEMA | {"properties": SCHEMA["properties"] | {"inputs": MAPPING, "steps": MAPPING}}
_TRIGGER = MAPPING | {"description": "Filled in when a trigger starts the run.", "hidden": True}


class Pipeline(Definition):
    kind = "pipeline"
    part = "step"

    def __init__(self, file: str, text: str) -> None:
        self.steps: dict[str, Step] = {}
        """Each comes after those that it waits for."""
        self.result: Any = None
        self.read_steps: set[str] = set()
        super().__init__(file, text)

    @property
    def after(self) -> dict[str, list[str]]:
        return {name: step.after for name, step in self.steps.items()}

    @cached_property
    def chains(self) -> list[list[Step]]:
        """The steps, with calculations that wait for nothing but each other in one list.

        What waits for a step waits for its whole chain, so a chain ends where the ways part.
        """
        behind: dict[str, set[str]] = {}
        followers: dict[str, list[str]] = {name: [] for name in self.steps}
        for name, step in self.steps.items():
            behind[name] = {name}.union(*(behind[other] for other in step.after))
            for other in step.after:
                followers[other].append(name)
        chains: list[list[Step]] = []
        goes_on_with: dict[str, list[Step]] = {}
        for name, step in self.steps.items():
            if (chain := goes_on_with.get(name)) is None:
                chains.append(chain := [])
            chain.append(step)
            if step.is_calculation and followers[name]:
                first = self.steps[followers[name][0]]
                is_only_way = all(first.name in behind[it] for it in followers[name])
                if first.is_calculation and is_only_way and behind[name].issuperset(first.after):
                    goes_on_with[first.name] = chain
        return chains

    async def run(self, ctx: Context, arguments: dict[str, Json]) -> Json:
        return await Run(ctx, self, arguments).finish()

    def _read(self, data: Json) -> None:
        data = conform(_OUTLINE, filled(data))
        self.description = data.get("description", "")
        self.title = data.get("title")
        self.concurrency = data.get("concurrency")
        inputs, steps = data.get("inputs", {}), data["steps"]
        with self.collecting():
            self.parameters = fields_schema(inputs, ("inputs",))
        # Always, so that an editor can offer the fields of a trigger that no step uses yet.
        self.parameters["properties"].setdefault("trigger", _TRIGGER)
        for name, written in steps.items():
            with self.collecting():
                self._add(Step(name, written, inputs, steps))
        with self.collecting():
            found: list[Template] = []
            self.result = prepare(data.get("result"), ("result",), found)
            variables = {"inputs": inputs, "steps": steps, "errors": steps, "trigger": None}
            self._note(usage_of(found, variables))
        self._check_ways()
        self._sort()

    def _add(self, step: Step) -> None:
        self.steps[step.name] = step
        for usage in step.usages:
            self._note(usage)
        self.pitfalls += step.pitfalls
        for path, leaf in (leaf for it in step.conditions for leaf in it.leaves):
            self._note_condition(path, leaf)
        subject, given = step.data[step.kind], step.data.get("with", {})
        if step.kind in ("run", "agent"):
            complete = isinstance(given, dict) and not any(map(is_template, given))
            keys = frozenset(given if complete else ())
            self.references.append(Reference(subject, (*step.path, step.kind), keys, complete))
        elif step.kind == "confirm":
            self.need("approvals")
        elif step.kind == "http":
            self._note_request(subject, given)
        elif "on" in step.data:
            self.need("nodes", step.data["on"])
        elif step.kind == "parse":
            self.need("pipeline", "files.read")
        elif step.kind in ("wait_for_state", "get_state"):
            self._need_states(given)
            subject = "*" if is_template(subject) else subject
        elif step.kind in ("publish", "receive"):
            subject = re.sub(r"\{[{%].*[%}]\}", "*", subject, flags=re.DOTALL)
        scope = given.get("scope", "app") if isinstance(given, dict) else "app"
        for each in ("app", "pipeline") if is_template(scope) else (scope,):
            self.need_for(step.kind, subject, each)

    def _note(self, usage: Usage) -> None:
        self.read_steps |= usage.steps
        if usage.entities:
            self.need("states", *usage.entities)

    def _note_condition(self, path: Path, written: dict[str, Json]) -> None:
        self._need_states(written)
        if written["condition"] != "trigger" and not is_template(str(written)):
            self.conditions.append((path, written))

    def _need_states(self, written: dict[str, Json]) -> None:
        needed = []
        for key in ("entity_id", "above", "below"):
            for value in listed(written.get(key)):
                if key == "entity_id" and is_template(value):
                    needed.append("*")
                elif re.fullmatch(r"[a-z_]+\.\w+", str(value)):
                    needed.append(value)
        if needed:
            self.need("states", *needed)

    def _check_ways(self) -> None:
        for step in self.steps.values():
            for other in filter(None, map(self.steps.get, step.otherwise)):
                if other.kind not in ("condition", "confirm"):
                    problem = f'names "{other.name}", which is neither a condition nor a question.'
                    self.faults.append(Mismatch((*step.path, "else"), problem))

    def _note_request(self, url: Json, given: dict[str, Json]) -> None:
        # Imported here, as urllib brings in TLS and mail parsing.
        from ..definitions.http import secret_places

        self.needs["network"] = True
        if names := {place["secret"] for place in secret_places(url, given)}:
            self.needs["secrets"] = sorted({*self.needs.get("secrets", ()), *names})

    def _sort(self) -> None:
        try:
            order = list(graphlib.TopologicalSorter(self.after).static_order())
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            problem = f"is in a cycle of steps that wait for each other: {' -> '.join(circle)}."
            raise Mismatch(("steps", circle[0]), problem) from None
        self.steps = {name: self.steps[name] for name in order if name in self.steps}
