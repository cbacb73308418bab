"""Which account a file's or a bank's rows belong to, so that no history is kept twice."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from itertools import batched, count
from typing import Self

from wcdcos import Context

from ..likeness import text_key
from ..rows import Row
from .plans import Piece, Plan
from .store import ACCOUNTS, ENTRIES, SET_ASIDE, TRANSACTIONS, each

# Fewer rows with the same day and amount may be chance.
SHARED_ROWS = 3


@dataclass
class Account:
    id: str
    """Never changes, unlike its name."""
    name: str
    folder: str | None = None
    numbers: list[str] = field(default_factory=list)
    feeds: list[str] = field(default_factory=list)
    """What connections call it."""


class Accounts:
    """Each `of_` method finds or makes an account. `save` is the plan that stores it."""

    def __init__(self, ctx: Context, accounts: list[Account]) -> None:
        self._ctx = ctx
        self.by_id = {account.id: account for account in accounts}
        self._saved = {account.id: asdict(account) for account in accounts}

    @classmethod
    async def load(cls, ctx: Context) -> Self:
        return cls(ctx, [Account(**document) async for document in each(ctx, ACCOUNTS)])

    async def of_folder(
        self, folder: str, name: str, number: str | None, rows: Sequence[Row], moved: str | None
    ) -> Account:
        """A folder takes over an account that has none, or whose folder it has replaced."""
        everyone = self.by_id.values()
        homeless = [account for account in everyone if account.folder is None]
        account = (
            _numbered((account for account in everyone if account.folder == folder), number)
            or next((account for account in everyone if account.name == name), None)
            or self.by_id.get(moved or "")
            or _numbered(homeless, number)
            or await self._repeated(homeless, rows)
            or self._new(name)
        )
        if account.folder != folder:
            account.folder, account.name = folder, name
        return _with_number(account, number)

    async def of_number(self, number: str, rows: Sequence[Row]) -> Account:
        unnumbered = [account for account in self.by_id.values() if not account.numbers]
        account = (
            _numbered(self.by_id.values(), number)
            or next((it for it in self.by_id.values() if it.name == number), None)
            or await self._repeated(unnumbered, rows)
            or self._new(number)
        )
        return _with_number(account, number)

    async def of_feed(
        self, feed: str, name: str, number: str | None, rows: Sequence[Row], beside: Collection[str]
    ) -> Account:
        """`beside` are the feeds of the same connection, which are other accounts for sure."""
        if known := next((it for it in self.by_id.values() if feed in it.feeds), None):
            return known
        free = [it for it in self.by_id.values() if set(it.feeds).isdisjoint(beside)]
        account = (
            _numbered(free, number)
            or next((it for it in free if not it.feeds and it.name.lower() == name.lower()), None)
            or await self._repeated(free, rows)
            or self._new(_unused(name, {it.name for it in self.by_id.values()}))
        )
        account.feeds.append(feed)
        return _with_number(account, number)

    async def save(self, account: Account) -> Plan:
        before, now = self._saved.get(account.id), asdict(account)
        if before and before["name"] != account.name:
            for collection in (TRANSACTIONS, SET_ASIDE):
                named = each(self._ctx, collection, {"account": before["name"]})
                for found in batched([(it["id"], it.version) async for it in named], 1000):  # noqa: B911
                    piece = Piece()
                    for id, version in found:
                        piece.update(collection, id, {"account": account.name}, version)
                    piece.revise()
                    yield piece
        if before != now:
            piece = Piece()
            piece.put(ACCOUNTS, now)
            yield piece
            self._saved[account.id] = now

    def _new(self, name: str) -> Account:
        account = Account(_unused(name, self.by_id), name)
        self.by_id[account.id] = account
        return account

    async def _repeated(self, accounts: list[Account], rows: Sequence[Row]) -> Account | None:
        """The account that has most of the rows, on the days that both cover."""
        listed = Counter((row.date, row.amount) for row in rows if row.date)
        if not accounts or not listed:
            return None
        where = {
            "account": {"in": [account.id for account in accounts]},
            "date": {"gte": min(listed)[0], "lte": max(listed)[0]},
        }
        stored: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        async for entry in each(self._ctx, ENTRIES, where):
            stored[entry["account"]][entry["date"], entry["amount"]] += 1
        for id, own in sorted(stored.items(), key=lambda it: -(it[1] & listed).total()):
            first, last = min(own)[0], max(own)[0]
            meanwhile = sum(times for (day, _), times in listed.items() if first <= day <= last)
            shared = (own & listed).total()
            if shared >= SHARED_ROWS and 2 * shared > max(meanwhile, own.total()):
                return self.by_id[id]
        return None


def _numbered(accounts: Iterable[Account], number: str | None) -> Account | None:
    return next((it for it in accounts if number and text_key(number) in it.numbers), None)


def _with_number(account: Account, number: str | None) -> Account:
    if number and text_key(number) not in account.numbers:
        account.numbers.append(text_key(number))
    return account


def _unused(name: str, taken: Collection[str]) -> str:
    return next(it for n in count(1) if (it := name if n == 1 else f"{name} ({n})") not in taken)
