"""A sequence's variables, scoped as in Home Assistant's scripts."""

import re
from dataclasses import dataclass

from ...values import Json, dumps


@dataclass(frozen=True)
class Variables:
    own: dict[str, Json]
    outer: Variables | None = None
    is_branch: bool = False
    """Each parallel branch has a `wait` of its own."""

    def assign(self, name: str, value: Json, *, to_branch: bool = False) -> None:
        """Set a variable where it is defined, or else at the top."""
        if self.is_branch and not to_branch:
            self.own.pop(name, None)
        if self.outer is None or name in self.own or (self.is_branch and to_branch):
            self.own[name] = value
        else:
            self.outer.assign(name, value, to_branch=to_branch)

    def visible(self) -> dict[str, Json]:
        return (self.outer.visible() if self.outer else {}) | self.own

    def used_by(self, config: Json) -> dict[str, Json]:
        """Those that its templates could read, so that a large one is not stored with each call."""
        text = dumps(config)
        # An imported macro may read variables that the template itself does not name.
        everything = re.search(r"with\W+context|include", text)
        return {name: it for name, it in self.visible().items() if everything or name in text}
