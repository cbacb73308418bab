"""How far a durable run or a sequence has come, and what it does next."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from ....kernel import SYSTEM, Kernel
from ....user.wcdcos.values import Json
from ...compat import script_entities
from ..durable.outline import Step, flatten, steps_of
from . import compiled, words

FUNCTIONS = ("home.run", "home.sequence")

_ACTING = ("action", "device", "scene", "event")
_SILENT = ("variables", "set_conversation_response")
_MAY_END_EARLY = ("condition", "stop", "wait_template", "wait_for_trigger", "confirm")


def editor_of(entity_id: str, item_id: str | None) -> str:
    domain = entity_id.partition(".")[0]
    return f"/config/{domain}/edit/{item_id}" if item_id else f"/config/{domain}/show/{entity_id}"


@dataclass
class Progress:
    hass: HomeAssistant
    job: Json
    """As `jobs.inspect` gives it."""
    steps: list[Step]
    places: list[tuple[Step, Json]] = field(default_factory=list)
    """The steps that it is in, each with what it waits for there."""

    def source(self) -> Json:
        given = self.job["arguments"]
        found = script_entities.get(self.hass, given.get("source") or given.get("script") or "")
        return found and {"name": found.name, "url": editor_of(found.entity_id, found.item_id)}

    def outlook(self) -> list[Json]:
        """What happens next, for each branch: `text`, and the time that it is `at` or `until`."""
        if self.job["state"] == "blocked" or self.job["finished_at"]:
            return []
        if self.job["state"] == "scheduled" and not self.job["started_at"]:
            first = self._acting(self.steps)
            return (
                [{"text": words.statement(self.hass, first), "at": self.job["due_at"]}]
                if first
                else []
            )
        return [self._outlook(*place) for place in self.places if place[1]["kind"] != "script"]

    def told(self) -> list[Json]:
        """The steps, each with its `text`, its `status` if that is known, and its `blocks`."""
        marks: dict[int, str] = {}
        here = "reached" if self.job["finished_at"] else "now"
        for step, reason in self.places:
            for block, index in self._way_to(step):
                marks |= {id(it): "done" for it in block[:index]}
                marks[id(block[index])] = here
            following = here == "now" and reason["kind"] != "script" and self._after(step)
            if following:
                marks.setdefault(id(following), "next")
        if self.job["state"] == "succeeded":
            for step in self.steps:
                if any(it["kind"] in _MAY_END_EARLY for it in flatten([step])):
                    break
                marks[id(step)] = "done"
        elif self.job["state"] == "scheduled" and self.steps and not self.job["started_at"]:
            marks[id(self.steps[0])] = "next"
        return self._told(self.steps, marks)

    def _told(self, steps: list[Step], marks: dict[int, str]) -> list[Json]:
        return [
            {
                "text": words.capitalized(words.statement(self.hass, step)),
                "alias": step.get("alias"),
                "status": marks.get(id(step)),
                "parallel": step["kind"] == "parallel",
                "blocks": [self._told(it["steps"], marks) for it in step.get("blocks", ())],
            }
            for step in steps
        ]

    def _outlook(self, step: Step, reason: Json) -> Json:
        until = reason.get("until")
        if reason["kind"] == "devices":
            return _for_devices(self.hass, reason)
        if step["kind"] == "delay":
            if following := self._after(step):
                return {"text": words.statement(self.hass, following), "at": until}
            return {"text": "goes on" if len(self._way_to(step)) > 1 else "ends", "at": until}
        return {"text": words.statement(self.hass, step | {"seconds": None}), "until": until}

    def _way_to(self, step: Step, block: list[Step] | None = None) -> list[tuple[list[Step], int]]:
        """Each block around a step, outermost first, with the place in it that leads there."""
        for index, other in enumerate(block := self.steps if block is None else block):
            if other is step:
                return [(block, index)]
            for inner in other.get("blocks", ()):
                if rest := self._way_to(step, inner["steps"]):
                    return [(block, index), *rest]
        return []

    def _after(self, step: Step) -> Step | None:
        """None at the end of a loop's turn or of a parallel branch, where it is not known."""
        for depth, (block, index) in enumerate(reversed(self._way_to(step))):
            if depth and block[index]["kind"] in ("repeat", "parallel"):
                return None
            if following := next(_spoken(block[index + 1 :]), None):
                return following
        return None

    def _acting(self, steps: list[Step]) -> Step | None:
        first = next(_spoken(steps), None)
        return first if first and first["kind"] in _ACTING else None


def _spoken(steps: list[Step]) -> Iterator[Step]:
    return (step for step in steps if step["kind"] not in _SILENT)


async def progress_of(hass: HomeAssistant, kernel: Kernel, job_id: str) -> Progress:
    """The caller has made sure that its user may see the job. Steps are told without their data."""
    job = await kernel.call(SYSTEM, "jobs.inspect", job_id=job_id)
    steps = job["arguments"].get("steps", [])
    if job["function"] == "home.run":
        return _of_run(Progress(hass, job, steps))
    progress = Progress(hass, job, compiled.outline_of(steps))
    if job["state"] in ("running", "waiting"):
        for call in await kernel.open_calls(job_id):
            made = call["syscall"], call["label"], call["digest"]
            if step := compiled.step_of_call(progress.steps, *made):
                progress.places.append((step, _reason(step["kind"], call)))
    return progress


async def devices_awaited(hass: HomeAssistant, kernel: Kernel, job_id: str) -> list[Json]:
    """The outlook of an app's job whose actions wait for devices."""
    reasons = [_reason("action", call) for call in await kernel.open_calls(job_id)]
    return [_for_devices(hass, it) for it in reasons if it["kind"] == "devices"]


def _for_devices(hass: HomeAssistant, reason: Json) -> Json:
    names = words.names_in(hass, {"entity_id": reason["entities"]})
    return {"text": f"waits for {names} to be available", "until": reason.get("until")}


def _reason(kind: str, call: Json) -> Json:
    saved = call["saved"] if isinstance(call["saved"], dict) else {}
    until = saved.get("until") if saved.get("awaited") else call["due_at"]
    return {
        "kind": "devices" if saved.get("awaited") else kind,
        "entities": saved.get("awaited"),
        "until": until and dt_util.utc_from_timestamp(until).isoformat(),
    }


def _of_run(progress: Progress) -> Progress:
    """The steps of a script that it is in are shown inside the step that called it."""
    hass, job = progress.hass, progress.job
    by_source = {job["arguments"]["source"]: progress.steps}
    caller: Step | None = None
    for reason in job["last_reported"] or ():
        source = reason.get("source")
        if (
            source not in by_source
            and caller
            and (called := script_entities.get(hass, source or ""))
        ):
            by_source[source] = steps_of(hass, called)
            caller["blocks"] = [{"steps": by_source[source]}]
        steps = flatten(by_source.get(source, []))
        if step := next((it for it in steps if it["path"] == reason.get("path")), None):
            caller = step if reason["kind"] == "script" else caller
            if reason["kind"] != "turn":
                progress.places.append((step, reason))
    return progress
