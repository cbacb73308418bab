"""Keeps the triggers of an automation or an app over restarts."""

import logging
from collections.abc import Sequence
from typing import Any

from .counts import Counts, period_of
from .keeper import Config, Keeper, Owner
from .moments import Moments, is_moment
from .notes import digest

_LOGGER = logging.getLogger(__name__)


class KeptTriggers:
    """Create it before Home Assistant's own triggers can fire, and ask `admits` when they do.

    `attach` and then `resume` it once Home Assistant has started.
    """

    def __init__(
        self,
        keeper: Keeper,
        owner: Owner,
        configs: Sequence[Config],
        written: Any,
        with_times: bool = True,
    ) -> None:
        """`written` is the triggers as the user wrote them: an edit begins every count anew."""
        self._parts: dict[str, Counts | Moments] = {}
        for index, config in enumerate(configs):
            kind = Counts if period_of(config) else with_times and is_moment(config) and Moments
            if kind:
                name = f"{digest(written)}.{index}"
                self._parts[str(index)] = kind(keeper, owner, name, index, config)
        mine = tuple(part.prefix for part in self._parts.values())
        keeper.notes.forget(
            owner.name, lambda name: name.startswith(("for/", "at/")) and not name.startswith(mine)
        )
        self._name = owner.name

    def __bool__(self) -> bool:
        return bool(self._parts)

    async def attach(self) -> None:
        for index, part in list(self._parts.items()):
            try:
                await part.attach()
                if index not in self._parts:
                    part.close()
            except Exception:
                _LOGGER.exception("Trigger %s of %s will not survive a restart", index, self._name)
                self._parts.pop(index, part).close()

    def resume(self) -> None:
        for part in self._parts.values():
            part.resume()

    def close(self) -> None:
        """What is on disk stays."""
        for part in self._parts.values():
            part.close()
        self._parts = {}

    def admits(self, variables: Config) -> bool:
        cause = variables.get("trigger")
        if not isinstance(cause, dict) or not (part := self._parts.get(cause.get("idx", ""))):
            return True
        return part.admits(cause)
