"""What triggers have yet to hear of. While it has to wait, it is also on disk."""

from collections import deque
from typing import NamedTuple

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.storage import Store

from ...user.wcdcos.values import Json
from ..setup.runtime import DOMAIN

type Payload = dict[str, Json]


class Occurrence(NamedTuple):
    kind: str
    payload: Payload
    context: str | None
    is_own_job: bool


class Backlog:
    # Not in our database, since it waits just when that is closed or failing.

    def __init__(self, hass: HomeAssistant) -> None:
        self.pending: deque[Occurrence] = deque()
        self._store = Store[list[Json]](
            hass, 1, f"{DOMAIN}.triggers", private=True, atomic_writes=True
        )
        self._is_stored = False

    async def restore(self) -> None:
        stored = await self._store.async_load() or []
        self.pending.extendleft(Occurrence(**it) for it in reversed(stored))
        self._is_stored = self._is_stored or bool(stored)

    @callback
    def keep(self) -> None:
        self._is_stored = True
        self._store.async_delay_save(lambda: [it._asdict() for it in self.pending])

    async def release(self) -> None:
        """Call it before delivering, so that no crash makes a trigger fire twice."""
        if self._is_stored:
            self._is_stored = False
            await self._store.async_save([])

    async def discard(self) -> None:
        self.pending.clear()
        await self._store.async_remove()
