"""The run of an automation or script whose step has made an action's call."""

from dataclasses import dataclass
from typing import Any

from homeassistant.core import Context, HomeAssistant
from homeassistant.helpers import script as engine
from homeassistant.helpers import trace

from . import Reliance


def _check(hass: HomeAssistant) -> bool:
    kept = set(vars(engine._ScriptRun)["__static_attributes__"])
    return bool(
        {"_context", "_variables"} <= kept
        and {"_runs", "unique_id", "sequence"} <= set(vars(engine.Script)["__static_attributes__"])
        and engine.DATA_SCRIPTS
        and engine.script_stack_cv
        and trace.variables_cv
    )


CALLING_RUN = Reliance(
    "calling_run",
    _check,
    "A submitted sequence does not get the trigger and the variables of its automation.",
)


@dataclass(frozen=True)
class CallingRun:
    variables: dict[str, Any]
    step: dict[str, Any]
    """The step that calls, with its templates unrendered."""

    @property
    def entity_id(self) -> str | None:
        this = self.variables.get("this")
        return this.get("entity_id") if isinstance(this, dict) else None


def find(hass: HomeAssistant, context: Context) -> CallingRun | None:
    """Tasks inherit what a run has set, so only a run with the call's very context counts."""
    stack = (CALLING_RUN.holds and engine.script_stack_cv.get()) or []
    scripts = [it["instance"] for it in hass.data.get(engine.DATA_SCRIPTS, {}).values() if stack]
    running = [script for script in scripts if script.unique_id in stack]
    for script in sorted(running, key=lambda it: -stack.index(it.unique_id)):
        for run in script._runs:
            if run._context is context:
                # In a parallel branch, the trace has only what that branch has set.
                variables = dict(run._variables) | (trace.variables_cv.get() or {})
                return CallingRun(variables, _step_at(script.sequence, trace.trace_path_get()))
    return None


def _step_at(config: Any, path: str) -> dict[str, Any]:
    parts = path.split("/")
    try:
        for part in parts[0 if parts[0].isdigit() else 1 :]:
            config = config[int(part) if part.isdigit() else part]
    except LookupError, TypeError:
        return {}
    return config if isinstance(config, dict) else {}
