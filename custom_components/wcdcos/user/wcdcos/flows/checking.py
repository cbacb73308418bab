"""Parses a definition's text, and reports on it for an editor."""

from collections.abc import Mapping
from pathlib import PurePath

from ..schema import Mismatch, Schema, conform
from ..values import MIB, Json
from ..yamlfile import DefinitionError
from .definitions.definition import Definition
from .definitions.vocabulary import NAME

_MOST_CHARACTERS = MIB // 4


def parse(file: str, text: str) -> Definition:
    """Read `pipelines/<name>.yaml` or `agents/<name>.yaml`. Faults of content are only noted."""
    try:
        conform(NAME, PurePath(file).stem)
    except Mismatch:
        raise DefinitionError(file, None, f"Its name must be {NAME['title']}.") from None
    if len(text) > _MOST_CHARACTERS:
        raise DefinitionError(
            file, None, f"It is past the limit of {_MOST_CHARACTERS:,} characters."
        )
    return kind_of(file)(file, text)


def kind_of(file: str) -> type[Definition]:
    path = PurePath(file)
    # Imported here, so that an app without pipelines does not load Jinja.
    if path.parent.name.lower() == "pipelines":
        from .pipelines.definition import Pipeline

        return Pipeline
    if path.parent.name.lower() == "agents":
        from .agents.definition import Agent

        return Agent
    raise DefinitionError(file, None, "It belongs in pipelines/ or agents/.")


def check(
    file: str, text: str, app: str | None = None, functions: Mapping[str, Schema] | None = None
) -> dict[str, Json]:
    """Give a definition's `errors`, what it `needs` in app.yaml, and what each step comes `after`.

    Nothing in the text is run. `functions` has the parameters of each known `app.name`.
    """
    try:
        definition = parse(file, text)
    except DefinitionError as error:
        line, cause = error.details["line"], error.details["cause"]
        errors = [{"line": line, "step": None, "path": [], "cause": cause}]
        return {"errors": errors, "needs": {"permissions": {}}, "after": {}}
    if functions is not None:
        definition.check_references(app or "", functions)
    errors = [
        {
            "line": definition.source.line(fault.path),
            "step": fault.path[1] if fault.path[1:] and fault.path[0] == "steps" else None,
            "path": list(fault.path),
            "cause": fault.message,
        }
        for fault in (*definition.faults, *definition.pitfalls)
    ]
    errors.sort(key=lambda error: error["line"])
    permissions = definition.needs["permissions"]
    if others := [it for it in permissions.pop("run", ()) if not it.startswith(f"{app}.")]:
        permissions["run"] = others
    conditions = [
        {"line": definition.source.line(path), "path": list(path), "condition": condition}
        for path, condition in definition.conditions
    ]
    found = {"errors": errors, "needs": definition.needs, "after": definition.after}
    return found | ({"conditions": conditions} if conditions else {})
