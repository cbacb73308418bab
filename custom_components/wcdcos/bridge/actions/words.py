"""The sentences of the bridge's own errors, which live in strings/errors.yaml."""

import json
from pathlib import Path

_ENGLISH: dict[str, dict[str, str]] = json.loads(
    (Path(__file__).parents[2] / "translations" / "en.json").read_bytes()
)["exceptions"]


class Words:
    """The message of a kernel error: translated in an action's answer, and English elsewhere."""

    def __init__(self, key: str, /, **placeholders: object) -> None:
        self.key = key
        self.placeholders = {name: str(value) for name, value in placeholders.items()}

    def __str__(self) -> str:
        return _ENGLISH[self.key]["message"].format_map(self.placeholders)
