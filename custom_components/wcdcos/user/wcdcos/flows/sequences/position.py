"""How far a sequence has come. It holds at every `await`, so any branch can store it for all."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ...runtime import RecordKey
from ...values import Json
from .variables import Variables

type Trail = list[list[Json]]
"""For each block around the current step, `[index of its step, that step's progress or None]`."""


@dataclass
class Branch:
    """One line of steps: the sequence itself, or a branch of a `parallel`."""

    trail: Trail
    calls: list[RecordKey] = field(default_factory=list)
    """Those made since the trail last moved. Going on from the trail makes them again."""
    forks: list[Branch] = field(default_factory=list)

    def all_calls(self) -> Iterator[RecordKey]:
        yield from self.calls
        for fork in self.forks:
            yield from fork.all_calls()


@dataclass(frozen=True)
class Position:
    branch: Branch
    variables: Variables
    place: str = ""
    depth: int = 0
    """Which entry of the branch's trail belongs to this block."""
    loops: tuple[dict[str, Json], ...] = ()
    """The progress of each loop around it."""

    @property
    def index(self) -> int:
        return int(self.branch.trail[self.depth][0])

    @property
    def progress(self) -> Json:
        return self.branch.trail[self.depth][1]

    @property
    def is_on_trail(self) -> bool:
        """Whether this block has begun."""
        return self.depth < len(self.branch.trail)

    def move(self, index: int, progress: Json = None) -> None:
        self.branch.trail[self.depth :] = [[index, progress]]
        self.branch.calls.clear()
        self.branch.forks.clear()

    def note(self, progress: Json) -> None:
        """The step has got further, and is at the start of a block of its own."""
        self.move(self.index, progress)

    def inside(self, block: object) -> Position:
        return replace(self, place=f"{self.place}.{block}", depth=self.depth + 1)

    def fork(self, number: int, stored: dict[str, Json]) -> Position:
        branch = Branch(stored["trail"])
        self.branch.forks.append(branch)
        variables = Variables(stored["variables"], self.variables, is_branch=True)
        return Position(branch, variables, f"{self.place}.{number}", loops=self.loops)
