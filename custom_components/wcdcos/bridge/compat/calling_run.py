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
        and all(
            _id_in(it["instance"].unique_id) == id
            for id, it in hass.data.get(engine.DATA_SCRIPTS, {}).items()
        )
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
    # The blocks within a script are on the stack too, but not among the scripts.
    found = (hass.data[engine.DATA_SCRIPTS].get(_id_in(it)) for it in reversed(stack))
    for script in (it["instance"] for it in found if it):
        for run in script._runs:
            if run._context is context:
                # In a parallel branch, the trace has only what that branch has set.
                variables = dict(run._variables) | (trace.variables_cv.get() or {})
                return CallingRun(variables, _step_at(script.sequence, trace.trace_path_get()))
    return None


def _id_in(unique_id: str) -> int:
    """The key that the engine keeps a script under."""
    id = unique_id.rpartition("-")[2]
    return int(id) if id.isdecimal() else 0


def _step_at(config: Any, path: str) -> dict[str, Any]:
    parts = path.split("/")
    try:
        for part in parts[0 if parts[0].isdigit() else 1 :]:
            config = config[int(part) if part.isdigit() else part]
    except LookupError, TypeError:
        return {}
    return config if isinstance(config, dict) else {}
