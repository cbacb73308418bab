"""One step of a pipeline: what its file says, and the job that it makes of that."""

from collections.abc import Collection
from typing import Any

from ...functions import Call
from ...jobs import JobOptions
from ...schema import Mismatch, Path, conform, suggest
from ...values import Json
from ..definitions.kinds import KINDS
from ..definitions.vocabulary import NAME, filled, kind_of, listed, seconds_in
from .schema import STEPS
from .templates import Template, prepare
from .usage import Usage, usage_of

_OWN_TIMEOUT = ("confirm", "wait_for_event", "receive", "http")
_PER_ITEM = {"item": None, "index": None}


class Step:
    def __init__(
        self, name: str, written: Json, inputs: Collection[str] | None, steps: Collection[str]
    ) -> None:
        self.name = name
        self.path: Path = ("steps", name)
        conform(NAME, name, self.path)
        data = filled(written, self.path)
        self.kind = kind_of(data, STEPS, self.path)
        for key in data.keys() & {"data", "target", "prompt"}:
            raise Mismatch((*self.path, key), 'is not known here. Arguments go under "with".')
        self.data: dict[str, Json] = conform(STEPS[self.kind], data, self.path)
        self.has_items = "for_each" in data
        self.may_fail = data.get("on_error") == "continue"
        timeout = data.get("timeout")
        self.timeout = None if timeout is None else seconds_in(timeout, (*self.path, "timeout"))
        if "concurrency" in data and not self.has_items:
            raise Mismatch((*self.path, "concurrency"), 'has no meaning without "for_each".')

        self._variables = {"inputs": inputs, "steps": steps, "errors": steps, "trigger": None}
        items, of_items = self._prepare("for_each", per_item=False)
        condition, self.of_condition = self._prepare("if", per_item=self.has_items)
        self.work, of_work = self._prepare(self.kind, "with", "expect", per_item=self.has_items)
        self.items = items.get("for_each")
        self.condition = condition.get("if", True)
        self.filters_items = bool(self.of_condition.variables & _PER_ITEM.keys())
        self.usages = [of_items, self.of_condition, of_work]

        named = listed(data.get("after", []))
        for other in named:
            if other not in steps:
                problem = f'names the unknown step "{other}".{suggest(other, steps)}'
                raise Mismatch((*self.path, "after"), problem)
        self.after: list[str] = sorted(set(named).union(*(it.steps for it in self.usages)))

    def _prepare(self, *keys: str, per_item: bool) -> tuple[dict[str, Any], Usage]:
        found: list[Template] = []
        prepared = prepare({k: self.data[k] for k in keys if k in self.data}, self.path, found)
        return prepared, usage_of(found, self._variables | (_PER_ITEM if per_item else {}))

    def options(self) -> JobOptions:
        return {
            "label": self.name,
            "retries": self.data.get("retries"),
            "timeout": None if self.kind in _OWN_TIMEOUT else self.timeout,
        }

    def call(self, operations: str, rendered: dict[str, Json]) -> Call:
        """The job for `work` as it was rendered. Raises `Mismatch` if a template gave nonsense."""
        kind, place = KINDS[self.kind], (*self.path, self.kind)
        subject: Json = rendered.get(self.kind)
        if self.kind == "sleep":
            subject = seconds_in(subject, place)
        else:
            subject = conform(kind.subject, subject, place)
        given = conform(kind.arguments, rendered.get("with", {}), (*self.path, "with"))
        if self.kind in ("run", "agent"):
            return Call(subject, **given)
        if self.kind == "http":
            self._refuse_secrets_from_data(subject, given)
        arguments = rendered | {self.kind: subject} | ({"with": given} if given else {})
        if self.timeout is not None and self.kind in _OWN_TIMEOUT:
            arguments["timeout"] = self.timeout
        if self.data.get("repeatable"):
            arguments["repeatable"] = True
        return Call(operations, **arguments)

    def _refuse_secrets_from_data(self, url: Json, given: dict[str, Json]) -> None:
        """Only the file may say where a secret goes, never an input that looks like one."""
        written = self.data.get("with", {})
        places: list[tuple[Path, Json, Json]] = [(("http",), url, self.data["http"])]
        for part in given.keys() & {"headers", "query"}:
            literal = written[part] if isinstance(written[part], dict) else {}
            places += [(("with", part, k), v, literal.get(k)) for k, v in given[part].items()]
        for path, value, original in places:
            if isinstance(value, dict) and value != original:
                raise Mismatch((*self.path, *path), "must be text. No template may name a secret.")
