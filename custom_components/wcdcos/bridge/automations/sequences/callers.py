"""What a sequence takes from the run that submits it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from weakref import WeakSet

import jinja2
from homeassistant.const import EVENT_STATE_CHANGED
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers.script import Script
from homeassistant.helpers.template import Template

from ....user.wcdcos.errors import Invalid
from ....user.wcdcos.values import Json, dumps
from ...actions.errors import translated_errors
from ...actions.words import Words
from ...compat import script_entities
from ...compat.calling_run import CallingRun
from ...setup.runtime import DOMAIN
from .packing import pack_variables

_PARSER = jinja2.Environment(extensions=["jinja2.ext.loopcontrols", "jinja2.ext.do"])


def given_variables(caller: CallingRun | None, given: Mapping[str, Any] | None) -> dict[str, Any]:
    """A `{{ trigger }}` that is handed on has become text, so take the thing itself."""
    own = caller.variables if caller else {}
    return {
        name: own[name] if name in own and isinstance(it, str) and it == str(own[name]) else it
        for name, it in (given or {}).items()
    }


def inherited(caller: CallingRun, arguments: Json) -> dict[str, Json]:
    """The caller's variables that the steps name, unless the job has its own."""
    defaults = arguments.get("defaults") or {}
    named = set(re.findall(r"\w+", dumps([arguments["steps"], defaults]).replace("\\n", " ")))
    named -= {"context", *arguments["variables"], *defaults.get("config", ())}
    return pack_variables({name: it for name, it in caller.variables.items() if name in named})


def refuse_early_templates(caller: CallingRun) -> None:
    """A template was filled in at the submit, before a step had set the variable that it reads."""
    for data in (caller.step.get("data"), caller.step.get("data_template")):
        if isinstance(data, Mapping) and (name := next(_early(data.get("sequence"), set()), None)):
            raise Invalid(Words("inline_variable", name=name), code="inline_template")


class _Refusal(Template):
    """Stands in a loaded step for a sequence that would be refused."""

    def __init__(self, name: str, hass: HomeAssistant) -> None:
        super().__init__("", hass)
        self._name = name

    def async_render(self, *args: Any, **kwargs: Any) -> Any:
        with translated_errors():
            raise Invalid(Words("inline_variable", name=self._name), code="inline_template")


@callback
def refuse_before_rendering(hass: HomeAssistant) -> None:
    """Most such templates fail before our action is called, with only "'repeat' is undefined"."""
    seen: WeakSet[Script] = WeakSet()

    def check(source: script_entities.Source | None) -> None:
        if source and source.script not in seen:
            seen.add(source.script)
            for data in _submitted(source.script.sequence):
                if name := next(_early(data.get("sequence"), set()), None):
                    data["sequence"] = _Refusal(name, hass)

    @callback
    def is_ours(data: Any) -> bool:
        return data["entity_id"].partition(".")[0] in script_entities.DOMAINS

    @callback
    def changed(event: Event[Any]) -> None:
        check(script_entities.get(hass, event.data["entity_id"]))

    hass.bus.async_listen(EVENT_STATE_CHANGED, changed, is_ours)
    for source in script_entities.every(hass):
        check(source)


def _submitted(config: Any) -> Iterator[dict[str, Any]]:
    """The data of each step that calls `submit_sequence`."""
    if isinstance(config, Mapping) and "action" in config:
        given = (config.get("data"), config.get("data_template"))
        if config["action"] == f"{DOMAIN}.submit_sequence":
            yield from (data for data in given if isinstance(data, dict))
    elif isinstance(config, Mapping | list):
        for item in config.values() if isinstance(config, Mapping) else config:
            yield from _submitted(item)


def _early(config: Any, assigned: set[str]) -> Iterator[str]:
    if isinstance(config, Template):
        yield from sorted(_reads(config) & assigned)
    elif isinstance(config, list):
        for item in config:
            yield from _early(item, assigned)
    elif isinstance(config, Mapping):
        is_call = any(key in config for key in ("action", "service", "event"))
        for key, part in config.items():
            if is_call:
                yield from _in_data(part, assigned)
            elif key == "variables" and isinstance(part, Mapping):
                for name, value in part.items():
                    yield from _in_data(value, assigned)
                    if getattr(value, "template", "").replace(" ", "") != f"{{{{{name}}}}}":
                        assigned.add(name)
            elif key == "repeat" and isinstance(part, Mapping):
                yield from _in_data([part.get("count"), part.get("for_each")], assigned)
                assigned.add("repeat")
                yield from _early(part.get("sequence"), assigned)
                assigned.discard("repeat")
            else:
                yield from _early(part, assigned)
        if is_call and isinstance(config.get("response_variable"), str):
            assigned.add(config["response_variable"])
        if "wait_for_trigger" in config:
            assigned.add("wait")


def _in_data(value: Any, assigned: set[str]) -> Iterator[str]:
    if isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _in_data(item, assigned)
    else:
        yield from _early(value, assigned)


def _reads(template: Template) -> set[str]:
    names = list(_PARSER.parse(template.template).find_all(jinja2.nodes.Name))
    own = {name.name for name in names if name.ctx != "load"}
    return {name.name for name in names} - own


def block_named(config: Any, alias: str) -> Any:
    """The steps of the disabled `sequence` step that has this alias."""
    if isinstance(config, Mapping):
        if config.get("alias") == alias and config.get("enabled") is False:
            return config.get("sequence")
        config = list(config.values())
    found = (block_named(it, alias) for it in config) if isinstance(config, list) else ()
    return next((it for it in found if it is not None), None)
