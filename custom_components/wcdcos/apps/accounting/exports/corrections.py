"""The user's corrections. No sync undoes them."""

from collections.abc import Awaitable, Callable
from datetime import date as Date
from decimal import Decimal

from wcdcos import Conflict, Context, Invalid, NotFound, function

from ..dates import YEARS
from ..ledger import annotations, entry_store, labelling, transactions
from ..ledger.accounts import Accounts
from ..ledger.categories import CATEGORIES
from ..ledger.plans import Piece
from ..ledger.shops import key_of
from ..ledger.store import LESSONS, RECEIPTS, TRANSACTIONS, Data, as_stored, by_id
from ..ledger.transactions import NO_CHOICES, Stored
from ..money import format_amount

MAX_CATEGORY = 40

type Correction = Callable[[Stored], Awaitable[list[tuple[Stored, Data]]]]
"""From a transaction as it is stored to the changes for it, and for any other."""


@function
async def confirm_match(ctx: Context, transaction_id: str) -> Data:
    """Confirm the receipt that a transaction shows.

    Args:
        transaction_id: The id of the transaction.
    """

    async def confirm(old: Stored) -> list[tuple[Stored, Data]]:
        return [(old, {"linked": _shown_receipts(old, "confirm")})]

    return await _correct(ctx, transaction_id, confirm)


@function
async def reject_match(ctx: Context, transaction_id: str) -> Data:
    """Take a wrong receipt off a transaction for good.

    Args:
        transaction_id: The id of the transaction.
    """

    async def reject(old: Stored) -> list[tuple[Stored, Data]]:
        rejected = {*old.data["rejected"], *old.data["linked"], *_shown_receipts(old, "reject")}
        return [(old, {"linked": [], "rejected": sorted(rejected)})]

    return await _correct(ctx, transaction_id, reject)


@function
async def link_receipt(ctx: Context, transaction_id: str, receipt: str, add: bool = False) -> Data:
    """Give a transaction the receipt that you name. `taken_from` lists those that lost it.

    Args:
        transaction_id: The id of the transaction.
        receipt: The Message-ID of the mail, or the id of the receipt.
        add: Keep the receipts that are linked already, as when one payment settles several.
    """
    receipts, name = ctx.app.collection(RECEIPTS), receipt.strip()
    found = await receipts.find({"id": name}) or await receipts.find(
        {"message_id": f"<{name.strip('<>')}>"}
    )
    if not found:
        raise NotFound(
            f'There is no receipt "{name[:200]}". Only mail that may be a receipt is kept, '
            "once a sync has read it."
        )
    ids = {document["id"] for document in found}

    async def link(old: Stored) -> list[tuple[Stored, Data]]:
        shown = old.data["receipt_ids"] if add and old.data["status"] == "matched" else []
        rejected = sorted(set(old.data["rejected"]) - ids)
        return [(old, {"linked": sorted({*ids, *shown}), "rejected": rejected})]

    holders = await _holders(ctx, ids)
    linked = await _correct(ctx, transaction_id, link)
    lost = holders.keys() - (await _holders(ctx, ids)).keys() - {transaction_id}
    shown = ("id", "date", "amount", "currency", "shop")
    return linked | {"taken_from": [{it: holders[id][it] for it in shown} for id in sorted(lost)]}


async def _holders(ctx: Context, receipt_ids: set[str]) -> dict[str, Data]:
    ledger = ctx.app.collection(TRANSACTIONS)
    return {
        it["id"]: it
        for id in sorted(receipt_ids)
        for it in await ledger.find({"receipt_ids": {"contains": id}})
    }


@function
async def set_category(
    ctx: Context, transaction_id: str, category: str = "", only_this: bool = False
) -> Data:
    """Set the category of a transaction, and of all others at its shop, later ones included.

    Args:
        transaction_id: The id of the transaction.
        category: Such as groceries, or one of your own. Leave it out to have it chosen again.
        only_this: Leave the shop's other transactions as they are.
    """
    name = " ".join(category.split()).lower()
    if len(name) > MAX_CATEGORY or not name.isprintable():
        raise Invalid(f"A category is a short name, such as {CATEGORIES[0]}.")
    await labelling.label_once(ctx)
    if not only_this:
        it, lessons = (await _load(ctx, transaction_id)).data, ctx.app.collection(LESSONS)
        latest = await lessons.find(order_by="-number", limit=1)
        lesson = {"shop": it["shop"], "payee": it["payee"], "category": name or None}
        lesson["number"] = latest[0]["number"] + 1 if latest else 1
        await lessons.put(" ".join(key_of(it["shop"]))[:200], lesson)
    return await _choose(ctx, transaction_id, "category", name if name and only_this else None)


@function
async def mark_transfer(ctx: Context, transaction_id: str, transfer: bool = True) -> Data:
    """Say whether a transaction moved money between your own accounts. Its other side follows.

    Args:
        transaction_id: The id of the transaction.
        transfer: A transfer is neither spent nor received.
    """
    return await _choose(ctx, transaction_id, "transfer", transfer)


@function
async def mark_refund(ctx: Context, transaction_id: str, refund: bool = True) -> Data:
    """Say whether money that came in is a refund.

    Args:
        transaction_id: The id of the transaction.
        refund: A refund lowers what was spent at its shop, and is not received.
    """
    if Decimal((await _load(ctx, transaction_id)).data["amount"]) <= 0:
        raise Invalid("Only money that came in can be a refund.")
    return await _choose(ctx, transaction_id, "refund", refund)


