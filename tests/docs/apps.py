"""Makes whole apps of the examples, adding what an excerpt leaves out."""

import textwrap

import yaml

from wcdcos.definitions import check

from .examples import of_kind

IMPORTS = "import asyncio\nfrom dataclasses import dataclass\nfrom wcdcos import *\n"
PERMISSIONS = {"app": ["documents.*", "files.*"], "states": ["*"], "events": ["*"]}
PERMISSIONS |= {"receive": ["*"]}


def app_of(example):
    return example.file.partition("/")[0] if example.file else example.name


def code_of(example):
    if example.kind != "statements":
        return IMPORTS + example.text
    body = textwrap.indent(example.text, "    ")
    return f"{IMPORTS}@function\nasync def excerpt(ctx: Context) -> None:\n{body}"


def files():
    """Every app's files, by their paths below `apps/`."""
    named = of_kind("file")
    found = {example.file: example.text for example in named}
    assert len(found) == len(named), "Two examples name the same file."
    for example in of_kind("functions", "statements", "sections", "pipelines", "agents"):
        manifest, others = _completed(example)
        others["app.yaml"] = yaml.safe_dump({"api": 1, **manifest, "name": example.name})
        found |= {f"{example.name}/{path}": text for path, text in others.items()}
    return found


def _completed(example):
    if example.language == "python":
        return {}, {"main.py": code_of(example)}
    if example.kind != "sections":
        path = f"{example.kind}/example.yaml"
        return check(path, example.text)["needs"], {path: example.text}
    # The tests have no network to install requirements from.
    sections = example.data | {"requirements": []}
    starts = [*sections.get("schedules", ()), *sections.get("triggers", ())]
    parameters = {name: {} for name in sections.get("exports", ())}
    for start in starts:
        parameters.setdefault(start["run"], {}).update(start.get("arguments", {}))
    stubs = (
        f"@function\nasync def {name}(ctx, {', '.join(f'{it}=None' for it in names)}): ...\n"
        for name, names in parameters.items()
    )
    return {"permissions": PERMISSIONS} | sections, {"main.py": IMPORTS + "".join(stubs)}
