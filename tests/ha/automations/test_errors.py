"""Errors reach Home Assistant with a translation key, and in the words that the docs give."""

import ast
import json
from pathlib import Path
from string import Formatter

import pytest
from homeassistant.exceptions import HomeAssistantError

from custom_components.wcdcos.bridge.actions import words

BRIDGE = Path(words.__file__).parents[1]
SENTENCES = json.loads((BRIDGE.parent / "translations/en.json").read_text())["exceptions"]


def worded_errors():
    for file in BRIDGE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            match node:
                case ast.Call(func=ast.Name(id="Words"), args=[ast.Constant(value=key)]):
                    yield key, {it.arg for it in node.keywords}


def test_each_error_has_a_sentence_with_just_its_placeholders():
    found = list(worded_errors())
    assert len(found) > 20
    for key, given in found:
        parts = Formatter().parse(SENTENCES[key]["message"])
        assert {name for _, name, _, _ in parts if name} == given, key


@pytest.mark.parametrize(
    ("action", "data", "key", "english"),
    [
        (
            "submit_sequence",
            {},
            "sequence_or_script",
            'Give either "sequence" or "script", or else "block".',
        ),
        (
            "submit_sequence",
            {"script": "{gone}"},
            "unknown_script",
            'Not found: There is no script "{gone}".',
        ),
        (
            "submit_sequence",
            {"sequence": [{"event": "ring", "event_data": "loud"}]},
            "invalid_sequence",
            "The sequence is invalid: ",
        ),
        ("update_document", {"collection": "c", "id": "a"}, "nothing_to_update", 'Give "data"'),
        ("run_garden_wilt", {}, "job_failed", "garden.wilt (job j1) ended with fatal: The key"),
        ("get_job", {"job_id": "j9"}, "not_found", "Not found: "),
    ],
)
async def test_a_refusal_can_be_translated(home, action, data, key, english):
    with pytest.raises(HomeAssistantError) as raised:
        await home.act(action, **data)

    error = raised.value
    assert (error.translation_domain, error.translation_key) == ("wcdcos", key)
    assert str(error).endswith(SENTENCES[key]["message"].format(**error.translation_placeholders))
    assert str(error).startswith(english)


async def test_a_form_shows_a_refusal_without_its_heading(home):
    form = await home.add("schedule", name="Nightly", script="script.gone", cron="0 1 * * *")
    assert form["description_placeholders"]["cause"] == 'There is no script "script.gone".'
