"""What a run may still spend."""

from dataclasses import astuple, dataclass, replace

from ...errors import Fatal


@dataclass
class Budget:
    turns: int
    tool_calls: int
    seconds: float

    def within(self, other: Budget) -> Budget:
        return Budget(*map(min, astuple(self), astuple(other), strict=True))

    def share(self, agents: int) -> Budget:
        """For each of some agents. One turn stays here, to answer with what they come to."""
        return replace(self, turns=(self.turns - 1) // agents, tool_calls=self.tool_calls // agents)

    def spend(self, other: Budget) -> None:
        self.turns -= other.turns
        self.tool_calls -= other.tool_calls
        self.seconds -= other.seconds

    def __sub__(self, other: Budget) -> Budget:
        left = replace(self)
        left.spend(other)
        return left


def exceeded(agent: str, what: str, key: str) -> Fatal:
    message = f'The agent "{agent}" used up its budget of {what} without an answer. '
    return Fatal(
        f"{message}The limit is {key} in its file, or its caller's.", code="budget_exceeded"
    )
