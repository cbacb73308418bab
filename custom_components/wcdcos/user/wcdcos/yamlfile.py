"""Reads a YAML definition, and points at the line of whatever is wrong in it."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path as FilePath
from typing import Any

from .errors import Invalid
from .schema import Mismatch, Path, Schema, conform
from .values import Json, checked_json

_STANDARD_TAG = "tag:yaml.org,2002:"
_TEXT = f"{_STANDARD_TAG}str"
_DATA_KINDS = ("map", "seq", "str", "int", "float", "bool", "null")
# YAML 1.1 reads `on` as true, 7:30 as 450, the PIN 0123 as 83 and a phone number without its plus.
# Nobody who writes them means that. The builder uses these patterns too, in JavaScript.
MEANT_AS_TEXT = {
    "bool": "on|On|ON|off|Off|OFF",
    "int": r".*:.*|0\d+|\+\d{7,}",
    "float": ".*:.*",
    **dict.fromkeys(("timestamp", "value", "merge"), ".*"),
}

_QUOTE = "Put the whole value in quotes"
_HAS_ODD_SPACE = re.compile("(^ *-?|:)\xa0")
_ODD_SPACE = "A no-break space or an invisible mark has come with pasted text. Type plain spaces."

# A pattern for PyYAML's words, one for the line, and what to say. The first that fits wins.
_MISTAKES = (
    ("", r"^ *\t", "Indent with spaces, not tabs."),
    ("", r"^```", "Remove the ``` lines around the text."),
    ("alias", "", f"A value that starts with * would refer to another. {_QUOTE}."),
    ("escape", "", "A backslash between double quotes starts an escape. Use single quotes."),
    ("single document", "", "The file may hold only one document. Remove this ---."),
    ("", r"(^ *-|:) +\{[{%]", "Put this template in quotes."),
    ("cannot start any token", "", f"A value cannot start with @, % or `. {_QUOTE}."),
    (
        "mapping values are not allowed",
        "",
        'This ": " is out of place. Check the indentation, or put text that holds it in quotes.',
    ),
    ("block end.*<scalar>", "[\"']", "Text follows a closing quote. Use the other quotes inside."),
    ("block end", "", "The indentation does not fit the lines above."),
    ("could not find expected ':'", "", 'A key needs a ":" and a space after it.'),
)


class DefinitionError(Invalid):
    """A fault in one of an app's files."""

    def __init__(self, file: str, line: int | None, cause: str, code: str = "invalid_app") -> None:
        place = f"{file}, line {line}" if line else file
        super().__init__(f"{place}: {cause}", code=code, file=file, line=line, cause=cause)


class Checked(str):
    """Text that has been read before, and so cannot be nested deeply enough to crash libyaml."""

    __slots__ = ()


def text_of(file: str, source: bytes | str) -> str:
    """The text of any YAML file, without a byte order mark."""
    # Imported here, as most workers never read YAML.
    from yaml.reader import Reader, ReaderError

    try:
        return str(Reader(source).buffer[:-1]).removeprefix("\ufeff")
    except ReaderError as error:
        if error.encoding != "unicode" or not error.character:
            raise DefinitionError(file, None, "It is not UTF-8 text. Save it as UTF-8.") from None
        cause = f"It holds the control character U+{error.character:04X}. Remove that."
        raise DefinitionError(file, None, cause) from None


@cache
def _loader_class() -> Any:
    import yaml

    class Loader(yaml.SafeLoader):
        """Takes two things that Home Assistant's scanner takes and PyYAML's own does not.

        Only `peek` is misled. The text of a value is read apart from it.
        """

        in_plain_text = False

        def peek(self, index: int = 0) -> str:
            position = self.pointer + index
            character: str = self.buffer[position]
            if character == "?" and self.in_plain_text:
                # As in `{message: Ready?}`.
                return "x"
            if character == "\t" and self._follows_text(position):
                return " "
            return character

        def _follows_text(self, position: int) -> bool:
            while position and self.buffer[position - 1] in " \t":
                position -= 1
            return bool(position) and self.buffer[position - 1] not in "\r\n"

        def scan_plain(self) -> Any:
            self.in_plain_text = True
            token = super().scan_plain()
            self.in_plain_text = False
            return token

    return Loader


