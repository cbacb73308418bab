"""One step of a pipeline: what its file says, and the job that it makes of that."""

from collections.abc import Collection, Mapping
from typing import Any

from ...functions import Call
from ...jobs import JobOptions
from ...schema import Mismatch, Path, conform, suggest
from ...values import Json
from ..definitions.kinds import KINDS, LIST_KINDS
from ..definitions.operations import CALCULATIONS
from ..definitions.python import compiled
from ..definitions.vocabulary import NAME, filled, kind_of, listed, seconds_in
from .conditions import Condition, always_text
from .schema import STEPS
from .templates import Template, is_template, prepare
from .usage import Usage, usage_of

_OWN_TIMEOUT = ("confirm", "wait_for_event", "wait_for_state", "receive", "http")
_PER_ITEM = {"item": None, "index": None}
_ROUNDS = 100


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
        if self.kind == "condition" and "entity_id" in data:
            problem = "must hold the whole condition, as in {condition: state, entity_id: ...}."
            raise Mismatch((*self.path, "condition"), problem)
        self.data: dict[str, Json] = conform(STEPS[self.kind], data, self.path)
        self.has_items = "for_each" in data
        self.may_fail = data.get("on_error") == "continue"
        timeout = data.get("timeout")
        self.timeout = None if timeout is None else seconds_in(timeout, (*self.path, "timeout"))
        self._refuse_clashes()
        is_plain = not data.keys() & {"for_each", "repeat", "timeout"}
        self.is_calculation = is_plain and self.kind in CALCULATIONS

        self._variables = {"inputs": inputs, "steps": steps, "errors": steps, "trigger": None}
        self.usages: list[Usage] = []
        self.conditions: list[Condition] = []
        self.items = self._prepare("for_each", more={})[0].get("for_each")
        per_item = _PER_ITEM if self.has_items else {}
        per_round = {"index": None} if "repeat" in data else {}
        gate, self.of_gate = self._prepare("if", more=per_item)
        self.gate = gate.get("if", True)
        self.filters_items = bool(self.of_gate.variables & _PER_ITEM.keys())
        # Code is no template, and a condition renders only the parts that it reaches.
        subject = () if self.kind in ("python", "condition") else (self.kind,)
        self.work = self._prepare(*subject, "with", "expect", more=per_item | per_round)[0]
        self.test: Condition | None = None
        if self.kind == "condition":
            self.test, self.of_gate = self._condition(self.data["condition"], "condition", more={})
        elif self.kind == "python":
            self.work["python"] = code = self.data["python"]
            compiled(code, self.data.get("with", {}), (*self.path, "python"))

        self.ways = self._named("after", steps)
        """It runs if one of these was taken, or one of `otherwise` said no."""
        self.otherwise = self._named("else", steps)
        after = set().union(self.ways, self.otherwise, *(it.steps for it in self.usages))
        self.until: Condition | None = None
        if repeat := self.data.get("repeat"):
            self.until, usage = self._condition(repeat["until"], "repeat", "until", more=per_round)
            self.pause = seconds_in(repeat.get("every", 0), (*self.path, "repeat", "every"))
            self.rounds: int = repeat.get("at_most", _ROUNDS)
            # A round may use the result of the round before.
            after = (after | usage.steps) - {name}
        self.after: list[str] = sorted(after)

    def _refuse_clashes(self) -> None:
        data, given = self.data, self.data.get("with", {})
        if "concurrency" in data and not self.has_items:
            raise Mismatch((*self.path, "concurrency"), 'has no meaning without "for_each".')
        if "repeat" in data and self.has_items:
            problem = (
                'cannot go together with "for_each". Put one of them in a pipeline of its own.'
            )
            raise Mismatch((*self.path, "repeat"), problem)
        for key in ("if", "for_each", "repeat"):
            if self.kind == "condition" and key in data:
                raise Mismatch((*self.path, key), "cannot be on a condition, which has one answer.")
        is_comparing = self.kind == "filter" and not is_template(test := given.get("is", "equal"))
        if is_comparing and "value" not in given and not test.endswith("empty"):
            raise Mismatch((*self.path, "with", "value"), "is required.")
        is_numeric = "above" in given or "below" in given
        if self.kind == "wait_for_state" and ("state" in given) == is_numeric:
            raise Mismatch((*self.path, "with"), 'must have "state", or else "above" or "below".')

    def _named(self, key: str, steps: Collection[str]) -> list[str]:
        for other in (named := listed(self.data.get(key, []))):
            if other not in steps:
                problem = f'names the unknown step "{other}".{suggest(other, steps)}'
                raise Mismatch((*self.path, key), problem)
        return named

    def _prepare(self, *keys: str, more: Mapping[str, None]) -> tuple[dict[str, Any], Usage]:
        found: list[Template] = []
        prepared = prepare({k: self.data[k] for k in keys if k in self.data}, self.path, found)
        self.usages.append(usage_of(found, {**self._variables, **more}))
        return prepared, self.usages[-1]

    def _condition(
        self, written: Json, *keys: str, more: Mapping[str, None]
    ) -> tuple[Condition, Usage]:
        self.conditions.append(condition := Condition(written, (*self.path, *keys)))
        if any("value_template" in leaf for _, leaf in condition.leaves):
            more = {**more, "state": None}
        self.usages.append(usage_of(condition.templates, {**self._variables, **more}))
        return condition, self.usages[-1]

    @property
    def pitfalls(self) -> list[Mismatch]:
        tests = [self.gate, *(test for it in self.conditions for test in it.tests)]
        found = (always_text(it) for it in tests if isinstance(it, Template))
        return [it for it in found if it]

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
        elif subject is None and self.kind in LIST_KINDS:
            # The step that was to give the list has been skipped.
            subject = []
        else:
            subject = conform(kind.subject, subject, place)
        given = conform(kind.arguments, rendered.get("with", {}), (*self.path, "with"))
        if self.kind in ("run", "agent"):
            return Call(subject, **given)
        if self.kind == "http":
            self._refuse_secrets_from_data(subject, given)
        if self.kind == "only_new":
            given = {"memory": f"{operations.partition(':')[0]}.{self.name}"} | given
        arguments = rendered | {self.kind: subject} | ({"with": given} if given else {})
        if self.timeout is not None and self.kind in _OWN_TIMEOUT:
            arguments["timeout"] = self.timeout
        if "on" in self.data:
            arguments["on"] = self.data["on"]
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
