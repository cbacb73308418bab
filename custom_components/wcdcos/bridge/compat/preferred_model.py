"""The AI Task entity that the user has chosen for generating data."""

from homeassistant.core import HomeAssistant

from . import Reliance


def _read(hass: HomeAssistant) -> str | None:
    from homeassistant.components.ai_task.const import DATA_PREFERENCES

    return hass.data[DATA_PREFERENCES].gen_data_entity_id


PREFERENCES = Reliance(
    "preferred model",
    lambda hass: isinstance(_read(hass), str | None),
    'A job that asks a model has to name it as the "model".',
    "ai_task",
)


def preferred_model(hass: HomeAssistant) -> str | None:
    PREFERENCES.require()
    return _read(hass)
