"""The shipped JSON Schemas."""

import json

import jsonschema
import pytest
import yaml

from scripts.write_schemas import FOLDER, ROOT, files

EXAMPLES = [
    (kind, path)
    for kind, pattern in [("app", "app"), ("pipeline", "pipelines/*"), ("agent", "agents/*")]
    for path in sorted(ROOT.glob(f"examples/apps/*/{pattern}.yaml"))
]


def validator(kind):
    schema = json.loads((FOLDER / f"{kind}.json").read_text())
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def test_the_shipped_schemas_are_current():
    shipped = {path.name: path.read_text() for path in FOLDER.iterdir()}
    assert shipped == files(), "Run scripts/write_schemas.py"


@pytest.mark.parametrize(("kind", "path"), EXAMPLES, ids=lambda it: getattr(it, "name", ""))
def test_an_editor_accepts_the_examples(kind, path):
    validator(kind).validate(yaml.safe_load(path.read_text()))


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("app", "{api: 1, name: My garden}"),
        ("pipeline", "steps: {a: {sleep: 1, action: a.b}}"),
        ("pipeline", "steps: {a: {put_document: notes}}"),
        ("agent", "{instructions: Help., tools: [action: turn on]}"),
    ],
)
def test_an_editor_marks_what_the_loader_refuses(kind, text):
    assert not validator(kind).is_valid(yaml.safe_load(text))
