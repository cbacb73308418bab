"""What a transaction is in view of all others: its shop, its category, a transfer or a refund.

The database groups and filters, so that only the transactions whose labels change are written.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import batched
from typing import NamedTuple

from wcdcos import Context, Document

from . import flows, recurring, transactions
from .accounts import Accounts
from .categories import OTHER
from .plans import Piece, Plan, write_all
from .shops import Spellings
from .store import LABELLED, LESSONS, RECURRING, REVISION, STATE, TRANSACTIONS, Data, each

_BILLS = ("housing", "utilities", "insurance", "fees and taxes")
_FLOWS = ("transfer", "refund", "income")
_AT_ONCE = 500


class Kind(NamedTuple):
    """All that a transaction's shop and category depend on."""

    payee: str
    merchant: str | None
    typed: str | None
    guess: str
    chosen: str | None

    @classmethod
    def of(cls, it: Mapping[str, object], edits: Mapping[str, object]) -> Kind:
        merchant = it.get("merchant") if it["status"] == "matched" else None
        values = it["payee"], merchant, edits.get("merchant"), it["guess"], edits.get("category")
        payee, merchant, typed, guess, chosen = (str(value or "") for value in values)
        return cls(payee, None if typed else merchant or None, typed or None, guess, chosen or None)

    @property
    def name(self) -> str:
        return self.typed or self.merchant or self.payee


class Shops:
    def __init__(self, kinds: Counter[Kind], lessons: list[Data]) -> None:
        self._spellings = spellings = Spellings(
            (it.payee for it in kinds),
            ((it.payee, it.merchant) for it in kinds if it.merchant),
            (it.typed for it in kinds if it.typed),
        )
        guesses: dict[str, Counter[str]] = defaultdict(Counter)
        paid_to = defaultdict(set)
        for kind, count in kinds.items():
            shop = spellings.shop_of(kind.name)
            paid_to[spellings.shop_of(kind.payee)].add(shop)
            if kind.guess != OTHER:
                guesses[shop][kind.guess] += count
        self._usual = {shop: max(sorted(it), key=it.__getitem__) for shop, it in guesses.items()}
        self._labels: dict[Kind, Data] = {}
        self._taught: dict[str, str | None] = {}
        for lesson in sorted(lessons, key=lambda it: it["number"]):
            # A lesson outlasts a receipt that renames the shop, and the loss of that receipt.
            shops = {spellings.shop_of(lesson["shop"])}
            for name in (lesson["shop"], lesson["payee"]):
                if len(behind := paid_to.get(spellings.shop_of(name), ())) == 1:
                    shops.update(behind)
            self._taught |= dict.fromkeys(shops, lesson["category"])

    def labels(self, document: Data) -> Data:
        kind = kind_of(document)
        if kind not in self._labels:
            self._labels[kind] = self.of_kind(kind)
        return self._labels[kind]

    def of_kind(self, kind: Kind) -> Data:
        shop = self._spellings.shop_of(kind.name)
        guess = self._usual.get(shop, OTHER) if kind.guess == OTHER else kind.guess
        return {
            "shop": kind.typed or self._spellings.shown(kind.name),
            "category": kind.chosen or self._taught.get(shop) or guess,
        }


async def label(ctx: Context) -> None:
    """Bring all labels up to date."""
    await write_all(ctx, partial(_plan, ctx))


async def is_behind(ctx: Context) -> bool:
    labelled = await ctx.app.collection(STATE).get(LABELLED)
    return (labelled["revision"] if labelled else 0) != await _revision(ctx)


async def label_once(ctx: Context) -> None:
    """A ledger from before there were labels gets them with its first question."""
    if not await ctx.app.collection(STATE).get(LABELLED) and await _revision(ctx):
        await label(ctx)


async def foresee(ctx: Context, new: Collection[Data]) -> None:
    """Give new transactions the labels that they will most likely keep, to write them once."""
    shops = await shops_with(ctx, Counter(map(kind_of, new)))
    for it in new:
        it |= shops.labels(it)
    arrivals = [it for it in new if Decimal(it["amount"]) > 0]
    purchases = await _purchases(ctx, arrivals)
    paid: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
    for it in new:
        if (amount := Decimal(it["amount"])) < 0:
            paid[it["shop"], it["date"]] -= amount
    for (shop, day), total in paid.items():
        purchases[shop].append((day, total))
    for it in arrivals:
        if not it["edits"] and flows.is_refund(it, purchases[it["shop"]]):
            it["refund"] = True
            del it["income"]


def kind_of(document: Data) -> Kind:
    return Kind.of(document, document["edits"])


async def shops_with(ctx: Context, kinds: Counter[Kind]) -> Shops:
    """The shops as they will be once such transactions are stored too."""
    return await _shops(ctx, kinds, await _groups(ctx))


async def _revision(ctx: Context) -> int:
    document = await ctx.app.collection(STATE).get(REVISION)
    return document.version if document else 0


async def _plan(ctx: Context) -> Plan:
    revision = await _revision(ctx)
    for stage in (_complete, _label_shops, _label_flows):
        for some in batched(await stage(ctx), _AT_ONCE, strict=False):
            piece = Piece()
            for document, labels in some:
                piece.update(TRANSACTIONS, document["id"], labels, document.version)
            yield piece
    piece = await _find_recurring(ctx)
    piece.put(STATE, {"id": LABELLED, "revision": revision})
    yield piece


type _Updates = list[tuple[Document, Data]]


