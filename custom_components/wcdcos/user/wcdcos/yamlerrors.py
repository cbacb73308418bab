"""Says what is wrong with YAML that does not parse, in the words of whoever typed it."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import yaml

_QUOTE = "Put the whole value in quotes"
_ODD_SPACE = re.compile("(^ *-?|:)\xa0")
ODD_SPACE = "A no-break space or an invisible mark has come with pasted text. Type plain spaces."

# A pattern for PyYAML's words, one for the line, and what to say. The first that fits wins.
_SLIPS = (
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


def explain(error: yaml.MarkedYAMLError, text: str) -> tuple[int | None, str]:
    """The line at fault, and the cause."""
    words = ", ".join(filter(None, (error.context, error.problem)))
    begun = error.context_mark
    mark = begun if "simple key" in words else error.problem_mark or begun
    if mark is None:
        return None, f"{words}."
    lines = [*text.splitlines(), ""][: mark.line + 1]
    # Such a space hides a key, which shows only on the next line.
    for number in range(max(len(lines) - 1, 1), len(lines) + 1):
        if _ODD_SPACE.search(lines[number - 1]):
            return number, ODD_SPACE
    for in_words, in_line, cause in _SLIPS:
        if re.search(in_words, words) and re.search(in_line, lines[-1]):
            return mark.line + 1, cause
    if begun and begun.line != mark.line:
        words += f" (begun on line {begun.line + 1})"
    return mark.line + 1, f"{words}."
