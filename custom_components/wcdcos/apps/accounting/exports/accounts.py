"""Renaming, merging and removing accounts."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from wcdcos import Call, Context, Invalid, function

from ..ledger import entry_store, importing, restating
from ..ledger.accounts import Accounts, checked_name
from ..ledger.plans import Piece, Plan, write_all
from ..ledger.store import ACCOUNTS, ANSWERS, STATEMENT_FILES, Data
from ..ledger.turns import in_turn
from ..money import currency_code
from ..sources.statement_files import import_statements
from ..sources.statement_shelf import Shelf, folder_of
from .following import follow_up

type Name = Annotated[str, "The name of the account."]


@function
async def rename_account(ctx: Context, account: Name, name: str) -> Data:
    """Give an account another name. Its files stay in their folder.

    Args:
        name: The new name.
    """
    return await _change(ctx, account, {"name": checked_name(name)})


@function
async def set_currency(ctx: Context, account: Name, currency: str) -> Data:
    """Say which currency an account is in, for the rows that name none.

    Args:
        currency: A code such as USD.
    """
    if not (code := currency_code(currency)):
        raise Invalid(f'"{currency[:20]}" is no currency. Give a code such as USD or EUR.')
    return await _change(ctx, account, {"currency": code})


@function
async def restore_account(ctx: Context, account: Name) -> Data:
    """Import a removed account again, which a connection or a file of several still lists."""
    result = await _change(ctx, account, {"removed": False})
    await (await ctx.submit(Call("sync")))
    return result


async def _change(ctx: Context, name: str, changes: Data) -> Data:
    result = await _change_account(ctx, name, changes)
    await follow_up(ctx)
    return result


@in_turn
async def _change_account(ctx: Context, name: str, changes: Data) -> Data:
    await import_statements(ctx)
    id = await ctx.step(_id, ctx, name)
    await write_all(ctx, partial(_changing, ctx, id, changes))
    account: Data = await ctx.app.collection(ACCOUNTS).get(id) or {}
    return {"account": account["name"], "currency": account["currency"]}


async def _id(ctx: Context, name: str) -> str:
    return (await Accounts.load(ctx)).named(name).id


async def _changing(ctx: Context, id: str, changes: Data) -> Plan:
    accounts = await Accounts.load(ctx)
    old = accounts.by_id[id]
    new = replace(old, **changes)
    if new.name != old.name:
        if (other := accounts.find(new.name)) and other is not old:
            raise Invalid(
                f'"{new.name}" is or was the name of the account "{other.name}". '
                "Choose another name, or merge the two."
            )
        new.aliases = [it for it in old.names if it != new.name]
    if old.removed and not new.removed:
        for reading in (await Shelf.load(ctx)).readings.values():
            if id in reading.accounts:
                yield replace(reading, stamp=None).store()
    async for piece in accounts.save(new):
        yield piece


@function
async def merge_accounts(ctx: Context, account: Name, into: str) -> Data:
    """Make two accounts one. A transaction that both have counts once, with your corrections.

    Args:
        into: The name of the account that stays.
    """
    result = await _merge_accounts(ctx, account, into)
    await follow_up(ctx)
    return result


@in_turn
async def _merge_accounts(ctx: Context, name: str, into: str) -> Data:
    await import_statements(ctx)
    ids = await ctx.step(_id, ctx, name), await ctx.step(_id, ctx, into)
    if ids[0] == ids[1]:
        raise Invalid(f'"{name}" and "{into}" are one account already.')
    before = await entry_store.count(ctx)
    await write_all(ctx, partial(_merging, ctx, *ids))
    return {"repeats": before - await entry_store.count(ctx)}


async def _merging(ctx: Context, id: str, into: str) -> Plan:
    accounts = await Accounts.load(ctx)
    if not (gone := accounts.by_id.get(id)):
        return
    kept = accounts.by_id[into]
    if len({gone.currency, kept.currency} - {None}) > 1:
        raise Invalid(f"One is in {gone.currency} and the other in {kept.currency}.")
    kept.currency, kept.removed = kept.currency or gone.currency, False
    async for piece in accounts.save(kept):
        yield piece
    async for piece in restating.merge(ctx, gone, kept):
        yield piece
    piece = Piece()
    for reading in (await Shelf.load(ctx)).readings.values():
        if id in reading.accounts:
            reading.accounts = [into if it == id else it for it in reading.accounts]
            reading.store(piece)
    kept.absorb(gone)
    piece.put(ACCOUNTS, kept.to_json())
    piece.delete(ACCOUNTS, id)
    yield piece


@function
async def remove_account(ctx: Context, account: Name) -> Data:
    """Delete an account with its transactions and its statement files."""
    result = await _remove_account(ctx, account)
    await follow_up(ctx)
    return result


@in_turn
async def _remove_account(ctx: Context, name: str) -> Data:
    await import_statements(ctx)
    id = await ctx.step(_id, ctx, name)
    rows = await entry_store.count(ctx, id)
    paths = await ctx.step(_own_files, ctx, id)
    for path in paths:
        await ctx.app.files.delete(path)
    await write_all(ctx, partial(_removing, ctx, id, paths))
    return {"removed_transactions": rows, "removed_files": paths}


async def _own_files(ctx: Context, id: str) -> list[str]:
    account = (await Accounts.load(ctx)).by_id[id]
    return [
        path
        for path, it in (await Shelf.load(ctx)).readings.items()
        if set(it.accounts) == {id} or (not it.accounts and folder_of(path) in account.names)
    ]


async def _removing(ctx: Context, id: str, paths: list[str]) -> Plan:
    if not (account := (await Accounts.load(ctx)).by_id.get(id)):
        return
    async for piece in importing.delete(ctx, await entry_store.of_account(ctx, id)):
        yield piece
    piece, shelf = Piece(), await Shelf.load(ctx)
    for path in paths:
        piece.delete(STATEMENT_FILES, path)
    for folder in set(account.names) - {folder_of(path) for path in shelf.files}:
        piece.delete(ANSWERS, folder)
    others = (it for path, it in shelf.readings.items() if path not in paths)
    if account.feeds or any(id in it.accounts for it in others):
        piece.put(ACCOUNTS, replace(account, removed=True).to_json())
    else:
        piece.delete(ACCOUNTS, id)
    yield piece
