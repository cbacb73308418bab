"""Whether a call comes from a running script, which its context does not tell."""

from contextvars import ContextVar

from homeassistant.helpers import script

from . import Reliance

SCRIPT_STACK = Reliance(
    "script_stack",
    lambda hass: isinstance(script.script_stack_cv, ContextVar),
    "A script reaches app:home only for users who have been granted it.",
)


def is_in_script() -> bool:
    """Only administrators can have Home Assistant run steps that are not in its configuration."""
    return SCRIPT_STACK.holds and bool(script.script_stack_cv.get())
