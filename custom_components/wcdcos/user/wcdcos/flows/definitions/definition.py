"""A parsed pipeline or agent file: its faults, what it calls and what it needs."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, ClassVar

from ...schema import Mismatch, Path, Schema, suggest
from ...values import Json
from ...yamlfile import YamlFile
from .kinds import KINDS
from .vocabulary import listed, record

if TYPE_CHECKING:
    from ...context import Context


@dataclass(frozen=True)
class Reference:
    """A place that names a function, pipeline or agent."""

    function: str
    path: Path
    given: frozenset[str]
    """The arguments that the file names."""
    complete: bool
    """Whether those are all that the call will have."""

    def qualified(self, app: str) -> str:
        return self.function if "." in self.function else f"{app}.{self.function}"

    def check(self, app: str, functions: Mapping[str, Schema]) -> None:
        name = self.qualified(app)
        if name not in functions:
            known = [it.removeprefix(f"{app}.") for it in functions]
            hint = suggest(self.function.removeprefix(f"{app}."), known)
            raise Mismatch(self.path, f'names the unknown function "{self.function}".{hint}')
        parameters, place = functions[name], (*self.path[:-1], "with")
        known = list(parameters["properties"])
        for key in sorted(self.given):
            if key not in known and parameters.get("additionalProperties") is False:
                problem = f'is no argument of "{self.function}".{suggest(key, known)}'
                raise Mismatch((*place, key), problem)
        for key in parameters.get("required", ()):
            if self.complete and key not in self.given:
                raise Mismatch((*place, key), f'is required by "{self.function}".')


class Definition:
    kind: ClassVar[str]
    part: ClassVar[str]

    def __init__(self, file: str, text: str) -> None:
        self.source = YamlFile(file, text, {})
        self.text = text
        self.name = PurePath(file).stem
        self.operations = f"{self.name}:{self.part}"
        """The function of its child jobs, as in `monthly:step`."""
        self.title: str | None = None
        self.description = ""
        self.parameters = record({})
        self.retries = 0
        self.concurrency: int | None = None
        self.traits: dict[str, Json] = {}
        """More for its description, for the host to see."""
        self.faults: list[Mismatch] = []
        self.pitfalls: list[Mismatch] = []
        """What can run but cannot be meant. It keeps an edit from loading, and stops no run."""
        self.conditions: list[tuple[Path, Json]] = []
        """Those of Home Assistant, which only it can check."""
        self.references: list[Reference] = []
        self.needs: dict[str, Any] = {"permissions": {}}
        with self.collecting():
            self._read(self.source.data)

    def _read(self, data: Json) -> None:
        raise NotImplementedError

    async def run(self, ctx: Context, arguments: dict[str, Json]) -> Json:
        raise NotImplementedError

    @property
    def after(self) -> dict[str, list[str]]:
        """For each step, the steps that it waits for."""
        return {}

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Note a fault and go on, so that an editor can show them all."""
        try:
            yield
        except Mismatch as fault:
            self.faults.append(fault)

    def check_references(self, app: str, functions: Mapping[str, Schema]) -> None:
        for reference in self.references:
            with self.collecting():
                reference.check(app, functions)

    def raise_first_fault(self) -> None:
        if self.faults:
            fault = min(self.faults, key=lambda it: self.source.line(it.path))
            raise self.source.error(fault.path, fault.message)

    def need(self, permission: str, *names: str) -> None:
        """Note a grant: names for a list under `permissions`, or with none, a switch."""
        permissions = self.needs["permissions"]
        granted = sorted({*permissions.get(permission, ()), *names}) if names else True
        permissions[permission] = granted

    def need_for(self, kind: str, subject: Json, scope: str = "app") -> None:
        if capabilities := KINDS[kind].capabilities:
            self.need(scope, *capabilities)
        permission = KINDS[kind].permission
        if permission and (permission != "run" or "." in subject):
            self.need(permission, *listed(subject))
