"""The wire format between the kernel and a worker.

A frame is a 4-byte big-endian length and a JSON array of messages. A message is an array that
starts with its kind. `job` is the job's number.

Kernel to worker:
    ["load", app, folder, describe]
    ["record", job, seq, syscall, label, digest, is_effect, status, spare, exact, answer]
    ["start", job, {function, arguments, pipeline, caller, retries, timeout, settings, cursors,
        notes, trial, unwound, reads}]  after the job's records; see `FIRST_START`
    ["answer", job, seq, answer]        {"value": ...} or {"error": ...}
    ["answers", job, 0, {seq: answer}]  recorded ones, which a "fetch" asked for
    ["idle", job, seq, is_idle]         whether an open call counts as waiting
    ["refund", job, seq, seconds]       running time that is not to count against its timeout

Worker to kernel:
    ["ready", functions]                ["broken", error]
    ["call", job, seq, syscall, arguments, label, digest, has_seen_cancel]
    ["abandon", job, seq, syscall, label, digest]
    ["parked", job, messages_received]  ["fetch", job, seqs]
    ["tried", job, reason]              ends a trial; without a reason, the new code fits
    ["done", job, result]               ["failed", job, {error, retryable, forget, spare, last}]
    ["again", job, arguments, cursors, {seq: digest}]   with the calls that stay in its record
    ["retire"]

A call without a digest is not recorded, and one without a seq is not answered either.
An empty frame shows that the worker's loop still turns.
"""

from collections.abc import Iterable, Iterator

from .values import MIB, Json

VERSION = 1
MAX_FRAME = 32 * MIB
FILE_CHUNK = MIB // 2

# Records that no call makes.
CANCEL_SEQ = 0
"""Tells the job to unwind. Its answer is the error to end with, or null for a cancel."""
SETTINGS_SEQ = -1
DEFINITION_SEQ = -2
# Migration 3 uses -3.

BATCH_SUFFIX = ":batch"
"""After a function's name: the job that runs a batch of its jobs."""

APPROVAL = "ha.confirm"
"""Its answer belongs to the very question that was shown, and to the code that asked it."""

WITHDRAWN = "withdrawn"
"""The error code of a call that a cancel has kept from beginning."""

FIRST_START: dict[str, Json] = {
    "settings": {},
    "cursors": None,
    "notes": {},
    "trial": False,
    "unwound": True,
    "reads": (),
}
"""What a "start" may leave out."""

_FRAME_TARGET = 128 * 1024


class ProtocolError(Exception):
    """The other side broke the wire format."""


def frames(messages: Iterable[str]) -> Iterator[bytes]:
    """Pack encoded messages into frames small enough to parse without holding others up."""
    batch: list[str] = []
    size = 0
    for message in messages:
        if batch and size + len(message) > _FRAME_TARGET:
            yield frame(batch)
            batch, size = [], 0
        batch.append(message)
        size += len(message)
    if batch:
        yield frame(batch)


def frame(messages: list[str]) -> bytes:
    body = f"[{','.join(messages)}]".encode(errors="replace")
    return len(body).to_bytes(4) + body


class FrameReader:
    """Cuts a stream into the bodies of its frames."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> list[bytes]:
        self._buffer += data
        bodies = []
        while len(self._buffer) >= 4:
            size = int.from_bytes(self._buffer[:4])
            if size > MAX_FRAME:
                raise ProtocolError(f"a frame of {size:,} bytes is past the limit")
            if len(self._buffer) < 4 + size:
                break
            bodies.append(bytes(self._buffer[4 : 4 + size]))
            del self._buffer[: 4 + size]
        return bodies
