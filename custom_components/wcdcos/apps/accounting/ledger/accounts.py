"""Which account a file's or a bank's rows belong to, so that no history is kept twice."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from itertools import batched, count
from typing import Self

from wcdcos import Context, Invalid, NotFound

from ..likeness import alike, text_key
from ..rows import Row
from . import entry_store
from .plans import Piece, Plan
from .store import ACCOUNTS, SET_ASIDE, TRANSACTIONS, Data, by_id, each

# Fewer rows with the same day and amount may be chance.
SHARED_ROWS = 3
MAX_NAME = 100


@dataclass
class Account:
    id: str
    """Never changes, unlike its name."""
    name: str
    folder: str | None = None
    numbers: list[str] = field(default_factory=list)
    feeds: list[str] = field(default_factory=list)
    """What connections call it."""
    currency: str | None = None
    """For the rows that name none."""
    aliases: list[str] = field(default_factory=list)
    """Its earlier names, and those of accounts merged into it. Folders may still have them."""
    removed: bool = False
    """The user has removed it, but a connection or a file of several accounts still lists it."""

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases]

    def to_json(self) -> Data:
        return asdict(self)

    def follow_folder(self, was: str | None, now: str) -> None:
        """A renamed folder renames the account, unless the user has named that."""

        def renamed(name: str) -> str:
            own = was and (name == was or name.startswith(f"{was} "))
            return now + name.removeprefix(was or "") if own else name

        self.aliases = [renamed(it) for it in self.aliases]
        if self.folder in (None, was):
            self.folder = now
            if now not in self.aliases:
                self.name = renamed(self.name) if was else now

    def absorb(self, other: Account) -> None:
        """Take over the files and connections that led to another account."""
        self.folder = self.folder or other.folder
        self.numbers = sorted({*self.numbers, *other.numbers})
        self.feeds = sorted({*self.feeds, *other.feeds})
        self.aliases = sorted(
            {*self.aliases, *other.names, other.folder or self.name} - {self.name}
        )


@dataclass(frozen=True)
class Repeats:
    """How many of a file's rows another account has too."""

    account: str
    rows: int
    likely: bool
    """Whether that is too many to be chance."""


def checked_name(name: str) -> str:
    """A name that can be a folder's too."""
    name = " ".join(name.split())
    unfit = name.startswith((".", "~$")) or not name.isprintable() or {"/", "\\"} & set(name)
    if not name or unfit or len(name) > MAX_NAME:
        raise Invalid(
            f"An account's name has 1 to {MAX_NAME} characters, no slash, and no dot at its start."
        )
    return name


