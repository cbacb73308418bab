"""An agent's file, read and checked."""

from typing import TYPE_CHECKING

from ...schema import Mismatch, Path, conform
from ...values import Json
from ..definitions.definition import Definition, Reference
from ..definitions.fields import fields_schema
from ..definitions.kinds import DOCUMENT_KINDS
from ..definitions.vocabulary import filled, kind_of, seconds_in
from . import memory
from .budget import Budget
from .conversation import FINISH
from .run import Run
from .schema import DEFAULTS, OUTLINE, PARAMETERS, TOOLS
from .tools import Listing

if TYPE_CHECKING:
    from ...context import Context

_DEFAULT_OUTPUT: Json = {"answer": {"selector": {"text": {}}}}


class Agent(Definition):
    kind = "agent"
    part = "tool"

    async def run(self, ctx: Context, arguments: dict[str, Json]) -> Json:
        return await Run(ctx, self, arguments).finish()

    def _read(self, data: Json) -> None:
        data = DEFAULTS | conform(OUTLINE, filled(data))
        self.description = data.get("description", "")
        self.parameters = PARAMETERS
        self.retries = data["retries"]
        self.concurrency = data.get("concurrency")
        self.instructions: str = data["instructions"]
        self.model: str | None = data.get("model")
        self.has_memory: bool = data.get("memory", False)
        self.limits = Budget(
            data["max_turns"], data["max_tool_calls"], seconds_in(data["max_time"], ("max_time",))
        )
        self.approval: dict[str, Json] = data.get("approval", {})
        if "timeout" in self.approval:
            self.approval["timeout"] = seconds_in(self.approval["timeout"], ("approval",))
        self.need("models")
        if self.has_memory:
            self.need("app", *memory.CAPABILITIES)
        with self.collecting():
            self.output = fields_schema(data.get("output") or _DEFAULT_OUTPUT, ("output",))
        self.tools: dict[str, Listing] = {}
        for index, written in enumerate(data.get("tools", ())):
            with self.collecting():
                self._add(written, ("tools", index))

    def _add(self, written: Json, path: Path) -> None:
        data = filled(written, path)
        kind = kind_of(data, TOOLS, path)
        if "entities" in written:
            # A list whose last line was commented out must not come to allow every entity.
            data.setdefault("entities", [])
        tool = Listing(kind, conform(TOOLS[kind], data, path))
        if tool.name in (FINISH, *self.tools, *(memory.TOOL_NAMES if self.has_memory else ())):
            raise Mismatch(path, f'would be a second tool called "{tool.name}". Give it a name.')
        if kind in DOCUMENT_KINDS and tool.subject == memory.COLLECTION:
            problem = 'would open every user\'s notes to the model. Use "memory: true".'
            raise Mismatch((*path, kind), problem)
        self.tools[tool.name] = tool
        self.need_for(kind, tool.subject, tool.fixed.get("scope", "app"))
        if tool.needs_approval:
            self.need("approvals")
        if kind in ("run", "agent"):
            reference = Reference(tool.subject, (*path, kind), frozenset(tool.fixed), False)
            self.references.append(reference)
