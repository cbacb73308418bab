"""Schemas as model providers get them."""

import runpy
from pathlib import Path

import homeassistant
import probatio
import pytest

from custom_components.wcdcos.bridge.host.structures import Structure

NULL = {"type": "null"}
TEXT = {"type": "string"}


def record(*required, **fields):
    return {"type": "object", "properties": fields, "required": list(required)}


CASES = [
    ({"type": "integer", "minimum": 1}, {"answer": 3}, 3),
    (TEXT | {"enum": ["a", "b"]}, {"answer": "a"}, "a"),
    ({"anyOf": [TEXT, NULL]}, {"answer": None}, None),
    ({"anyOf": [TEXT, NULL]}, {"answer": "12"}, "12"),
    ({"type": "array", "items": {}}, {"answer": ["1", '{"a": 2}', "x"]}, [1, {"a": 2}, "x"]),
    ({"type": "object"}, {"answer": '{"a": 1}'}, {"a": 1}),
    ({"type": "object"}, {"answer": '{"a": NaN}'}, '{"a": NaN}'),
    (record("a", a=TEXT, b=record(c=TEXT)), {"a": "1", "b": None}, {"a": "1"}),
    (record("a", a={"anyOf": [TEXT, NULL]}), {}, {"a": None}),
    (record(a={"type": "array", "items": {"anyOf": [TEXT, NULL]}}), {"a": ["x"]}, {"a": ["x"]}),
]


@pytest.fixture(scope="module")
def openai_adjusts():
    """The strictest provider's check. It is read by path, as its package needs OpenAI's client."""
    file = Path(homeassistant.__file__).parent / "components/openai_conversation/schema.py"
    return runpy.run_path(file)["adjust_schema"]


@pytest.mark.parametrize(("schema", "given", "restored"), CASES)
def test_any_schema_suits_a_strict_provider_and_comes_back(openai_adjusts, schema, given, restored):
    structure = Structure(schema)
    openai_adjusts(probatio.to_openapi(structure.for_provider(), openapi_version="3.1.0"))
    assert structure.restore(given) == restored