class Accounts:
    """Each `of_` method finds or makes an account. `save` is the plan that stores it."""

    def __init__(self, ctx: Context, accounts: list[Account]) -> None:
        self._ctx = ctx
        self.by_id = {account.id: account for account in accounts}
        self._saved = {account.id: asdict(account) for account in accounts}

    @classmethod
    async def load(cls, ctx: Context) -> Self:
        return cls(ctx, [Account(**document) async for document in each(ctx, ACCOUNTS)])

    def find(self, name: str) -> Account | None:
        """The account that the user means, whatever the letter case."""
        name, everyone = name.strip(), self.by_id.values()
        exact = (it for it in everyone if it.name == name)
        loose = (it for it in everyone if name.casefold() in map(str.casefold, it.names))
        return next(exact, None) or next(loose, None)

    def named(self, name: str) -> Account:
        if account := self.find(name):
            return account
        names = sorted(it.name for it in self.by_id.values() if not it.removed)
        there = f" There are: {', '.join(names)}." if names else ""
        raise NotFound(f'There is no account "{name[:200]}".{there}')

    def folder_for(self, name: str) -> str:
        """Where the statements go that the user gives to this account, be it new or not."""
        if not (account := self.find(name)):
            return checked_name(name)
        return account.folder if account.folder in account.names else checked_name(account.name)

    async def of_folder(
        self, folder: str, name: str, number: str | None, rows: Sequence[Row]
    ) -> Account:
        """A folder takes over an account that has none."""
        everyone = self.by_id.values()
        homeless = [account for account in everyone if account.folder is None]
        account = (
            _numbered((it for it in everyone if folder in (it.folder, *it.aliases)), number)
            or next((account for account in everyone if name in account.names), None)
            or _numbered(homeless, number)
            or await self._repeated(homeless, rows)
            or self._new(name)
        )
        if account.folder is None:
            account.folder = folder
            # A name that the user has chosen stays.
            if not account.aliases:
                account.name = name
            elif name not in account.names:
                account.aliases.append(name)
        return _with_number(account, number)

    async def of_number(self, number: str, rows: Sequence[Row]) -> Account:
        unnumbered = [account for account in self.by_id.values() if not account.numbers]
        account = (
            _numbered(self.by_id.values(), number)
            or next((it for it in self.by_id.values() if number in it.names), None)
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
            or self._new(_unused(name, {n for it in self.by_id.values() for n in it.names}))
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
        if before and before["currency"] != account.currency:
            async for piece in self._fill_currency(account):
                yield piece
        if before != now:
            piece = Piece()
            piece.put(ACCOUNTS, now)
            yield piece
            self._saved[account.id] = now

    async def repeats(
        self, own: Account, number: str | None, rows: Sequence[Row]
    ) -> Repeats | None:
        """The other account that has most of these rows, with their days, amounts and words."""
        others = {
            it.id: it
            for it in self.by_id.values()
            if it is not own and not (number and it.numbers and text_key(number) not in it.numbers)
        }
        days = [row.date for row in rows if row.date]
        if not others or not days:
            return None
        stored: dict[str, dict[object, list[Row]]] = defaultdict(lambda: defaultdict(list))
        covered: dict[str, list[str]] = defaultdict(list)
        for id, entry in await entry_store.between(self._ctx, list(others), min(days), max(days)):
            stored[id][entry.row.date, entry.row.amount].append(entry.row)
            covered[id].append(entry.row.date or "")
        found = []
        for id, by_facts in stored.items():
            shared = 0
            for row in rows:
                same = by_facts.get((row.date, row.amount), [])
                if twin := next((it for it in same if alike(it, row)), None):
                    same.remove(twin)
                    shared += 1
            first, last = min(covered[id]), max(covered[id])
            meanwhile = sum(first <= day <= last for day in days)
            likely = shared >= SHARED_ROWS and 2 * shared > meanwhile
            found += [Repeats(others[id].name, shared, likely)] if shared else []
        return max(found, key=lambda it: (it.likely, it.rows), default=None)

    async def _fill_currency(self, account: Account) -> Plan:
        entries = await entry_store.of_account(self._ctx, account.id)
        bare = [it.id for it in entries if not it.row.currency]
        for ids in batched(bare, 1000, strict=False):
            piece, dates = Piece(), []
            for collection in (TRANSACTIONS, SET_ASIDE):
                for id, it in (await by_id(self._ctx, collection, ids)).items():
                    if it["currency"] != account.currency:
                        piece.update(collection, id, {"currency": account.currency}, it.version)
                        dates.append(it["date"])
            piece.unsettle(dates)
            yield piece

    def _new(self, name: str) -> Account:
        account = Account(_unused(name, self.by_id), name)
        self.by_id[account.id] = account
        return account

    async def _repeated(self, accounts: list[Account], rows: Sequence[Row]) -> Account | None:
        """The account that has most of the rows, on the days that both cover."""
        listed = Counter((row.date, row.amount) for row in rows if row.date)
        if not accounts or not listed:
            return None
        ids = [account.id for account in accounts]
        stored: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        for id, entry in await entry_store.between(self._ctx, ids, min(listed)[0], max(listed)[0]):
            stored[id][entry.row.date or "", entry.row.amount] += 1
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
