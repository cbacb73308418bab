"""An AI Task with files attached.

Home Assistant takes attachments only from a media source, and lists every such source under Media.
"""

import inspect
from pathlib import Path
from typing import Any

import probatio
from homeassistant.core import Context, HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.chat_session import async_get_chat_session

from . import Reliance


def _looks_right(hass: HomeAssistant) -> bool:
    from homeassistant.components.ai_task import AITaskEntity
    from homeassistant.components.ai_task.const import DATA_COMPONENT

    parameters = list(inspect.signature(AITaskEntity.internal_async_generate_data).parameters)
    has_entities = callable(hass.data[DATA_COMPONENT].get_entity)
    return has_entities and parameters == ["self", "session", "task", "context"]


FILES = Reliance("task files", _looks_right, "ctx.ask takes no attachments.", "ai_task")


async def generate_data(
    hass: HomeAssistant,
    model: str,
    name: str,
    instructions: str,
    structure: probatio.Schema | None,
    files: list[tuple[Path, str]],
    context: Context,
) -> Any:
    """Each file comes with its type. Without any, this is Home Assistant's public call."""
    # Imported only once Home Assistant has, as it brings in cameras and all of Assist.
    from homeassistant.components import ai_task, conversation

    if not files:
        result = await ai_task.async_generate_data(
            hass,
            task_name=name,
            entity_id=model,
            instructions=instructions,
            structure=structure,
            context=context,
        )
        return result.data
    FILES.require()
    from homeassistant.components.ai_task.const import DATA_COMPONENT

    if (entity := hass.data[DATA_COMPONENT].get_entity(model)) is None:
        raise HomeAssistantError("It is not loaded.")
    attachments = [conversation.Attachment(path.name, kind, path) for path, kind in files]
    task = ai_task.GenDataTask(name, instructions, structure, attachments)
    with async_get_chat_session(hass) as session:
        return (await entity.internal_async_generate_data(session, task, context)).data
