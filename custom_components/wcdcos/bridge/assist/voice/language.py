"""The sentences and replies of one language, and how names are spoken."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ....user.wcdcos.yamlfile import YamlFile

_FOLDER = Path(__file__).parent / "sentences"


@dataclass(frozen=True)
class Language:
    sentences: dict[str, list[str]]
    fillers: list[str]
    replies: dict[str, str]

    def say(self, reply: str, **values: object) -> str:
        return self.replies[reply].format(**values)

    def say_count(self, reply: str, count: int, **values: object) -> str:
        return self.say(f"{reply}_{('none', 'one', 'many')[min(count, 2)]}", count=count, **values)

    def gist(self, name: str) -> frozenset[str]:
        """What must agree for two names to be the same: "water the garden" is garden.water."""
        words = frozenset(spoken(name).lower().split())
        return words.difference(self.fillers) or words

    def templates(self, command: str, exports: Iterable[str]) -> list[str]:
        """A command's sentences, with every way to say the name of an export spelt out."""
        names = names_of(exports)
        return [
            sentence.replace("<export>", f"({'|'.join(names)})")
            for sentence in self.sentences[command]
            if names or "<export>" not in sentence
        ]


def spoken(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name))


def names_of(exports: Iterable[str]) -> list[str]:
    names = set()
    for export in exports:
        app, name = map(spoken, export.split("."))
        names |= {name, f"{app} {name}", f"{name} {app}"}
    return sorted(names)


def load(code: str) -> list[Language]:
    """English, and the language of the home if it has a file."""
    files = {_FOLDER / f"{it}.yaml" for it in ("en", code.partition("-")[0])}
    names = sorted(file.name for file in files if file.exists())
    return [Language(**YamlFile.read(_FOLDER, name, {}).data) for name in names]
