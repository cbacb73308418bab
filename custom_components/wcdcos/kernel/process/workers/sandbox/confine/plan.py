"""The launcher's orders to the zygote and to a new worker."""

import struct
from enum import IntEnum
from typing import Literal, TypedDict

type Form = Literal["namespaces", "landlock", "none"]

CONFINED = b"\x06"
"""The answer, sent once the walls stand and before any other code runs."""

NUMBER = struct.Struct("i")
"""How the zygote reports a pid, or minus the error of its fork, and later an exit code."""

MIB = 1024 * 1024
TEMP_BYTES = 128 * MIB
DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")


class Preload(IntEnum):
    """What the zygote loads before it forks."""

    NOTHING = 0
    ENTRY = 1
    WARMED = 2
    """The same, made ready to be shared, which pays if it will fork many."""
    EVERYTHING = 3
    """Also what only some apps need."""


class Setup(TypedDict):
    """What is the same for all workers."""

    entry: str
    """The module whose `main` takes over."""
    sdk: str
    borrowed: dict[str, str]
    """The folders of the packages that HA lends, by name."""


class Plan(TypedDict):
    """One worker's own, sent to it as one line of JSON."""

    form: Form
    app: str | None
    """A probe has none, and ends once it is confined."""
    code: str | None
    environment: str | None
    variables: dict[str, str]
    readable: list[str]
    """Real paths, none inside another."""
    links: dict[str, str]
    """The symbolic links that lead to them."""
    temp: str
    """An empty folder: the temporary folder, or with namespaces the place to build the root."""
    network: bool
    memory_mb: int
    uid: int | None
    landlock_abi: int | None
    seccomp: str
    """The filter, in hexadecimal."""
