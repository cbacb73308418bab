"""Lets child jobs receive for their run: from the run's start on, and each message once.

A child that counted from its own start would miss a quick reply to what the run just published.
"""

from typing import TYPE_CHECKING

from ...functions import Call
from ...values import Json

if TYPE_CHECKING:
    from ...context import Context


class Inbox:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._positions: dict[str, int] = {}

    async def address(self, call: Call) -> Call:
        """Tell a `receive` job where to begin."""
        channel = call.arguments["receive"]
        after = self._positions.get(channel) or await self._ctx.syscall("messages.start")
        call.arguments["after"] = after
        return call

    def take(self, received: dict[str, Json]) -> Json:
        """The message in a `receive` job's result."""
        channel = received["channel"]
        self._positions[channel] = max(received["position"], self._positions.get(channel, 0))
        return received["message"]


async def receive(ctx: Context, channel: str, after: int, timeout: float | None) -> dict[str, Json]:
    """The child's side."""
    request: dict[str, Json] = {"channel": channel, "after": after, "timeout": timeout}
    envelope = await ctx.syscall("messages.receive", channel, True, **request)
    return {"channel": channel, "position": envelope["id"], "message": envelope["message"]}
