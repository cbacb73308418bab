"""An agent's file, read and checked."""

from typing import TYPE_CHECKING

from ...schema import Mismatch, Path, conform
from ...values import Json
from ..definitions.definition import Definition, Reference
from ..definitions.fields import fields_schema
from ..definitions.kinds import DOCUMENT_KINDS, KINDS
from ..definitions.vocabulary import filled, kind_of, listed, seconds_in
from . import follow_ups, memory
from .budget import Budget
from .equipment import WRITE_FILE
from .run import FINISH, Run
from .schema import CHAT_PARAMETERS, DEFAULTS, OUTLINE, PARAMETERS, SWITCHES, TOOLS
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
        given = conform(OUTLINE, filled(data))
        data = DEFAULTS | given
        self.title = data.get("title")
        self.description = data.get("description", "")
        self.parameters = CHAT_PARAMETERS if data.get("chat") else PARAMETERS
        self.retries = data["retries"]
        self.concurrency = data.get("concurrency")
        self.instructions: str = data["instructions"]
        self.model: str | None = data.get("model")
        notes = data.get("memory", False)
        self.has_memory = notes is not False
        self.owner: str | None = notes.get("owner") if isinstance(notes, dict) else None
        self.context_tokens: int = data["context_tokens"]
        self.most_follow_ups: int = data["max_follow_ups"]
        # The default leaves room for one whole run.
        by_default = max(data["max_daily_calls"], data["max_turns"])
        self.daily_calls: int = given.get("max_daily_calls", by_default)
        self.daily_tokens: int | None = data.get("max_daily_tokens")
        self.limits = Budget(
            data["max_turns"], data["max_tool_calls"], seconds_in(data["max_time"], ("max_time",))
        )
        self.traits = {"chat": data.get("chat", False), "memory": self.has_memory}
        self.traits |= {"daily_calls": self.daily_calls, "daily_tokens": self.daily_tokens}
        self.approval: dict[str, Json] = data.get("approval", {})
        self.approval["users"] = listed(self.approval.get("users", []))
        if "timeout" in self.approval:
            self.approval["timeout"] = seconds_in(self.approval["timeout"], ("approval",))
        self.need("models")
        if self.has_memory:
            self.need("app", *memory.CAPABILITIES)
        self.answers_in_text = not data.get("output")
        with self.collecting():
            self.output = fields_schema(data.get("output") or _DEFAULT_OUTPUT, ("output",))
        self.tools: list[Listing] = []
        self._names = {FINISH, *(memory.TOOL_NAMES if self.has_memory else ())}
        for index, written in enumerate(data.get("tools", ())):
            with self.collecting():
                self._add(written, ("tools", index))

    def _add(self, written: Json, path: Path) -> None:
        written = _switched_on(written)
        data = filled(written, path)
        kind = kind_of(data, TOOLS, path)
        for narrowing in ("entities", "only"):
            if narrowing in written:
                # A list whose last line was commented out must not come to allow everything.
                data.setdefault(narrowing, [])
        tool = Listing(kind, conform(TOOLS[kind], data, path))
        self._take_names(tool, path)
        if kind in DOCUMENT_KINDS and tool.subject == memory.COLLECTION:
            problem = 'would open every user\'s notes to the model. Use "memory: true".'
            raise Mismatch((*path, kind), problem)
        self.tools.append(tool)
        self._note_needs(tool)
        if kind in ("run", "agent"):
            reference = Reference(tool.subject, (*path, kind), frozenset(tool.fixed), False)
            self.references.append(reference)

    def _take_names(self, tool: Listing, path: Path) -> None:
        """An API's tools are known only to a run, in which the first of a name counts."""
        names = [] if tool.kind == "api" else [tool.name]
        names += follow_ups.OTHER_NAMES if tool.kind == "schedule" else ()
        names += [WRITE_FILE] if tool.data.get("write") else ()
        for name in self._names.intersection(names):
            raise Mismatch(path, f'would be a second tool called "{name}". Give it a name.')
        self._names.update(names)

    def _note_needs(self, tool: Listing) -> None:
        if tool.needs_approval or tool.kind == "ask_user":
            self.need("approvals")
        match tool.kind:
            case "api":
                self.need("apis", tool.subject)
            case "camera" if tool.subject:
                self.need("states", *listed(tool.subject))
            case "files":
                self.need("app", "files.read", *["files.write"] * tool.data.get("write", False))
            case "http":
                self.needs["network"] = True
                headers = tool.fixed.get("headers", {}).values()
                if names := {it["secret"] for it in headers if isinstance(it, dict)}:
                    self.needs["secrets"] = sorted({*self.needs.get("secrets", ()), *names})
            case kind if kind in KINDS:
                self.need_for(kind, tool.subject, tool.fixed.get("scope", "app"))


def _switched_on(written: Json) -> Json:
    """`schedule`, `schedule:` and `schedule: {}` all mean `schedule: true`."""
    if written in SWITCHES:
        return {written: True}
    if not isinstance(written, dict):
        return written
    # Under `files`, nothing may be a list of folders whose last line was commented out.
    bare = [it for it in SWITCHES if it in written and written[it] in (None, {}) and it != "files"]
    return written | dict.fromkeys(bare, True)
