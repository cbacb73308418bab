"""Messages: the bus, and the interface of a single process."""

from dataclasses import dataclass
from typing import Any

from .errors import Error, Invalid
from .functions import Duration, seconds_of
from .hints import decode, schema_of
from .jobs import Job, job_ids
from .runtime import Process
from .schema import Mismatch, conform, suggest
from .values import Json


@dataclass(frozen=True)
class Envelope:
    """A message with where it came from."""

    id: int
    channel: str
    sender: str
    message: Any
    name: str | None = None
    """For `ctx.accept`: which of the accepted messages this is."""


class Messaging:
    """The messaging calls of `Context`."""

    _process: Process

    async def publish(self, channel: str, message: Json) -> None:
        await self._process.call(
            "messages.publish", {"channel": channel, "message": message}, channel
        )

    async def receive(
        self, channel: str, timeout: Duration | None = None, *, subscription: str | None = None
    ) -> Any:
        """The next message on a channel or pattern, counted from when this job was submitted.

        A named `subscription` belongs to the app and keeps its place from job to job.
        Raises `TimeoutError` when nothing comes in time.
        """
        return (await self.receive_envelope(channel, timeout, subscription=subscription)).message

    async def receive_envelope(
        self, channel: str, timeout: Duration | None = None, *, subscription: str | None = None
    ) -> Envelope:
        """As `receive`, with the message's channel and sender."""
        cursors = self._process.cursors
        request = {
            "channel": channel,
            "timeout": seconds_of(timeout),
            "subscription": subscription,
            # The place moves only on delivery, so a cancelled receive uses up no message.
            "after": None if subscription else cursors.get(channel),
        }
        try:
            answer = await self._process.call("messages.receive", request, channel, idle=True)
        except Error as error:
            if error.code == "messages_missed" and not subscription:
                cursors[channel] = error.details["position"]
            raise
        if not subscription:
            cursors[channel] = answer["id"]
        return Envelope(**answer)

    async def accept(self, timeout: Duration | None = None) -> Envelope:
        """The next message to this job that fits its `accepts`, decoded to its type.

        Such a message is `{name: data}`. One that does not fit is logged and turned down.
        """
        while True:
            envelope = await self.receive_envelope(f"process:{self._process.id}", timeout)
            try:
                name, data = self._read_accepted(envelope.message)
            except Invalid as error:
                self._process.log(
                    f"Turned down a message from {envelope.sender}: {error}", "warning"
                )
                await self._reply(envelope, {"error": error.message})
            else:
                return Envelope(envelope.id, envelope.channel, envelope.sender, data, name)

    def _read_accepted(self, message: Json) -> tuple[str, Any]:
        accepts = self._process.runnable.accepts
        if not isinstance(message, dict) or len(message) != 1:
            raise Invalid(f"Send a mapping with one key, one of: {', '.join(accepts)}.")
        [(name, data)] = message.items()
        if name not in accepts:
            raise Mismatch((name,), f"is not accepted.{suggest(name, accepts)}")
        return name, decode(conform(schema_of(accepts[name]), data, (name,)), accepts[name])

    async def request(self, job: Job[Any] | str, message: Json, timeout: Duration = 60) -> Any:
        """Send a message to one job and wait for its `reply`. If it ends first: `Conflict`."""
        [job_id] = job_ids([job])
        request = {"job_id": job_id, "message": message, "timeout": seconds_of(timeout)}
        return await self._process.call("messages.request", request, idle=True)

    async def reply(self, to: Envelope, answer: Json) -> None:
        """Answer a message that was sent to this job. Without a waiting sender it does nothing."""
        await self._reply(to, {"answer": answer})

    async def _reply(self, to: Envelope, outcome: dict[str, Json]) -> None:
        await self._process.call("messages.reply", {"to": to.id} | outcome)

    async def interfaces(self, channel: str | None = None) -> list[dict[str, Json]]:
        """The unfinished jobs in sight that accept messages, with the schema of each message."""
        answer = await self._process.call("messages.interfaces", {"channel": channel})
        return list(answer["interfaces"])
