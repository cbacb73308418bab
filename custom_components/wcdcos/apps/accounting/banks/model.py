"""What a bank connection gives. `dataclasses.asdict` makes any of it JSON, errors included."""

from dataclasses import dataclass, field
from typing import Literal

from ..rows import Row

type Action = Literal["new_token", "pay", "bank_login", "consent", "credentials", "check_setup"]

DAY = 86400
OVERLAP_DAYS = 5
"""Banks add rows to days that are past, so each fetch goes back this far before the last."""


@dataclass(eq=False)
class BankError(Exception):
    """The message is plain text for the user, and never holds a credential."""

    message: str

    def __str__(self) -> str:
        return self.message


@dataclass(eq=False)
class TryLater(BankError):
    retry_at: float
    """Unix time. A fetch before then sends no request."""


@dataclass(eq=False)
class UserMustAct(BankError):
    action: Action


@dataclass(frozen=True, slots=True)
class FetchedAccount:
    key: str
    """Stays the same across fetches, new tokens and new consents."""
    name: str
    number: str | None
    rows: list[Row]
    window: list[str] | None
    """The first and last day for which `rows` is complete. None if the bank had trouble."""


@dataclass(slots=True)
class Fetched[State]:
    state: State
    """Store it with or after the rows, whatever the errors, and pass it to the next fetch."""
    accounts: list[FetchedAccount] = field(default_factory=list)
    errors: list[BankError] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    """What the service said, and rows that could not be read. Plain text: escape it to show it."""
