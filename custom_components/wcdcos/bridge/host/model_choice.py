"""Which model a call goes to, and what its failure means."""

from homeassistant.const import ATTR_SUPPORTED_FEATURES, STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError

from ...user.wcdcos.errors import ActionFailed, Invalid
from ...user.wcdcos.values import Json
from ..compat.preferred_model import preferred_model
from ..compat.stop_reasons import is_cut_off, is_refusal

_AI_TASK = "ai_task"
_HOW_TO_ADD = (
    "Add an integration with an AI Task, such as Ollama, under Settings > Devices & services."
)
_HOW_TO_CHOOSE = 'Choose one under Settings > System > AI tasks, or name one as the "model".'


def chosen_model(hass: HomeAssistant, wanted: str | None, has_attachments: bool) -> str:
    if _AI_TASK not in hass.config.components:
        raise _no_model(hass, wanted)
    # Imported only once Home Assistant has, as it brings in cameras and all of Assist.
    from homeassistant.components.ai_task import AITaskEntityFeature

    # Never a model that nobody chose, even the only one: it may be in the cloud.
    model = wanted or preferred_model(hass)
    if model not in hass.states.async_entity_ids(_AI_TASK) or not (state := hass.states.get(model)):
        raise _no_model(hass, model)
    if state.state == STATE_UNAVAILABLE:
        raise ActionFailed(f"The model {model} is unavailable.", code="unavailable")
    features = state.attributes.get(ATTR_SUPPORTED_FEATURES, 0)
    if not features & AITaskEntityFeature.GENERATE_DATA:
        raise Invalid(f"The model {model} writes no text. {_HOW_TO_CHOOSE}", code="no_model")
    if has_attachments and not features & AITaskEntityFeature.SUPPORT_ATTACHMENTS:
        raise Invalid(f"The model {model} takes no attachments.", code="no_attachments")
    return state.entity_id


def _no_model(hass: HomeAssistant, wanted: str | None) -> Invalid:
    known = sorted(hass.states.async_entity_ids(_AI_TASK))
    problem = f"There is no model {wanted}." if wanted else "No model is set up."
    found = f"Found: {', '.join(known)}." if known else _HOW_TO_ADD
    return Invalid(f"{problem} {found} {_HOW_TO_CHOOSE}", code="no_model")


def failure_of(model: str, error: HomeAssistantError, **details: Json) -> ActionFailed:
    if is_refusal(error):
        message, code = f"The model {model} refused to answer: {error}", "model_refused"
    elif is_cut_off(error):
        fix = "Raise the model's limit on tokens in its integration, or ask for less."
        message, code = f"The answer of {model} was cut off. {fix}", "answer_cut_off"
    else:
        message, code = f"The model {model} failed: {error}", "model_failed"
    return ActionFailed(message, code=code, **details)
