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
    cancel_words: list[str]
    answers: dict[str, list[str]]

    def say(self, reply: str, **values: object) -> str:
        return self.replies[reply].format(**values)

    def say_count(self, reply: str, count: int, **values: object) -> str:
        return self.say(f"{reply}_{('none', 'one', 'many')[min(count, 2)]}", count=count, **values)

    def gist(self, name: str) -> frozenset[str]:
        """What must agree for two names to be the same: "water the garden" is garden.water."""
        words = frozenset(spoken(name).lower().split())
        return words.difference(self.fillers) or words

    def after_cancel(self, sentence: str) -> str:
        """The name in a sentence that cancels."""
        words = spoken(sentence).split()
        while words and words[0].lower() in self.fillers:
            del words[0]
        if words and words[0].lower() in self.cancel_words:
            del words[0]
        while words[1:] and words[0].lower() in self.fillers:
            del words[0]
        while words[1:] and words[-1].lower() in self.fillers:
            del words[-1]
        return " ".join(words)

    def templates(self, command: str, exports: Iterable[str], titles: Iterable[str]) -> list[str]:
        """A command's sentences, with the names of exports and jobs spelt out."""
        found = self.sentences[command]
        for slot, names in (("<export>", names_of(exports)), ("<title>", sorted(titles))):
            spelt = f"({'|'.join(names)})"
            found = [it.replace(slot, spelt) for it in found if names or slot not in it]
        return found

    def bare(self, answers: Iterable[str]) -> list[str]:
        return [f"[{'|'.join(self.fillers)}] ({'|'.join(it.lower() for it in answers)})"]


def spoken(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+(?:'[^\W_]+)*", name.replace("\u2019", "'")))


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
