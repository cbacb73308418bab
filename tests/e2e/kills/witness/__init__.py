"""An action that leaves its trace outside wcdcOS, where a kill cannot undo it."""

import asyncio
import os


async def async_setup(hass, config):
    file = os.open(hass.config.path("witness.txt"), os.O_WRONLY | os.O_APPEND | os.O_CREAT)

    async def note(call):
        os.write(file, f"{call.data['tag']}\n".encode())
        # Like a device that is slow to answer, so that most kills fall after an effect and
        # before its record.
        await asyncio.sleep(0.02)

    hass.services.async_register("witness", "note", note)
    return True
