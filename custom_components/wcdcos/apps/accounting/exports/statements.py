"""Previewing, importing, moving and removing statement files."""

from dataclasses import asdict, replace
from decimal import Decimal
from functools import partial
from typing import Annotated

from wcdcos import Context, Invalid, NotFound, function

from ..dates import DateOrder
from ..entries import Batch
from ..ledger import entry_store, history, importing, restating
from ..ledger.accounts import Accounts
from ..ledger.plans import Piece, Plan, write_all
from ..ledger.store import ACCOUNTS, STATEMENT_FILES, Data
from ..ledger.turns import in_turn
from ..money import DecimalMark, format_amount
from ..rows import Row
from ..sources import mail_files
from ..sources.statement_files import accounts_of, import_statements, move_reading
from ..sources.statement_shelf import FOLDER, Content, Reading, Shelf, folder_of, rows_of, sample
from ..statements.model import CHOICES, Ambiguous, SignConvention, StatementError
from .following import follow_up
from .mail import remove_mail_file
from .readings import record_answers
from .uploads import UPLOADS, clear_uploads, free_path

_SHOWN_ROWS = 5

type FilePath = Annotated[
    str, "The file's path in the app's folder, such as statements/giro/a.csv."
]


@function
async def preview_file(
    ctx: Context,
    path: FilePath,
    account: str | None = None,
    date_order: DateOrder | None = None,
    sign: SignConvention | None = None,
    decimal_mark: DecimalMark | None = None,
) -> Data:
    """Say what a statement file would add to the ledger, and import nothing.

    Args:
        account: The account to import it into. By default, that of its folder.
        date_order: An answer to try.
        sign: An answer to try.
        decimal_mark: An answer to try.
    """
    tried = _given(date_order, sign, decimal_mark)
    return await ctx.step(_preview, ctx, path, account, tried, await ctx.country())


def _given(*answers: str | None) -> Data:
    return {question: it for question, it in zip(CHOICES, answers, strict=True) if it}


async def _preview(
    ctx: Context, path: str, account: str | None, tried: Data, country: str | None
) -> Data:
    shelf, accounts = await Shelf.load(ctx), await Accounts.load(ctx)
    target = await _target(ctx, shelf, accounts, path, account)
    content, known = await Content.of(ctx, path, country), shelf.reading(path)
    reading = replace(known, id=target, own=known.own | tried)
    try:
        statement, used = await shelf.read(content, reading)
    except Ambiguous as error:
        samples = await content.samples(error.question, shelf.answers_for(reading))
        return {"problems": [str(error)], "question": error.question, "samples": samples or None}
    except StatementError as error:
        return {"problems": [str(error)]}
    own = await accounts_of(accounts, shelf, folder_of(target), statement)
    new, repeats = 0, []
    for each, listed in zip(own, statement.accounts, strict=True):
        changes = await importing.compare(ctx, each, Batch(statement.format, listed.rows))
        new += len(changes.new)
        if found := await accounts.repeats(each, listed.name, [it.row for it in changes.new]):
            repeats.append(asdict(found))
    rows = rows_of(statement)
    amounts = [Decimal(row.amount) for row in rows]
    # What can be answered again for a file that is in the ledger.
    questions = dict.fromkeys([*reading.needed, *reading.own, "sign"] if known.origin else [])
    ways = {question: await content.samples(question, used) for question in questions}
    return {
        "accounts": [each.name for each in own],
        "rows": len(rows),
        "new_transactions": new,
        "first": min((row.date or "" for row in rows), default=None),
        "last": max((row.date or "" for row in rows), default=None),
        "money_out": format_amount(-sum((it for it in amounts if it < 0), Decimal(0))),
        "money_in": format_amount(sum((it for it in amounts if it > 0), Decimal(0))),
        "currencies": sorted({row.currency or "" for row in rows} - {""}),
        "sample": [sample(row) for row in rows[:_SHOWN_ROWS]],
        "repeats": repeats,
        "problems": statement.problems,
        "read_as": {it: used.get(it) or _sign_of(ways[it], rows) for it in ways if ways[it]},
        "alternatives": {question: samples for question, samples in ways.items() if samples},
    }


def _sign_of(samples: dict[str, list[Data]], rows: list[Row]) -> str | None:
    """The answer that reads a file as it was read without one."""
    read = [sample(row) for row in rows]
    return next((it for it, shown in samples.items() if all(row in read for row in shown)), None)


async def _target(
    ctx: Context, shelf: Shelf, accounts: Accounts, path: str, account: str | None
) -> str:
    """The path that a file has once it belongs to the account."""
    if not path.startswith(f"{UPLOADS}/"):
        if shelf.known(path).id not in shelf.files:
            raise NotFound(f'The file "{path}" has been deleted. Only its rows can be removed.')
        if not account or accounts.folder_for(account) == folder_of(path):
            return path
    elif all(it.path != path for it in await ctx.app.files.list(UPLOADS)):
        raise NotFound(f'There is no upload "{path[:200]}". It may have been imported already.')
    if not account:
        raise Invalid("Name the account that the file is of.")
    folder = f"{FOLDER}/{accounts.folder_for(account)}"
    return free_path(folder, path, {*shelf.files, *shelf.readings})


