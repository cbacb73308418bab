"""Write the JSON Schemas that editors use, from the schemas that the loaders check against."""

import json
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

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


def files() -> dict[str, str]:
    """The text of each schema's file, by name."""
    sources = {
        "app": "kernel.apps.manifest",
        "pipeline": "user.wcdcos.flows.pipelines.schema",
        "agent": "user.wcdcos.flows.agents.schema",
    }
    texts = {}
    for name, module in sources.items():
        schema = import_module(f"custom_components.wcdcos.{module}").SCHEMA
        head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": f"A wcdcOS {name}"}
        texts[f"{name}.json"] = json.dumps(head | _anchored(schema), indent=1) + "\n"
    return texts


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    FOLDER.mkdir(exist_ok=True)
    for file, text in files().items():
        (FOLDER / file).write_text(text)
