"""What keeps entities, notifications and Repairs up to date."""

import pytest
from homeassistant.helpers.dispatcher import async_dispatcher_send

from custom_components.wcdcos.bridge.setup.runtime import SIGNAL_KERNEL_EVENT, refresh_on
from custom_components.wcdcos.kernel import Event
from custom_components.wcdcos.user.wcdcos.errors import Unavailable


@pytest.mark.parametrize(("error", "events"), [(Unavailable("Not now."), 1), (KeyError("bug"), 2)])
async def test_a_refresh_that_fails_is_not_the_last(unstarted, error, events):
    """One that found no storage is tried again by itself, and any other at the next event."""
    tries = []

    async def refresh():
        tries.append(len(tries))
        if len(tries) == 1:
            raise error

    stop = refresh_on(unstarted.hass, lambda event: True, refresh, cooldown=0)
    for sent in range(events):
        async_dispatcher_send(unstarted.hass, SIGNAL_KERNEL_EVENT, Event("jobs"))
        await unstarted.until(lambda sent=sent: len(tries) > sent, hurry=False)
    await unstarted.until(lambda: len(tries) > 1, hurry=False)
    stop()

    assert tries == [0, 1]
