"""Checks that the functions which an app names exist."""

from collections.abc import Mapping

from ...user.wcdcos.schema import Mismatch, conform, suggest
from ...user.wcdcos.values import Json
from ...user.wcdcos.yamlfile import YamlFile
from ..core.app import App, Problem
from . import connections, entities, trigger_templates


def check_manifest(app: App, file: YamlFile) -> None:
    """What app.yaml names must exist in the code, and take what it will be given."""

    def function_at(path: tuple[str | int, ...], name: str) -> dict[str, object]:
        if name not in app.functions:
            known = [it for it, function in app.functions.items() if function["kind"] != "internal"]
            advice = f"{suggest(name, known)} Functions are in main.py, marked with @function."
            raise file.error(path, f'There is no function "{name}".{advice}')
        return dict(app.functions[name]["parameters"])

    for name in app.manifest["exports"]:
        function_at(("exports", name), name)
    for place, name in connections.functions_named(app.manifest["connections"]):
        function_at(place, name)
    sections = ("triggers", "schedules")
    starts: list[tuple[str, str | int, Json]]
    starts = [(key, *it) for key in sections for it in enumerate(app.manifest[key])]
    starts += [it for it in entities.declared(app.manifest) if "run" in it[2]]
    for section, index, trigger in starts:
        parameters = function_at((section, index, "run"), trigger["run"])
        required = app.functions[trigger["run"]]["parameters"].get("required", [])
        parameters["required"] = [name for name in required if name != "trigger"]
        if section == "triggers":
            # What a template gives is checked when the trigger fires.
            later = trigger_templates.arguments_to_fill(trigger)
            declared = app.functions[trigger["run"]]["parameters"].get("properties", {})
            parameters["properties"] = declared | {name: {} for name in later & declared.keys()}
        try:
            conform(parameters, trigger.get("arguments", {}))
        except Mismatch as mismatch:
            path = (section, index, "arguments", *mismatch.path)
            raise file.error(path, f"The argument {mismatch}") from None


def unknown_call(app: App, apps: Mapping[str, App]) -> Problem | None:
    """A missing grant is no fault here: the old version would go on, with the grant that it had."""
    exports = [f"{other.name}.{name}" for other in apps.values() for name in other.exports]
    for function in app.functions.values():
        for call in function.get("calls", ()):
            name = call["function"]
            if name.startswith(f"{app.name}.") or "." not in name:
                continue
            if name not in exports:
                cause = f'No app exports "{name}".{suggest(name, exports)}'
                return Problem("invalid_app", cause, call["file"], call["line"])
    return None