def _compose(text: str, is_checked: bool) -> tuple[Any, Any]:
    """A loader and the root node. libyaml is ten times as fast, but explains faults less well."""
    import yaml

    if is_checked and yaml.__with_libyaml__:
        with suppress(yaml.YAMLError):
            fast = yaml.CSafeLoader(text)
            return fast, fast.get_single_node()
    loader = _loader_class()(text)
    return loader, loader.get_single_node()


class YamlFile:
    """A parsed file. `data` is plain JSON: dates and times stay the text that was typed."""

    def __init__(self, name: str, source: bytes | str, schema: Schema) -> None:
        import yaml

        self.name = name
        self._lines: dict[Path, int] = {}
        text = text_of(name, source)
        try:
            loader, root = _compose(text, isinstance(source, Checked))
            if root is not None:
                self._index(root, ())
            data = {} if root is None else loader.construct_document(root)
            checked_json(data, "The file")
            self.data: Json = conform(schema, data)
        except yaml.MarkedYAMLError as error:
            raise DefinitionError(name, *_explain(error, text)) from None
        except Mismatch as mismatch:
            raise self.error(mismatch.path, mismatch.message) from None
        except DefinitionError:
            raise
        except RecursionError:
            raise DefinitionError(name, None, "It is nested too deeply.") from None
        except (ValueError, KeyError) as error:
            raise DefinitionError(name, None, str(error)) from None

    @classmethod
    def read(cls, folder: FilePath, name: str, schema: Schema) -> YamlFile:
        return cls(name, (folder / name).read_bytes(), schema)

    def line(self, path: Path) -> int:
        """The line of `path`, or of the nearest part around it."""
        while path and path not in self._lines:
            path = path[:-1]
        return self._lines.get(path, 1)

    def error(self, path: Path, cause: str) -> DefinitionError:
        return DefinitionError(self.name, self.line(path), cause)

    def _index(self, node: Any, path: Path) -> None:
        if len(self._lines) > 100_000:
            raise ValueError("The file, with its aliases spelt out, is too large.")
        self._resolve_type(node)
        if node.id == "sequence":
            for index, item in enumerate(node.value):
                self._lines[*path, index] = item.start_mark.line + 1
                self._index(item, (*path, index))
        elif node.id == "mapping":
            for key, item in node.value:
                self._add_key(key, path)
                self._index(item, (*path, key.value))

    def _resolve_type(self, node: Any) -> None:
        kind = node.tag.removeprefix(_STANDARD_TAG)
        pattern = MEANT_AS_TEXT.get(kind) if node.id == "scalar" else None
        if pattern and re.fullmatch(pattern, node.value):
            node.tag = _TEXT
        elif kind not in _DATA_KINDS:
            tag = node.tag.replace(_STANDARD_TAG, "!!")
            advice = "Write the value itself, in quotes if it starts with !."
            if tag == "!secret":
                advice = 'List its name under "secrets" in app.yaml, and set it in Home Assistant.'
            cause = f"{tag} does not work in an app's files. {advice}"
            raise DefinitionError(self.name, node.start_mark.line + 1, cause)

    def _add_key(self, key: Any, path: Path) -> None:
        line = key.start_mark.line + 1
        if key.id != "scalar":
            raise DefinitionError(self.name, line, "Put this template or key in quotes.")
        if not key.style and key.value.startswith(("\xa0", "\u200b", "\ufeff")):
            raise DefinitionError(self.name, line, _ODD_SPACE)
        if (*path, key.value) in self._lines:
            raise DefinitionError(self.name, line, f'"{key.value}" appears twice.')
        if key.value != "<<":
            key.tag = _TEXT
        self._lines[*path, key.value] = line


def _explain(error: Any, text: str) -> tuple[int | None, str]:
    """The line at fault in YAML that does not parse, and the cause in plain words."""
    words = ", ".join(filter(None, (error.context, error.problem)))
    begun = error.context_mark
    mark = begun if "simple key" in words else error.problem_mark or begun
    if mark is None:
        return None, f"{words}."
    lines = [*text.splitlines(), ""][: mark.line + 1]
    # Such a space hides a key, which shows only on the next line.
    for number in range(max(len(lines) - 1, 1), len(lines) + 1):
        if _HAS_ODD_SPACE.search(lines[number - 1]):
            return number, _ODD_SPACE
    for in_words, in_line, cause in _MISTAKES:
        if re.search(in_words, words) and re.search(in_line, lines[-1]):
            return mark.line + 1, cause
    if begun and begun.line != mark.line:
        words += f" (begun on line {begun.line + 1})"
    return mark.line + 1, f"{words}."
