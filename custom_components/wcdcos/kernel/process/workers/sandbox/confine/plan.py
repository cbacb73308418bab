"""The launcher's orders to a new process, sent as one line of JSON."""

from typing import Literal, TypedDict

type Form = Literal["namespaces", "landlock", "none"]

CONFINED = b"\x06"
"""The answer, sent once the walls stand and before any other code runs."""

MIB = 1024 * 1024
TEMP_BYTES = 128 * MIB
DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")


class Plan(TypedDict):
    form: Form
    entry: str | None
    """The module whose `main` takes over. A probe has none."""
    sdk: str
    environment: str | None
    borrowed: dict[str, str]
    """The folders of the packages that HA lends, by name."""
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
    watch: int | None
    """A pipe that closes when the worker must die, where the OS does not see to that."""
