"""Write what editors and the visual builder know of our files, from the loaders' own tables."""

import json
import re
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "custom_components" / "wcdcos" / "schemas"


def _anchored(schema: Any) -> Any:
    """Our checks match a pattern against the whole text, where JSON Schema searches in it."""
    if isinstance(schema, list):
        return [_anchored(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: f"^(?:{value})$" if key == "pattern" and isinstance(value, str) else _anchored(value)
        for key, value in schema.items()
    }


def _module(name: str) -> Any:
    return import_module(f"custom_components.wcdcos.{name}")


def _shape(schema: dict[str, Any]) -> dict[str, Any]:
    """The sort of input that a value needs."""
    words = _module("user.wcdcos.flows.definitions.vocabulary")
    bare = {key: it for key, it in schema.items() if key != "description"}
    named = {"duration": words.DURATION, "entity": words.ENTITY, "entities": words.ENTITIES}
    named["texts"] = words.one_or_many(words.TEXT)
    shape = next((name for name, it in named.items() if it == bare), bare.get("type", "any"))
    return {"shape": shape} | {key: schema[key] for key in ("enum", "description") if key in schema}


def _kind(about: str, subject: Any, arguments: Any) -> dict[str, Any]:
    required = arguments.get("required", ())
    return {
        "about": about,
        "subject": _shape(subject),
        "arguments": {
            name: _shape(it) | ({"required": True} if name in required else {})
            for name, it in arguments.get("properties", {}).items()
        },
    }


def _builder() -> dict[str, Any]:
    """The kinds of steps and tools, our keys of a trigger, and the YAML dialect."""
    kinds = _module("user.wcdcos.flows.definitions.kinds").KINDS
    as_text = _module("user.wcdcos.yamlfile").MEANT_AS_TEXT
    resolvers = yaml.SafeLoader.yaml_implicit_resolvers.values()
    patterns = {tag.rpartition(":")[2]: it.pattern for each in resolvers for tag, it in each}
    return {
        "step": {
            name: _kind(kinds[name].description, kinds[name].subject, kinds[name].arguments)
            for name in _module("user.wcdcos.flows.pipelines.schema").STEPS
        },
        "tool": {
            name: _kind(it["description"], it["properties"][name], it["properties"]["with"])
            for name, it in _module("user.wcdcos.flows.agents.schema").TOOLS.items()
        },
        "trigger": [*_module("kernel").TRIGGER_START, "conditions"],
        "webhook": sorted(_module("bridge.triggers.apps.webhooks").KEYS),
        "scalars": {
            kind: f"(?!(?:{as_text[kind]})$)(?={re.sub(r'\s', '', patterns[kind])})"
            for kind in ("bool", "int", "float", "timestamp")
        },
    }


def files() -> dict[str, str]:
    """The text of each file, by name."""
    sources = {
        "app": "kernel.apps.manifest",
        "pipeline": "user.wcdcos.flows.pipelines.schema",
        "agent": "user.wcdcos.flows.agents.schema",
    }
    texts = {}
    for name, module in sources.items():
        schema = _module(module).SCHEMA
        head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": f"A wcdcOS {name}"}
        texts[f"{name}.json"] = json.dumps(head | _anchored(schema), indent=1) + "\n"
    return texts | {"builder.json": json.dumps(_builder(), indent=1) + "\n"}


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    FOLDER.mkdir(exist_ok=True)
    for file, text in files().items():
        (FOLDER / file).write_text(text)
