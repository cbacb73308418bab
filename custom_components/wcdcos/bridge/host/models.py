"""Serves `ctx.ask` and `ctx.turn` through Home Assistant's AI Task entities."""

from functools import partial
from json import JSONDecodeError

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError

from ...kernel import HostCall, Kernel
from ...user.wcdcos.errors import ActionFailed
from ...user.wcdcos.schema import Mismatch, Schema, conform
from ...user.wcdcos.values import Json
from ..compat import task_files
from ..setup.runtime import WcdcosEntry
from . import pictures, turns
from .approvals.requests import user_id_of
from .attachments import copied
from .devices.actors import context_for
from .model_choice import chosen_model, failure_of
from .structures import Structure


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    kernel = entry.runtime_data.kernel
    kernel.host["ha.ask"] = partial(_ask, hass, kernel)
    kernel.host["ha.turn"] = partial(turns.serve, hass, kernel)
    kernel.host["ha.picture"] = partial(pictures.serve_picture, hass, kernel)
    kernel.host["ha.user"] = lambda call: user_id_of(hass, call.arguments["name"])


async def _ask(hass: HomeAssistant, kernel: Kernel, call: HostCall) -> Json:
    request = call.arguments
    paths = request.get("attachments", [])
    model = chosen_model(hass, request["model"], bool(paths))
    prompt = request["prompt"]
    # Ollama holds a model to the schema, but does not show it the descriptions.
    if described := _descriptions(request["output"]):
        prompt = "\n".join([prompt, "", "The fields of the answer:", *described])
    structure = Structure(request["output"])
    places = [{"scope": call.who.name, "path": it} for it in paths]
    try:
        async with copied(hass, kernel, places) as files:
            data = await task_files.generate_data(
                *(hass, model, call.function, prompt, structure.for_provider(), files),
                await context_for(hass, call),
            )
    except HomeAssistantError as error:
        if not isinstance(error.__cause__, JSONDecodeError):
            raise failure_of(model, error) from None
        if not request["check"]:
            return error.__cause__.doc
        raise _misfit(model, "It is not JSON.") from None
    answer = structure.restore(data)
    try:
        return conform(request["output"], answer) if request["check"] else answer
    except Mismatch as mismatch:
        raise _misfit(model, mismatch.message) from None


def _descriptions(schema: Schema, path: str = "") -> list[str]:
    lines = [f"- {path}: {schema['description']}"] if path and schema.get("description") else []
    for name, field in schema.get("properties", {}).items():
        lines += _descriptions(field, f"{path}.{name}" if path else name)
    for part in filter(None, (schema.get("items"), *schema.get("anyOf", ()))):
        lines += _descriptions(part, path)
    return lines


def _misfit(model: str, cause: str) -> ActionFailed:
    return ActionFailed(f"The answer of {model} does not fit: {cause}", code="invalid_answer")
