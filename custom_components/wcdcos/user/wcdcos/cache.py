"""The cache of a scope."""

import asyncio
import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from .errors import Invalid, TimedOut
from .functions import Duration, seconds_of
from .runtime import Process
from .values import Json, checked_json


class Cache:
    """JSON values that may be dropped: when their `ttl` is over, or the oldest when it is full."""

    def __init__(self, process: Process, scope: str) -> None:
        self._process = process
        self._scope = scope

    async def _call(self, verb: str, key: str, idle: bool = False, **arguments: Json) -> Json:
        if not isinstance(key, str):
            raise Invalid(f"A key of the cache is text, not {type(key).__name__}.")
        # A key is often an address, which may be long or hold a secret.
        hashed = hashlib.sha256(key.encode()).hexdigest()
        request = {"scope": self._scope, "key": hashed} | arguments
        return await self._process.call(f"cache.{verb}", request, self._scope, idle=idle)

    async def get(self, key: str, default: Any = None) -> Any:
        found = await self._call("get", key)
        return default if found is None else found["value"]

    async def set(self, key: str, value: Json, ttl: Duration | None = None) -> None:
        await self._call("set", key, value=value, ttl=seconds_of(ttl))

    async def delete(self, key: str) -> None:
        await self._call("delete", key)

    async def get_or_compute(
        self, key: str, work: Callable[..., Any], /, *args: Any, ttl: Duration | None = None
    ) -> Any:
        """The cached value, or else that of the step `work(*args)`. Other jobs wait for it."""
        process, seconds, found = self._process, seconds_of(ttl), None
        while found is None:
            # The wait times out when the claim of the job that computes it has lapsed.
            with suppress(TimedOut):
                found = await self._call("claim", key, idle=True)
        if "value" in found:
            return found["value"]
        try:
            result = await process.step(work, *args)
            value = json.loads(checked_json(result, "The value"))
            await self._call("fill", key, claim=found["claim"], value=value, ttl=seconds)
        except Exception, asyncio.CancelledError:
            await self._call("release", key, claim=found["claim"])
            raise
        return value
