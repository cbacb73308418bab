"""The sentences of the bridge's own errors, which live in strings/errors.yaml."""

import json
import re
from pathlib import Path

_ENGLISH: dict[str, dict[str, str]] = json.loads(
    (Path(__file__).parents[2] / "translations" / "en.json").read_bytes()
)["exceptions"]


class Words:
    """The message of a kernel error: translated in an action's answer, and English elsewhere."""

    def __init__(self, key: str, /, **placeholders: object) -> None:
        self.key = key
        self.placeholders = {name: str(value) for name, value in placeholders.items()}

    @property
    def english(self) -> str:
        return _ENGLISH[self.key]["message"].format_map(self.placeholders)

    def __str__(self) -> str:
        """Without the heading, for jobs and the panel, where the error's code stands beside it."""
        return re.sub("^(Not found|Permission denied): ", "", self.english)
