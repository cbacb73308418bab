import json
import re
from pathlib import Path

import pytest
import yaml

from scripts.build_strings import build

ROOT = Path(__file__).parents[2]
INTEGRATION = ROOT / "custom_components/wcdcos"
FILES = build(ROOT / "strings")


def fields_in(form):
    for name, field in form.get("fields", {}).items():
        yield from fields_in(field) if "fields" in field else [name]


@pytest.mark.parametrize("file", FILES)
def test_the_written_files_are_current(file):
    assert (INTEGRATION / file).read_text() == FILES[file], "Run scripts/strings"


@pytest.mark.parametrize("kind", ["services", "triggers"])
def test_everything_has_a_name_a_description_and_an_icon(kind):
    words = json.loads(FILES["translations/en.json"]).get(kind, {})
    icons = json.loads(FILES["icons.json"]).get(kind, {})
    for name, form in yaml.safe_load(FILES[f"{kind}.yaml"]).items():
        assert icons[name][kind[:-1]].startswith("mdi:"), name
        for each in (words[name], *(words[name]["fields"][it] for it in fields_in(form))):
            assert each.get("name") and each.get("description"), (name, each)


def test_the_docs_list_every_action():
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs/actions.md").read_text()))
    assert set(yaml.safe_load(FILES["services.yaml"])) - documented == set()


def test_a_key_that_two_fragments_describe_is_refused(tmp_path):
    for name in ("a", "b"):
        (tmp_path / f"{name}.yaml").write_text("exceptions: {failed: {message: Failed}}")
    with pytest.raises(SystemExit, match=r"b\.yaml\.exceptions\.failed\.message"):
        build(tmp_path)
