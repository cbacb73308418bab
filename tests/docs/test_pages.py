"""Links, and the examples that need no Home Assistant."""

import os
import re
import subprocess
import sys

import pytest

from wcdcos_tools.harness.config_folder import write_files

from . import apps
from .examples import EXAMPLES, FENCED, PAGES, ROOT, of_kind

USERLAND = [ROOT / "custom_components/wcdcos" / it for it in ("user", "apps")]


def python(folder, *arguments):
    path = os.pathsep.join(map(str, USERLAND))
    env = os.environ | {"PYTHONPATH" if "mypy" not in arguments else "MYPYPATH": path}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


def prose(page):
    return FENCED.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    broken = []
    text = re.sub(r"`[^`]*`", "", prose(page))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", text):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}".rstrip("#"))
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme, *others = PAGES
    assert [page.name for page in others if f"(docs/{page.name})" not in prose(readme)] == []


def test_every_example_is_of_a_kind_that_is_checked():
    assert EXAMPLES
    assert [str(example) for example in EXAMPLES if example.kind is None] == []


@pytest.mark.parametrize("example", of_kind("program"), ids=str)
def test_a_program_runs(tmp_path, example):
    (tmp_path / "receipts.mbox").touch()
    python(tmp_path, "-c", example.text)


def test_the_tests_that_are_shown_pass(tmp_path):
    """A test that names no file goes on from the test file before it on its page."""
    files = {}
    for example in of_kind("file", "test"):
        if example.file:
            last = example.file
        files[last] = f"{files.get(last, '')}\n{example.text}"
    write_files(tmp_path, files)
    python(tmp_path, "-m", "pytest", "-p", "wcdcos.testing.plugin")


def test_the_python_uses_the_sdk_as_it_is(tmp_path):
    """Loading an excerpt does not run it, but mypy finds a name or argument that has changed."""
    examples = of_kind("file", "functions", "statements")
    code = {f"{it.name}.py": apps.code_of(it) for it in examples if it.language == "python"}
    write_files(tmp_path, code)
    python(
        tmp_path,
        *("-m", "mypy", "--cache-dir", ROOT / ".mypy_cache/docs", "--follow-imports=silent"),
        # An excerpt may use what it has not defined, and need not check for None.
        *("--disable-error-code=name-defined", "--no-strict-optional", *code),
    )
