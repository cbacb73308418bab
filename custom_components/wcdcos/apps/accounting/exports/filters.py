"""From what people ask for to a query of the transactions."""

import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from wcdcos import Context, Invalid

from ..ledger.store import TRANSACTIONS, Data, each
from ..likeness import text_key
from ..money import parse_amount

type Text = Annotated[
    str | None, "Words in the bank's text, the summary, the items or the note, or an amount."
]
type ItemName = Annotated[str | None, "Words in the name of a thing that was bought."]
type Merchant = Annotated[str | None, "Words in the name of the shop."]
type Month = Annotated[str | None, "A month such as 2026-11, or a year such as 2026."]
type StartDate = Annotated[date | None, "The first day."]
type EndDate = Annotated[date | None, "The last day."]
type AccountName = Annotated[str | None, "The name of an account."]
type Category = Annotated[str | None, "A category, such as groceries or eating out."]
type Status = Literal["pending", "matched", "suggested", "unmatched"]

_PERIOD = re.compile(r"(\d{4})(?:[-/.](0?[1-9]|1[0-2]))?")
_NAMES = ("shop", "counterparty", "description")


@dataclass(frozen=True)
class Filter:
    text: str | None = None
    item: str | None = None
    merchant: str | None = None
    month: str | None = None
    start_date: date | None = None
    end_date: date | None = None
    account: str | None = None
    status: Status | None = None
    amount: Decimal | None = None
    min_amount: Decimal | None = None
    max_amount: Decimal | None = None
    category: str | None = None

    @property
    def search(self) -> str | None:
        return " ".join(filter(None, (self.text, self.item, self.merchant))) or None

    async def resolved(self, ctx: Context) -> Filter:
        """Text that is a figure means an amount if there is one, and else a number in the words."""
        amount = parse_amount(self.text or "") or parse_amount(self.text or "", ".")
        if not amount or self.amount is not None:
            return self
        figure = replace(self, text=None, amount=amount)
        return figure if await ctx.app.collection(TRANSACTIONS).count(figure._amounts()) else self

    async def where(self, ctx: Context) -> Data:
        where = self._dates() | self._amounts()
        where |= {name: it for name in ("account", "status") if (it := getattr(self, name))}
        where |= {"category": self.category.strip().lower()} if self.category else {}
        if self.item or self.merchant:
            # The index of words does not know which field a word stands in.
            found = each(ctx, TRANSACTIONS, where, search=self.search)
            where = {"id": {"in": [it["id"] async for it in found if self._is_named(it)]}}
        return where

    def _is_named(self, transaction: Data) -> bool:
        items = transaction["items"] if transaction["status"] == "matched" else []
        names = [" ".join(transaction.get(field) or "" for field in _NAMES)]
        return all(
            any(all(text_key(word) in text_key(it) for word in wanted.split()) for it in texts)
            for wanted, texts in ((self.item, items), (self.merchant, names))
            if wanted
        )

    def _dates(self) -> Data:
        if self.start_date and self.end_date and self.start_date > self.end_date:
            raise Invalid("start_date lies after end_date.")
        firsts = [self.start_date.isoformat()] if self.start_date else []
        lasts = [self.end_date.isoformat()] if self.end_date else []
        if self.month:
            if not (period := _PERIOD.fullmatch(self.month.strip())):
                raise Invalid(f'"{self.month[:40]}" is no month. Write it as 2026-11.')
            firsts.append(f"{period[1]}-{int(period[2] or 1):02}-01")
            lasts.append(f"{period[1]}-{int(period[2] or 12):02}-31")
        bounds = {"gte": max(firsts, default=None), "lte": min(lasts, default=None)}
        return {"date": {k: v for k, v in bounds.items() if v}} if firsts or lasts else {}

    def _amounts(self) -> Data:
        """People name what they paid without its sign. A minus says that the sign is meant."""
        given = {"eq": self.amount, "gte": self.min_amount, "lte": self.max_amount}
        bounds = {test: value for test, value in given.items() if value is not None}
        field = "amount" if any(value < 0 for value in bounds.values()) else "size"
        return {field: {test: str(value) for test, value in bounds.items()}} if bounds else {}
