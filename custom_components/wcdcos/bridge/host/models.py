"""Serves `ctx.ask` through Home Assistant's AI Task entities."""

from functools import partial
from json import JSONDecodeError

from homeassistant.const import ATTR_SUPPORTED_FEATURES, STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError

from ...kernel import HostCall, Kernel
from ...user.wcdcos.errors import ActionFailed, Invalid
from ...user.wcdcos.schema import Mismatch, conform
from ...user.wcdcos.values import Json
from ..compat.preferred_model import preferred_model
from ..setup.runtime import WcdcosEntry
from .attachments import lent
from .devices.actors import context_for
from .structures import Structure

_AI_TASK = "ai_task"
_HOW_TO_ADD = (
    "Add an integration with an AI Task, such as Ollama, under Settings > Devices & services."
)
_HOW_TO_CHOOSE = 'Choose one under Settings > System > AI tasks, or name one as the "model".'


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    entry.runtime_data.kernel.host["ha.ask"] = partial(_ask, hass, entry.runtime_data.kernel)


async def _ask(hass: HomeAssistant, kernel: Kernel, call: HostCall) -> Json:
    request = call.arguments
    if _AI_TASK not in hass.config.components:
        raise _no_model(hass, request["model"])
    # Imported only once Home Assistant has, as it brings in cameras and all of Assist.
    from homeassistant.components import ai_task

    # Never a model that nobody chose, even the only one: it may be in the cloud.
    model = request["model"] or preferred_model(hass)
    if model not in hass.states.async_entity_ids(_AI_TASK):
        raise _no_model(hass, model)
    if hass.states.is_state(model, STATE_UNAVAILABLE):
        raise ActionFailed(f"The model {model} is unavailable.", code="unavailable")
    paths, state = request.get("attachments", []), hass.states.get(model)
    features = state.attributes.get(ATTR_SUPPORTED_FEATURES, 0) if state else 0
    if paths and not features & ai_task.AITaskEntityFeature.SUPPORT_ATTACHMENTS:
        raise Invalid(f"The model {model} takes no attachments.", code="no_attachments")
    structure = Structure(request["output"])
    try:
        async with lent(hass, kernel, call.who, paths) as attachments:
            result = await ai_task.async_generate_data(
                hass,
                task_name=call.function,
                entity_id=model,
                instructions=request["prompt"],
                structure=structure.for_provider(),
                attachments=attachments or None,
                context=await context_for(hass, call),
            )
    except HomeAssistantError as error:
        if not isinstance(error.__cause__, JSONDecodeError):
            raise ActionFailed(f"The model {model} failed: {error}", code="model_failed") from None
        if not request["check"]:
            return error.__cause__.doc
        raise _misfit(model, "It is not JSON.") from None
    answer = structure.restore(result.data)
    try:
        return conform(request["output"], answer) if request["check"] else answer
    except Mismatch as mismatch:
        raise _misfit(model, mismatch.message) from None


def _no_model(hass: HomeAssistant, wanted: str | None) -> Invalid:
    known = sorted(hass.states.async_entity_ids(_AI_TASK))
    problem = f"There is no model {wanted}." if wanted else "No model is set up."
    found = f"Found: {', '.join(known)}." if known else _HOW_TO_ADD
    return Invalid(f"{problem} {found} {_HOW_TO_CHOOSE}", code="no_model")


def _misfit(model: str, cause: str) -> ActionFailed:
    return ActionFailed(f"The answer of {model} does not fit: {cause}", code="invalid_answer")
