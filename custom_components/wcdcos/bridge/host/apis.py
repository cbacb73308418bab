"""Serves the tools of Home Assistant's LLM APIs: Assist's, and those of every MCP server."""

from functools import partial

import probatio
from homeassistant.core import Context, HomeAssistant
from homeassistant.exceptions import HomeAssistantError, Unauthorized
from homeassistant.helpers import llm
from homeassistant.setup import async_setup_component

from ...kernel import HostCall
from ...user.wcdcos.errors import ActionFailed, Invalid, NotFound, PermissionDenied
from ...user.wcdcos.schema import suggest
from ...user.wcdcos.values import Json, dumps
from ..setup.runtime import DOMAIN, WcdcosEntry
from .devices.actors import context_for
from .devices.observing import as_json


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    host = entry.runtime_data.kernel.host
    host["ha.describe_api"] = partial(_describe, hass)
    host["ha.call_tool"] = partial(_call, hass)


async def _instance(hass: HomeAssistant, call: HostCall) -> llm.APIInstance:
    name = call.arguments["api"]
    if name in (llm.LLM_API_ASSIST, "homeassistant"):
        await async_setup_component(hass, "llm", {})
    apis = llm.async_get_apis(hass)
    found = [it for it in apis if it.id == name] or [it for it in apis if it.name == name]
    if len(found) != 1:
        hint = suggest(name, [it.id for it in apis if it.id != DOMAIN])
        raise NotFound(f'There is {"more than one" if found else "no"} API "{name}".{hint}')
    [api] = found
    if api.id == DOMAIN:
        # Its jobs would have all of the app's grants, and belong to no user.
        raise PermissionDenied('The API "wcdcos" is not for apps. Name the exports under "run".')
    context = await context_for(hass, call)
    if api.requires_admin and call.origin.startswith("user:"):
        context = Context(call.origin.removeprefix("user:"), context.parent_id, context.id)
    about = llm.LLMContext(DOMAIN, context, hass.config.language, "conversation", None)
    try:
        return await llm.async_get_api(hass, api.id, about)
    except Unauthorized:
        raise NotFound(f'The API "{name}" is there only when an administrator asks.') from None
    except HomeAssistantError as error:
        raise NotFound(f'The API "{name}" cannot be reached: {error}') from None


async def _describe(hass: HomeAssistant, call: HostCall) -> Json:
    api = await _instance(hass, call)
    tools = [
        {
            "name": tool.name,
            "description": tool.description or "",
            "parameters": as_json(
                probatio.to_openapi(tool.parameters, custom_serializer=api.custom_serializer)
            ),
            "read_only": tool.annotations.read_only,
        }
        for tool in api.tools
        if call.who.may("tools", tool.name)
    ]
    return {"prompt": api.api_prompt, "tools": tools}


async def _call(hass: HomeAssistant, call: HostCall) -> Json:
    given, api = call.arguments, await _instance(hass, call)
    name = given["name"]
    if (tool := next((it for it in api.tools if it.name == name), None)) is None:
        raise NotFound(f'The API "{given["api"]}" has no tool "{name}".')
    if given["read_only"] and not tool.annotations.read_only:
        raise PermissionDenied(f"{name} is no longer read-only, so it was not called.")
    context = api.llm_context.context
    about = {"api": given["api"], "tool": name, "context": context and context.id}
    await call.begin(repeatable=tool.annotations.read_only, **about)
    try:
        result = await api.async_call_tool(llm.ToolInput(name, given["arguments"]))
    except probatio.Invalid as error:
        raise Invalid(
            f"{name} does not take these arguments: {error}", code="invalid_data"
        ) from None
    except HomeAssistantError as error:
        raise ActionFailed(f"{name} failed: {str(error) or type(error).__name__}") from None
    data = as_json(result.data)
    if result.error:
        raise ActionFailed(f"{name} failed: {dumps(data)[:2000]}")
    return data