@function
async def import_file(
    ctx: Context,
    path: FilePath,
    account: str | None = None,
    date_order: DateOrder | None = None,
    sign: SignConvention | None = None,
    decimal_mark: DecimalMark | None = None,
    allow_repeats: bool = False,
) -> Data:
    """Import a file from uploads/, or one that was held, and sync.

    Args:
        account: The account that it is of, be it new or not. By default, that of its folder.
        date_order: The answer, if the preview asked for it.
        sign: The answer, if the preview asked for it.
        decimal_mark: The answer, if the preview asked for it.
        allow_repeats: Import it although another account has the same rows.
    """
    answers = _given(date_order, sign, decimal_mark)
    result = await _place_file(ctx, path, account, answers, allow_repeats)
    await history.forget_problems(ctx, path)
    await follow_up(ctx)
    return result


@function
async def move_file(ctx: Context, path: FilePath, account: str) -> Data:
    """Move a statement file to another account, with its transactions and your corrections.

    Args:
        account: The account that it is of, be it new or not.
    """
    result = await _place_file(ctx, path, account, {}, False)
    await history.forget_problems(ctx, path)
    await follow_up(ctx)
    return result


@in_turn
async def _place_file(
    ctx: Context, path: str, account: str | None, answers: Data, allow_repeats: bool
) -> Data:
    await import_statements(ctx)
    target, before = await ctx.step(_placing, ctx, path, account)
    if target != path:
        await ctx.app.files.write(target, ctx.app.files.stream(path))
    await write_all(ctx, partial(_note_place, ctx, path, target, allow_repeats))
    if target != path:
        await ctx.app.files.delete(path)
    new = (await import_statements(ctx)).new
    # A file asks one question at a time.
    while (question := (await _reading(ctx, target))["question"]) in answers:
        given = {question: answers.pop(question)}
        await write_all(ctx, partial(record_answers, ctx, [folder_of(target)], given, target))
        new += (await import_statements(ctx)).new
    await write_all(ctx, partial(_drop_empty, ctx, before))
    await clear_uploads(ctx)
    reading = await _reading(ctx, target)
    told = {name: reading[name] for name in ("rows", "question", "problems")}
    accounts = await ctx.app.collection(ACCOUNTS).find({"id": {"in": reading["accounts"]}})
    told["accounts"] = [account["name"] for account in accounts]
    return {"path": target, "new_transactions": new} | told


async def _reading(ctx: Context, path: str) -> Data:
    return await ctx.app.collection(STATEMENT_FILES).get(path) or asdict(Reading(path, None))


async def _placing(ctx: Context, path: str, account: str | None) -> tuple[str, list[str]]:
    shelf = await Shelf.load(ctx)
    target = await _target(ctx, shelf, await Accounts.load(ctx), path, account)
    return target, shelf.reading(path).accounts


async def _note_place(ctx: Context, path: str, target: str, allow_repeats: bool) -> Plan:
    shelf, accounts = await Shelf.load(ctx), await Accounts.load(ctx)
    if (account := accounts.find(folder_of(target) or "")) and account.removed:
        account.removed = False
        async for piece in accounts.save(account):
            yield piece
    if path in shelf.readings and path != target:
        yield move_reading(shelf, shelf.readings[path], target)
    if allow_repeats:
        yield replace(shelf.reading(target), repeats_allowed=True, stamp=None).store()


@function
async def remove_file(ctx: Context, path: FilePath) -> Data:
    """Delete a statement file, and the transactions that no other file or connection lists.

    A file in mail/ goes with the receipts that only it gave, unless you have confirmed them.
    """
    result = {"removed_transactions": 0}
    if path.startswith(f"{UPLOADS}/"):
        await ctx.app.files.delete(path)
    elif path.startswith(f"{mail_files.FOLDER}/"):
        result["removed_receipts"] = await remove_mail_file(ctx, path)
        if result["removed_receipts"]:
            await follow_up(ctx)
    else:
        result = await _remove_file(ctx, path)
        await follow_up(ctx)
    await history.forget_problems(ctx, path)
    return result


@in_turn
async def _remove_file(ctx: Context, path: str) -> Data:
    await import_statements(ctx)
    accounts = await ctx.step(_accounts_with, ctx, path)
    before = await entry_store.count(ctx)
    await write_all(ctx, partial(_withdraw, ctx, path))
    await ctx.app.files.delete(path)
    await ctx.app.collection(STATEMENT_FILES).delete(path)
    await write_all(ctx, partial(_drop_empty, ctx, accounts))
    return {"removed_transactions": before - await entry_store.count(ctx)}


async def _accounts_with(ctx: Context, path: str) -> list[str]:
    return (await Shelf.load(ctx)).known(path).accounts


async def _withdraw(ctx: Context, path: str) -> Plan:
    reading, accounts = (await Shelf.load(ctx)).known(path), await Accounts.load(ctx)
    for id in dict.fromkeys(reading.accounts) if reading.origin else ():
        async for piece in restating.withdraw(ctx, accounts.by_id[id], reading.origin or ""):
            yield piece


async def _drop_empty(ctx: Context, ids: list[str]) -> Plan:
    """An account that only one file made goes with it."""
    shelf, accounts, piece = await Shelf.load(ctx), await Accounts.load(ctx), Piece()
    listed = {id for reading in shelf.readings.values() for id in reading.accounts}
    for id in set(ids) & accounts.by_id.keys() - listed:
        if not await entry_store.newest(ctx, id) and not accounts.by_id[id].feeds:
            piece.delete(ACCOUNTS, id)
    yield piece
