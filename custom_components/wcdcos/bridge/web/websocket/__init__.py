"""The commands of the panel and the card. Each acts in the kernel as the connection's user."""

from homeassistant.components import websocket_api
from homeassistant.core import HomeAssistant

from . import automations, builder, changes, nodes, syscalls

_COMMANDS = [
    syscalls.call,
    syscalls.run,
    changes.subscribe,
    nodes.describe,
    *builder.COMMANDS,
    automations.at_risk,
    automations.set_durable,
]


async def async_setup(hass: HomeAssistant) -> None:
    for command in _COMMANDS:
        websocket_api.async_register_command(hass, command)