async def _choose(ctx: Context, transaction_id: str, label: str, value: object) -> Data:
    async def choose(old: Stored) -> list[tuple[Stored, Data]]:
        edits = {name: it for name, it in old.data["edits"].items() if name != label}
        return [(old, {"edits": edits if value is None else edits | {label: value}})]

    await labelling.label_once(ctx)
    return await _correct(ctx, transaction_id, choose)


@function
async def edit_transaction(
    ctx: Context,
    transaction_id: str,
    date: Date | None = None,
    amount: Decimal | None = None,
    description: str | None = None,
    merchant: str | None = None,
    summary: str | None = None,
    note: str | None = None,
    merge_into: str | None = None,
    delete: bool = False,
    restore: bool = False,
    reset: bool = False,
) -> Data:
    """Correct, merge or delete a transaction.

    Args:
        transaction_id: The id of the transaction.
        date: Replaces the bank's date.
        amount: Replaces the bank's amount. Money out is negative.
        description: Replaces the bank's text.
        merchant: Replaces the name of the shop.
        summary: Replaces what the receipt says you bought.
        note: A note of your own.
        merge_into: The id of the transaction that this one repeats. That one stays.
        delete: Stop counting it. No later import brings it back.
        restore: Count it again after deleting or merging it.
        reset: First undo all that you have done to it, deleting and merging included.
    """
    if date and date.year not in YEARS:
        raise Invalid(f"The date must lie between {YEARS[0]} and {YEARS[-1]}.")
    if amount is not None and not (amount.is_finite() and abs(amount.adjusted()) < 15):
        raise Invalid("The amount must be a sum of money, such as -12.50.")
    if merge_into and (delete or merge_into == transaction_id):
        raise Invalid("Either merge a transaction into another one, or delete it.")
    given = {"description": description, "merchant": merchant, "summary": summary}
    given["date"] = date.isoformat() if date else None
    given["amount"] = None if amount is None else format_amount(amount)
    edits = {name: value for name, value in given.items() if value is not None}
    if not (edits or note is not None or merge_into or delete or restore or reset):
        raise Invalid("Say what to change: a field, merge_into, delete, restore or reset.")

    async def edit(old: Stored) -> list[tuple[Stored, Data]]:
        new: Data = old.data | ({"removed": None} if restore else {})
        if reset:
            new |= NO_CHOICES | await ctx.step(_from_bank, ctx, transaction_id)
        new["edits"] = new["edits"] | edits
        new["note"] = new["note"] if note is None else note
        if merge_into:
            other = await _load(ctx, merge_into)
            return _merged((old, new), (other, other.data))
        return [(old, new | {"removed": "deleted"} if delete else new)]

    words_only = edits.keys() <= {"summary"} and not (merge_into or delete or restore or reset)
    return await _correct(ctx, transaction_id, edit, reset or delete or restore, words_only)


async def _from_bank(ctx: Context, id: str) -> Data:
    if not (found := await entry_store.get(ctx, id)):
        return {}
    account = (await Accounts.load(ctx)).by_id[found.account]
    return transactions.from_bank(account, found.entry)


def _merged(copy: tuple[Stored, Data], original: tuple[Stored, Data]) -> list[tuple[Stored, Data]]:
    # A hold lapses, and would take the payment with it.
    if original[1].get("hold") and not copy[1].get("hold"):
        copy, original = original, copy
    gone, kept = copy[1], original[1]
    both = transactions.joined(kept, gone)
    return [(original[0], kept | both), (copy[0], gone | {"removed": "merged"})]


def _shown_receipts(old: Stored, verb: str) -> list[str]:
    if not old.data.get("receipt_ids"):
        raise Invalid(f"The transaction shows no receipt to {verb}. Use link_receipt to name one.")
    return list(old.data["receipt_ids"])


async def _load(ctx: Context, id: str, uncounted_too: bool = False) -> Stored:
    found = (await transactions.load(ctx, [id])).get(id)
    if not found or found.data.get("withdrawn"):
        raise NotFound(f'There is no transaction "{id[:200]}".')
    if found.collection != TRANSACTIONS and not uncounted_too:
        why = found.data["removed"] or "a hold that never posted"
        raise Invalid(f'The transaction "{id}" does not count: it was {why}.')
    return Stored(found.collection, transactions.changed(found.data), found.version)


async def _correct(
    ctx: Context,
    transaction_id: str,
    correction: Correction,
    uncounted_too: bool = False,
    words_only: bool = False,
) -> Data:
    """Store the correction, match anew what it bears on, and give the transaction."""
    while True:
        changes = await correction(await _load(ctx, transaction_id, uncounted_too))
        piece, versions = Piece(), []
        for old, change in changes:
            new = transactions.changed(old.data, change)
            transactions.replace(piece, old, new)
            versions += [old.data, new]
        if not words_only:
            piece.revise()
        try:
            await piece.write(ctx)
            break
        except Conflict:
            ctx.log("A sync changed the transaction meanwhile, so it is read again.")
    if words_only:
        return as_stored(transactions.place(versions[-1]), versions[-1])
    # A receipt that is taken or set free concerns the transactions around its own date.
    receipts = await by_id(ctx, RECEIPTS, (id for it in versions for id in it["linked"]))
    dated = [*versions, *receipts.values()]
    touched = [Date.fromisoformat(it["date"]) for it in dated if it["date"]]
    subject = changes[0][0].data["id"]
    await annotations.write(ctx, await ctx.step(annotations.outdated, ctx, touched, subject))
    await labelling.label(ctx)
    found = await _load(ctx, subject, uncounted_too=True)
    return as_stored(found.collection, found.data)