def _differing(updates: Iterable[tuple[Document, Data]]) -> _Updates:
    changes = ((it, {k: v for k, v in new.items() if it.get(k) != v}) for it, new in updates)
    return [(it, new) for it, new in changes if new]


async def _complete(ctx: Context) -> _Updates:
    """Give what an earlier release stored the fields that it lacks."""
    old = [it async for it in each(ctx, TRANSACTIONS, {"payee": {"exists": False}})]
    return _differing((it, transactions.changed(it)) for it in old)


async def _groups(ctx: Context) -> list[tuple[Kind, Data, int]]:
    """Each kind of transaction, with labels that it has and how many have them."""
    by = ["payee", "merchant", "status", "guess", "edits.merchant", "edits.category"]
    groups = []
    for it in await ctx.app.collection(TRANSACTIONS).sum("size", by=[*by, "shop", "category"]):
        edits = {"merchant": it.key["edits.merchant"], "category": it.key["edits.category"]}
        labels = {"shop": it.key["shop"], "category": it.key["category"]}
        groups.append((Kind.of(it.key, edits), labels, it.count))
    return groups


async def _shops(ctx: Context, kinds: Counter[Kind], groups: list[tuple[Kind, Data, int]]) -> Shops:
    for kind, _, count in groups:
        kinds[kind] += count
    return Shops(kinds, [it async for it in each(ctx, LESSONS)])


async def _label_shops(ctx: Context) -> _Updates:
    groups = await _groups(ctx)
    shops = await _shops(ctx, Counter(), groups)
    payees = sorted({kind.payee for kind, labels, _ in groups if shops.of_kind(kind) != labels})
    return _differing((it, shops.labels(it)) for it in await _having(ctx, "payee", payees))


async def _having(ctx: Context, field: str, values: Iterable[str]) -> list[Document]:
    return [
        document
        for some in batched(sorted(set(values)), 2000, strict=False)
        async for document in each(ctx, TRANSACTIONS, {field: {"in": some}})
    ]


async def _label_flows(ctx: Context) -> _Updates:
    found: dict[str, Document] = {}
    concerned: list[Data] = [{"amount": {"gt": 0}}, *({it: True} for it in _FLOWS)]
    for where in concerned:
        found |= {it["id"]: it async for it in each(ctx, TRANSACTIONS, where)}
    arrivals = [it for it in found.values() if Decimal(it["amount"]) > 0]
    accounts = (await Accounts.load(ctx)).by_id.values()
    pairs = {}
    if len(accounts) > 1:
        fields = "amount", "original_amount"
        sizes = {it[name] for it in arrivals for name in fields if it.get(name)}
        for field in fields:
            found |= {it["id"]: it for it in await _having(ctx, field, (f"-{s}" for s in sizes))}
        pairs = flows.transfer_pairs(found.values(), accounts)

    purchases = await _purchases(ctx, arrivals)

    def labels(it: Document) -> Data:
        transfer = it["edits"].get("transfer", it["id"] in pairs)
        refund = not transfer and Decimal(it["amount"]) > 0
        refund = refund and it["edits"].get("refund", flows.is_refund(it, purchases[it["shop"]]))
        income = not (transfer or refund) and Decimal(it["amount"]) > 0
        found = {"transfer": transfer, "refund": refund, "transfer_with": pairs.get(it["id"])}
        # Most transactions are no income, and are spared the field.
        return found | {"income": income or None}

    return _differing((it, labels(it)) for it in found.values())


async def _purchases(
    ctx: Context, arrivals: Iterable[Data]
) -> dict[str, list[tuple[str, Decimal]]]:
    """What the shops that this money came from were paid, by day."""
    purchases = defaultdict(list)
    for some in batched({it["shop"] for it in arrivals}, 2000, strict=False):
        where = {"shop": {"in": some}, "amount": {"lt": 0}}
        for paid in await ctx.app.collection(TRANSACTIONS).sum("size", where, by=["shop", "date"]):
            purchases[paid.key["shop"]].append((paid.key["date"], paid.total))
    return purchases


async def _find_recurring(ctx: Context) -> Piece:
    ledger, wanted = ctx.app.collection(TRANSACTIONS), {}
    for account in (await Accounts.load(ctx)).by_id.values():
        own = {"account": account.name}
        if not (newest := await ledger.find(own, order_by="-date", limit=1)):
            continue
        until = date.fromisoformat(newest[0]["date"])
        since = (until - recurring.LOOK_BACK).isoformat()
        where = own | {"date": {"gte": since}, "amount": {"lt": 0}, "transfer": False}
        charges, categories = defaultdict(list), {}
        for it in await ledger.sum(
            "size", where, by=["date", "shop", "currency", "category", "size"]
        ):
            key = it.key["shop"], it.key["currency"]
            charge = recurring.Charge(date.fromisoformat(it.key["date"]), Decimal(it.key["size"]))
            charges[key].append(charge)
            categories[key] = it.key["category"]
        for (shop, currency), paid in charges.items():
            category = categories[shop, currency]
            for number, series in enumerate(recurring.recurring(paid, until, category in _BILLS)):
                id = hashlib.sha256(repr((account.id, shop, currency, number)).encode()).hexdigest()
                names = {"id": id[:16], "shop": shop, "category": category, "currency": currency}
                wanted[id[:16]] = names | own | series
    piece = Piece()
    async for stored in each(ctx, RECURRING):
        if stored["id"] not in wanted:
            piece.delete(RECURRING, stored["id"])
        elif stored == wanted[stored["id"]]:
            del wanted[stored["id"]]
    for series in wanted.values():
        piece.put(RECURRING, series)
    return piece
