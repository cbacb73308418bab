"""The text behind a template's result.

Home Assistant reads the text "21,5" as a pair, and gives the text back where text is due.
"""

from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers import template

from . import Reliance


def _check(hass: HomeAssistant) -> bool:
    parsed = template.Template("{{ '21,5' }}", hass).async_render()
    return _taken_apart(parsed) == ((21, 5), "21,5") and str(_joined((21, 5), "21,5")) == "21,5"


TEMPLATES = Reliance(
    "templates", _check, 'A template that gives text such as "21,5" may reach a job as a list.'
)


def parsed_from(value: Any) -> tuple[Any, str] | None:
    """The plain value and the text, if `value` is what Home Assistant made of a rendered text."""
    return _taken_apart(value) if TEMPLATES.holds else None


def as_parsed(value: Any, text: str | None = None) -> Any:
    """The reverse of `parsed_from`."""
    return _joined(value, text or str(value)) if TEMPLATES.holds else value


def _taken_apart(value: Any) -> tuple[Any, str] | None:
    if not isinstance(value, template.ResultWrapper) or value.render_result is None:
        return None
    plain = next(kind(value) for kind in template.RESULT_WRAPPERS if isinstance(value, kind))
    return plain, value.render_result


def _joined(value: Any, text: str) -> Any:
    return template.RESULT_WRAPPERS[type(value)](value, render_result=text)
