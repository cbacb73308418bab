"""Saying how statements are to be read."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from wcdcos import Call, Context, Invalid, NotFound, function

from ..dates import DateOrder
from ..ledger.accounts import Accounts
from ..ledger.plans import Piece, Plan, write_all
from ..ledger.store import Data
from ..ledger.turns import in_turn
from ..money import DecimalMark, currency_code
from ..sources.statement_files import import_statements
from ..sources.statement_shelf import FOLDER, Reading, Shelf, folder_of
from ..statements.model import Answers, SignConvention

_QUESTIONS = ("date_order", "sign", "decimal_mark", "columns")


@function
async def settle_account(
    ctx: Context,
    account: str,
    date_order: DateOrder | None = None,
    sign: SignConvention | None = None,
    decimal_mark: DecimalMark | None = None,
    currency: str | None = None,
    columns: dict[str, Any] | None = None,
    encodings: list[str] | None = None,
    file: str | None = None,
    only_this_file: bool = False,
    reset: bool = False,
) -> Data:
    """Say how an account's statement files are to be read, and sync.

    Args:
        account: The name of the account, or of its folder.
        date_order: Whether 01/02/2026 is day first (dmy) or month first (mdy).
        sign: Whether the file shows purchases as positive, as cards often do.
        decimal_mark: Whether 1.234 has decimals (.) or is over a thousand (,).
        currency: For rows that name none, a code such as USD.
        columns: A heading or a number for each column, such as {date: Dag, amount: 3}.
        encodings: For text whose letters come out wrong, such as cp1250.
        file: The path of the file that you mean. By default, those that ask.
        only_this_file: Leave the other files of its layout as they are.
        reset: First forget the earlier answers.
    """
    given = {
        "date_order": date_order,
        "sign": sign,
        "decimal_mark": decimal_mark,
        "currency": currency and (currency_code(currency) or currency),
        "columns": columns,
        "encodings": encodings,
    }
    answers: Data = {name: it for name, it in given.items() if it}
    try:
        Answers(**answers)
    except ValueError as error:
        raise Invalid(error) from None
    if only_this_file and not file:
        raise Invalid("With only_this_file, name the file.")
    imported = await _settle(ctx, account, answers, file, only_this_file, reset)
    report: Data = await (await ctx.submit(Call("sync")))
    return report | {"new_transactions": report["new_transactions"] + imported["new"]}


@in_turn
async def _settle(
    ctx: Context, account: str, answers: Data, file: str | None, alone: bool, reset: bool
) -> Data:
    folders = await ctx.step(_folders, ctx, account.strip(), file)
    for_all = {} if file else {k: v for k, v in answers.items() if k == "encodings"}
    await write_all(ctx, partial(record_answers, ctx, folders, for_all, reset=reset))
    if currency := answers.get("currency"):
        await write_all(ctx, partial(_set_currency, ctx, account, folders, currency))
    # Which files ask is only known once they have been read, and each asks one thing at a time.
    new = (await import_statements(ctx)).new
    left = {k: v for k, v in answers.items() if k != "currency" and k not in for_all}
    while left:
        asked = await ctx.step(_asked, ctx, folders)
        question = next((it for it in left if it in asked), None) or next(iter(left))
        given = {question: left.pop(question)}
        await write_all(ctx, partial(record_answers, ctx, folders, given, file, alone))
        if asked:
            new += (await import_statements(ctx)).new
    return {"new": new + (await import_statements(ctx)).new}


async def _folders(ctx: Context, name: str, file: str | None) -> list[str | None]:
    shelf, account = await Shelf.load(ctx), (await Accounts.load(ctx)).find(name)
    there = {folder for path in shelf.files if (folder := folder_of(path))}
    if account:
        own = (it.folder for it in shelf.readings.values() if account.id in it.accounts)
        found = {account.folder, *own, *there.intersection(account.names)} - {None}
    else:
        found = {it for it in there if it == name} or {
            it for it in there if it.lower() == name.lower()
        }
    if not found and not account:
        others = f" There are: {', '.join(sorted(there))}." if there else ""
        raise NotFound(f"There are no files in {FOLDER}/{name[:200]}/.{others}")
    if file and folder_of(shelf.known(file).id) not in found:
        raise Invalid(f'"{file}" is not in a folder of the account "{name}".')
    return sorted(found, key=str)


async def _asked(ctx: Context, folders: Sequence[str | None]) -> list[str]:
    readings = (await Shelf.load(ctx)).readings.values()
    return [it.question for it in readings if it.question and folder_of(it.id) in folders]


async def _set_currency(
    ctx: Context, name: str, folders: Sequence[str | None], currency: str
) -> Plan:
    """Of the account of that name, or else of those that a folder of that name has or will have."""
    shelf, accounts = await Shelf.load(ctx), await Accounts.load(ctx)
    named = accounts.find(name)
    for account in (
        [named] if named else [it for it in accounts.by_id.values() if it.folder in folders]
    ):
        account.currency = currency
        async for piece in accounts.save(account):
            yield piece
    for folder in () if named else folders:
        shelf.answers_in(folder).answers["currency"] = currency
        yield shelf.answers_in(folder).store()


async def record_answers(
    ctx: Context,
    folders: Sequence[str | None],
    answers: Data,
    file: str | None = None,
    alone: bool = False,
    reset: bool = False,
) -> Plan:
    """An answer is for the files that needed it, and for later ones of their layout."""
    if not answers and not reset:
        return
    shelf, piece = await Shelf.load(ctx), Piece()
    readings = [it for it in shelf.readings.values() if folder_of(it.id) in folders]
    for reading in readings if reset else ():
        reading.own = {}
        reading.store(piece)
    for folder in folders if reset else ():
        shelf.answers_in(folder).answers, shelf.answers_in(folder).layouts = {}, {}
    for question, answer in answers.items():
        if file and (alone or question not in shelf.reading(file).needed):
            shelf.reading(file).own[question] = answer
            shelf.reading(file).store(piece)
            continue
        meant = [shelf.reading(file)] if file else _meant(shelf, readings, question)
        for reading in meant:
            layout = reading.needed.setdefault(question, reading.layout)
            shelf.answers_in(folder_of(reading.id)).learn(layout, question, answer)
            reading.own.pop(question, None)
            reading.store(piece)
        for folder in () if meant else folders:
            shelf.answers_in(folder).answers[question] = answer
    for folder in folders:
        shelf.answers_in(folder).store(piece)
    yield piece


def _meant(shelf: Shelf, readings: list[Reading], question: str) -> list[Reading]:
    """The files that ask, or else those that did, or else those that only hinted at their sign."""
    if question not in _QUESTIONS:
        return []
    if asking := [it for it in readings if it.question == question]:
        return asking
    asked = [it for it in readings if question in it.needed and question not in it.own]
    if len({repr(shelf.answers_for(it).get(question)) for it in asked}) > 1:
        raise Invalid(
            f"The account's files have different answers for {question}. "
            f'Name the one that you mean as file, such as "{asked[-1].id}".'
        )
    return asked or [it for it in readings if it.doubtful and question == "sign"]
