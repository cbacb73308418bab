"""Spread the fragments in strings/ over the four files that Home Assistant reads.

Usage: build_strings.py FRAGMENTS_FOLDER INTEGRATION_FOLDER
"""

import json
import sys
from pathlib import Path
from typing import Any

import yaml

type Tree = dict[str, Any]

HEADER = "# Written by scripts/strings from strings/*.yaml.\n"
WORDS = ("name", "description")
# A fragment's key, Home Assistant's name for it, and the key of its icon.
KINDS = (("actions", "services", "service"), ("triggers", "triggers", "trigger"))


def merge(into: Tree, addition: Tree, place: str) -> None:
    for key, value in addition.items():
        if key not in into:
            into[key] = value
        elif isinstance(value, dict) and isinstance(into[key], dict):
            merge(into[key], value, f"{place}.{key}")
        else:
            sys.exit(f"{place}.{key} is described twice")


def split_fields(fields: Tree, shared: Tree, words: Tree) -> Tree:
    """Give the fields' forms, and add their words to `words`."""
    forms = {}
    for name, given in fields.items():
        field = shared[given["use"]] | given if "use" in given else given
        form = {key: value for key, value in field.items() if key not in (*WORDS, "use")}
        group = "sections" if "fields" in field else "fields"
        words.setdefault(group, {})[name] = {key: field[key] for key in WORDS if key in field}
        if "fields" in field:
            form["fields"] = split_fields(field["fields"], shared, words)
        forms[name] = form
    return forms


def build(fragments: Path) -> dict[str, str]:
    """The text of each file, by its path in the integration."""
    strings: Tree = {}
    for path in sorted(fragments.glob("*.yaml")):
        merge(strings, yaml.load(path.read_bytes(), yaml.CSafeLoader), path.name)
    shared, icons = strings.pop("shared_fields", {}), strings.pop("icons", {})
    files = {}
    for ours, theirs, icon_key in KINDS:
        forms: Tree = {}
        for name, item in strings.pop(ours, {}).items():
            words = {key: item.pop(key) for key in WORDS}
            icons.setdefault(theirs, {})[name] = {icon_key: item.pop("icon")}
            if "fields" in item:
                item["fields"] = split_fields(item["fields"], shared, words)
            strings.setdefault(theirs, {})[name] = words
            forms[name] = item
        # The trip through JSON parts shared values, which would be written as anchors.
        text = yaml.safe_dump(json.loads(json.dumps(forms)), sort_keys=False, allow_unicode=True)
        files[f"{theirs}.yaml"] = HEADER + text
    for file, tree in (("icons.json", icons), ("translations/en.json", strings)):
        files[file] = json.dumps(tree, indent=2, ensure_ascii=False, sort_keys=True) + "\n"
    return files


if __name__ == "__main__":
    for file, text in build(Path(sys.argv[1])).items():
        Path(sys.argv[2], file).write_text(text, encoding="utf-8")
