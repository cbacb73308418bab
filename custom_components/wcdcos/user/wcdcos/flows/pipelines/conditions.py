"""Conditions: a template, or Home Assistant's own.

Templates are rendered here, within the app's grants. Home Assistant is given only what is left.
"""

from typing import Any

from jinja2 import nodes

from ...schema import Mismatch, Path
from ...values import Json
from ..definitions.vocabulary import listed
from .helpers.values import FALSE_WORDS, is_number
from .templates import Renderer, Template, is_template, prepare

_FALSE_TEXTS = ("", "none", "unknown", "unavailable", *FALSE_WORDS)
_LOGIC = ("and", "or", "not")
_STATE_OF = prepare("{{ states[entity_id] }}", (), [])


def is_true(value: Json) -> bool:
    return value.strip().lower() not in _FALSE_TEXTS if isinstance(value, str) else bool(value)


def always_text(template: Template) -> Mismatch | None:
    """The mistake in `{{ status }} == 404`, which gives the text "200 == 404"."""

    def is_text(node: nodes.Node) -> bool:
        return isinstance(node, nodes.TemplateData) and bool(node.data.strip())

    for output in template.tree.find_all(nodes.Output):
        filled = [
            it for it in output.nodes if is_text(it) or not isinstance(it, nodes.TemplateData)
        ]
        if len(filled) > 1 and any(map(is_text, filled)):
            problem = "gives text, and so would always be true. Put all of it inside the braces"
            inside = " ".join(template.text.replace("{{", " ").replace("}}", " ").split())
            form = "" if "{%" in inside else f': "{{{{ {inside} }}}}"'
            return Mismatch(template.path, f"{problem}{form}.")
    return None


class Condition:
    def __init__(self, written: Json, path: Path) -> None:
        self.templates: list[Template] = []
        self.tests: list[Template] = []
        """The templates that must give a yes or a no."""
        self.leaves: list[tuple[Path, dict[str, Json]]] = []
        """Home Assistant's conditions in it, without the logic around them."""
        self._tree = self._read(written, path)

    def _read(self, written: Json, path: Path) -> Any:
        if isinstance(written, list):
            return self._logic("and", written, path)
        if isinstance(written, bool) or is_template(written):
            return self._test(written, path)
        if not isinstance(written, dict):
            raise Mismatch(path, 'must be a "{{ template }}" or a condition of Home Assistant.')
        kind = written.get("condition")
        if short := next((it for it in _LOGIC if it in written), None):
            return self._logic(short, written[short], (*path, short))
        if kind in _LOGIC:
            return self._logic(kind, written.get("conditions"), (*path, "conditions"))
        if not isinstance(kind, str) or is_template(kind):
            return self._read(kind, (*path, "condition"))
        if kind == "template":
            test = self._test(written.get("value_template"), (*path, "value_template"))
            return {"condition": kind, "value_template": test}
        self.leaves.append((path, written))
        return prepare(written, path, self.templates)

    def _logic(self, kind: str, written: Json, path: Path) -> dict[str, Any]:
        parts = [
            self._read(it, (*path, index))
            for index, it in enumerate(listed(written))
            if not (isinstance(it, dict) and it.get("enabled") is False)
        ]
        if not parts:
            raise Mismatch(path, "has no condition.")
        return {"condition": kind, "conditions": parts}

    def _test(self, written: Json, path: Path) -> Any:
        if not (isinstance(written, bool) or is_template(written)):
            raise Mismatch(path, 'must be a "{{ template }}".')
        test = prepare(written, path, self.templates)
        self.tests += [test] if isinstance(test, Template) else []
        return test

    async def resolve(self, renderer: Renderer, variables: dict[str, Any]) -> Json:
        """True or false, or a condition without templates for Home Assistant to judge."""
        return await _resolve(self._tree, renderer, variables)


async def _resolve(node: Any, renderer: Renderer, variables: dict[str, Any]) -> Json:
    if not isinstance(node, dict):
        return is_true(await renderer.render(node, variables))
    match node["condition"]:
        case "and" | "or" | "not" as kind:
            open_parts = []
            for part in node["conditions"]:
                value = await _resolve(part, renderer, variables)
                if value is (kind != "and"):
                    return kind == "or"
                open_parts += [] if isinstance(value, bool) else [value]
            return {"condition": kind, "conditions": open_parts} if open_parts else kind != "or"
        case "template":
            value = await renderer.render(node["value_template"], variables)
            return str(value).strip().lower() == "true"
        case "trigger":
            cause = variables["trigger"] or {}
            return str(cause.get("id")) in map(str, listed(node.get("id")))
        case "numeric_state" if "value_template" in node:
            return await _within_bounds(node, renderer, variables)
    return await renderer.render(node, variables)


async def _within_bounds(node: Any, renderer: Renderer, variables: dict[str, Any]) -> bool:
    async def state_of(entity_id: str) -> Json:
        return await renderer.render(_STATE_OF, {"entity_id": entity_id})

    given = await renderer.render(node | {"value_template": None}, variables)
    bounds = {"above": float("-inf"), "below": float("inf")}
    for key in bounds.keys() & given.keys():
        bound: Json = (
            given[key] if is_number(given[key]) else (await state_of(given[key]) or {}).get("state")
        )
        bounds[key] = float(bound) if is_number(bound) else float("nan")
    for entity_id in listed(given.get("entity_id", [])):
        seen = variables | {"state": await state_of(entity_id)}
        value = await renderer.render(node["value_template"], seen)
        if not (is_number(value) and bounds["above"] < float(value) < bounds["below"]):
            return False
    return True
