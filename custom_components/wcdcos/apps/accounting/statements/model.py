"""What reading a statement takes, gives and raises."""

import codecs
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, get_args

from ..dates import DateOrder
from ..money import DecimalMark, currency_code
from ..rows import Row

type SignConvention = Literal["purchases_negative", "purchases_positive"]
type Format = Literal["table", "ofx", "camt", "mt940", "qif", "pdf"]
type Question = Literal["date_order", "sign", "decimal_mark", "columns"]

COLUMN_ROLES = (
    "date", "amount", "debit", "credit", "direction", "balance", "currency", "description",
    "counterparty", "memo", "reference", "id", "status", "account",
)  # fmt: skip
CHOICES: dict[str, tuple[str, ...]] = {
    "date_order": get_args(DateOrder.__value__),
    "sign": get_args(SignConvention.__value__),
    "decimal_mark": get_args(DecimalMark.__value__),
}
MAX_FILE_BYTES = 20 * 2**20
MAX_UNPACKED_BYTES = 50 * 2**20
MAX_ROWS = 100_000
MAX_ACCOUNTS = 100
MAX_ACCOUNT_NAME = 200


@dataclass(frozen=True, slots=True)
class Answers:
    """What the user has settled for an account. A bad value raises `ValueError`."""

    date_order: DateOrder | None = None
    sign: SignConvention | None = None
    """Like the date order and the decimal mark, for files that do not show their own."""
    overrule_sign: bool = False
    """The user gave `sign` for this very file, so it holds whatever the rows suggest."""
    decimal_mark: DecimalMark | None = None
    currency: str | None = None
    """For files that name none."""
    encodings: list[str] = field(default_factory=list)
    """Without any, those that are usual in the home's country."""
    columns: Mapping[str, str | int] = field(default_factory=dict)
    """A heading, or a column's number from 1, for any of `COLUMN_ROLES`."""

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in (None, *choices):
                raise ValueError(f"{name} must be one of {list(choices)}, not {value!r}.")
        if self.currency is not None and currency_code(self.currency) != self.currency:
            raise ValueError(f"currency must be a code such as EUR, not {self.currency!r}.")
        if unknown := sorted(set(self.columns) - set(COLUMN_ROLES)):
            raise ValueError(f"columns can name {', '.join(COLUMN_ROLES)}, not {unknown[0]!r}.")
        for encoding in self.encodings:
            try:
                codecs.lookup(encoding)
            except LookupError:
                raise ValueError(f"{encoding!r} is not a known text encoding.") from None


@dataclass(slots=True)
class Account:
    name: str | None
    """The number or name that the file gives, if any."""
    rows: list[Row] = field(default_factory=list)


@dataclass(slots=True)
class Statement:
    format: Format
    accounts: list[Account] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Rows that could not be read or are not booked, each with its place and the cause."""
    skipped: list[str] = field(default_factory=list)
    """Rows that were understood and moved no money: balances, totals, parts of a batch."""
    layout: str = ""
    """The same for all exports that a bank lays out alike, whatever their rows and encoding."""
    shown: dict[Question, str] = field(default_factory=dict)
    """The answers that the file gave for itself."""
    unshown: set[Question] = field(default_factory=set)
    """Where it took the user's answer, or would take one in place of what it assumed."""

    @property
    def sign_shown(self) -> bool:
        return "sign" not in self.unshown

    @property
    def date_order_shown(self) -> bool:
        return "date_order" not in self.unshown

    def account(self, name: str | None) -> Account:
        """The account of that name, added if it is new."""
        for account in self.accounts:
            if account.name == (name or None):
                return account
        if len(self.accounts) == MAX_ACCOUNTS:
            raise StatementError(f"The file has more than the limit of {MAX_ACCOUNTS} accounts.")
        if len(name or "") > MAX_ACCOUNT_NAME:
            raise StatementError(
                f"An account's name is past the limit of {MAX_ACCOUNT_NAME} characters."
            )
        self.accounts.append(Account(name or None))
        return self.accounts[-1]


class StatementError(Exception):
    """Nothing can be imported from the file. The message says why."""


def too_many_rows() -> StatementError:
    return StatementError(f"The file has more than the limit of {MAX_ROWS:,} rows. Split it.")


class Ambiguous(StatementError):
    """The file can be read in more than one way, and one of the `Answers` settles it."""

    def __init__(self, question: Question, cause: str) -> None:
        self.question, self.cause = question, cause
        self.layout = ""
        """As in `Statement`."""
        self.choices = list(CHOICES.get(question, COLUMN_ROLES))
        super().__init__(f"{cause} {_ADVICE[question]}")


@contextmanager
def asking_about(layout: str) -> Iterator[None]:
    """Give the questions that are raised inside their layout."""
    try:
        yield
    except Ambiguous as question:
        question.layout = layout
        raise


class BadRow(Exception):
    """One row cannot be read. Readers report it and go on."""


_ADVICE: dict[Question, str] = {
    "date_order": "Set this account's date_order to dmy (day first), mdy (month first) or ymd.",
    "sign": "Set this account's sign to purchases_positive or purchases_negative.",
    "decimal_mark": 'Set this account\'s decimal_mark to "." or ",".',
    "columns": "Set this account's columns: date, and amount or debit and credit, each by its"
    " heading or number.",
}
