"""The YAML and Python examples of the README and the docs, each with what it is."""

import re
import textwrap
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import yaml

from wcdcos.testing.integration import kernel_module

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)

_FILE = re.compile(r"# (?:apps/)?([a-z0-9]+/[\w/]+\.(?:py|yaml))\n")
_SECTIONS = kernel_module("apps.manifest").SCHEMA["properties"].keys()


@dataclass(frozen=True)
class Example:
    page: Path
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page.name}:{self.line}"

    @property
    def name(self):
        """Fit for an app or a module."""
        return re.sub("[^a-z]", "", self.page.stem.lower()) + str(self.line)

    @property
    def file(self):
        """The path that its first line names, such as `garden/main.py`."""
        return (named := _FILE.match(self.text)) and named[1]

    @cached_property
    def data(self):
        """As Home Assistant reads it, with libyaml."""
        try:
            return yaml.load(self.text, yaml.CSafeLoader)
        except yaml.YAMLError as error:
            error.add_note(str(self))
            raise

    @cached_property
    def kind(self):
        if self.file:
            return "file"
        return self._kind_of_python() if self.language == "python" else self._kind_of_yaml()

    def _kind_of_python(self):
        signs = {
            "foreign": r"\A# pyscript",
            "harness": r"HA_OPTIONS|wcdcos_tools",
            "test": r"^async def test_",
            "functions": r"^@function",
            "statements": r"\bctx\.",
            "program": "",
        }
        return next(kind for kind, sign in signs.items() if re.search(sign, self.text, re.M))

    def _kind_of_yaml(self):
        if isinstance(self.data, list) or "action" in self.data:
            return "actions"
        signs = {"actions": "automation", "script": "scripts", "type": "foreign"}
        signs |= {"steps": "pipelines", "instructions": "agents"}
        if kinds := [kind for key, kind in signs.items() if key in self.data]:
            return kinds[0]
        if self.data.keys() <= _SECTIONS:
            return "sections"
        return "secrets" if all(key.startswith("wcdcos_") for key in self.data) else None


def _read(page):
    text = page.read_text()
    for block in FENCED.finditer(text):
        if block[1] in ("python", "yaml"):
            line = text.count("\n", 0, block.start()) + 1
            yield Example(page, line, block[1], textwrap.dedent(block[2]))


EXAMPLES = [example for page in PAGES for example in _read(page)]


def of_kind(*kinds):
    return [example for example in EXAMPLES if example.kind in kinds]
