"""Importing the files in `statements/`."""

import asyncio
from dataclasses import dataclass
from functools import partial

from wcdcos import Context, Error, FileInfo

from ..entries import Batch
from ..ledger import importing
from ..ledger.accounts import Account, Accounts
from ..ledger.plans import Outcome, Piece, Plan, Problem, carry_out, unexpected
from ..ledger.store import ANSWERS, STATEMENT_FILES, Data, each
from ..statements.model import MAX_FILE_BYTES, Ambiguous, Answers, Statement, StatementError
from .folders import files_in, stamp

FOLDER = "statements"
_WHERE = f"Put it in a folder named for its account, such as {FOLDER}/checking/."
_HOW = "Do that with the action wcdcos.run_accounting_settle_account."


@dataclass
class Shelf:
    """The files that are there, and what is known of how they were last read."""

    files: list[FileInfo]
    readings: dict[str, Data]
    """By path: `stamp`, `answers`, the ids of its `accounts`, `problems` and any `question`."""
    answers: dict[str | None, Data]

    @classmethod
    async def load(cls, ctx: Context) -> Shelf:
        # Those in a folder come first, as they say which account has which number.
        files = sorted(await files_in(ctx, FOLDER), key=lambda it: folder_of(it.path) is None)
        readings: dict[str, Data] = {it["id"]: it async for it in each(ctx, STATEMENT_FILES)}
        return cls(files, readings, {it["id"]: it["answers"] async for it in each(ctx, ANSWERS)})

    def answers_for(self, file: FileInfo) -> Data:
        return self.answers.get(folder_of(file.path), {})

    def is_read(self, file: FileInfo) -> bool:
        last = self.readings.get(file.path, {})
        return (last.get("stamp"), last.get("answers")) == (stamp(file), self.answers_for(file))

    def gone(self) -> list[Data]:
        paths = {file.path for file in self.files}
        return [reading for path, reading in self.readings.items() if path not in paths]


def folder_of(path: str) -> str | None:
    _, folder, *rest = path.split("/")
    return folder if rest else None


async def import_statements(ctx: Context) -> Outcome:
    return await carry_out(ctx, FOLDER, partial(_plan, ctx))


async def unread(ctx: Context) -> list[str]:
    shelf = await Shelf.load(ctx)
    return [f"{file.path} {stamp(file)}" for file in shelf.files if not shelf.is_read(file)]


async def _plan(ctx: Context) -> Plan:
    shelf, accounts = await Shelf.load(ctx), await Accounts.load(ctx)
    gone = {reading["stamp"]: reading for reading in shelf.gone()}
    earlier = {
        file.path: shelf.readings.get(file.path) or gone.get(stamp(file))
        for file in shelf.files
        if not shelf.is_read(file)
    }
    folders = {folder_of(file.path) for file in shelf.files}
    renamed: dict[str, list[str]] = {}
    for file in shelf.files:
        if not (last := earlier.get(file.path)) or not last["accounts"]:
            continue
        was, now = folder_of(last["id"]), folder_of(file.path)
        fresh = now and all(account.folder != now for account in accounts.by_id.values())
        if fresh and was not in folders:
            renamed[file.path] = last["accounts"]
            if now not in shelf.answers and last["answers"]:
                shelf.answers[now] = last["answers"]
                piece = Piece()
                piece.put(ANSWERS, {"id": now, "answers": last["answers"]})
                yield piece
        elif (was and now and was != now) or last["answers"] != shelf.answers_for(file):
            async for piece in _withdraw(ctx, file, last, shelf, accounts):
                yield piece

    for file in shelf.files:
        if not shelf.is_read(file):
            async for piece in _import(ctx, file, shelf, accounts, renamed.get(file.path, [])):
                yield piece

    piece = Piece()
    for reading in shelf.gone():
        piece.delete(STATEMENT_FILES, reading["id"])
    for file in shelf.files:
        piece.problems += [Problem(file.path, it) for it in shelf.readings[file.path]["problems"]]
    yield piece


async def _read(ctx: Context, file: FileInfo, answers: Data) -> Statement:
    from ..statements.reader import read_statement

    try:
        data = bytearray()
        async for chunk in ctx.app.files.stream(file.path):
            data += chunk
            if len(data) > MAX_FILE_BYTES:
                break
        return await asyncio.to_thread(read_statement, bytes(data), file.path, Answers(**answers))
    except StatementError, Error:
        raise
    except Exception as error:
        raise StatementError(unexpected(error)) from error


async def _withdraw(
    ctx: Context, file: FileInfo, last: Data, shelf: Shelf, accounts: Accounts
) -> Plan:
    """Undo the import of a file that was in the wrong folder, or read with the wrong answers."""
    try:
        # Withdrawing heeds no sign, and a file that is asked about now may once have been imported.
        statement = await _read(ctx, file, {"sign": "purchases_negative"} | last["answers"])
    except StatementError, Error:
        return
    for id, listed in zip(last["accounts"], statement.accounts, strict=False):
        batch = Batch(statement.format, listed.rows)
        async for piece in importing.withdraw(ctx, accounts.by_id[id], batch):
            yield piece
    # The account's other files may list the same rows, so they are read again.
    piece = Piece()
    for path, reading in shelf.readings.items():
        if path == last["id"] or not set(reading["accounts"]).isdisjoint(last["accounts"]):
            kept = [] if path == last["id"] else reading["accounts"]
            shelf.readings[path] = reading | {"stamp": None, "accounts": kept}
            piece.put(STATEMENT_FILES, shelf.readings[path])
    yield piece


async def _import(
    ctx: Context, file: FileInfo, shelf: Shelf, accounts: Accounts, renamed: list[str]
) -> Plan:
    folder, answers = folder_of(file.path), shelf.answers_for(file)
    reading: Data = {"id": file.path, "folder": folder, "stamp": stamp(file), "answers": answers}
    # If it cannot be read this time, what it gave before must still be found to be withdrawn.
    earlier = shelf.readings.get(file.path, {}).get("accounts", [])
    reading |= {"accounts": earlier, "question": None, "choices": []}
    try:
        statement = await _read(ctx, file, answers)
        if not folder and not all(listed.name for listed in statement.accounts):
            raise StatementError(f"The file does not say which account it is of. {_WHERE}")
    except Ambiguous as error:
        reading["problems"] = [f"{error} {_HOW if folder else f'First: {_WHERE}'}"]
        reading |= {"question": error.question, "choices": error.choices}
    except StatementError as error:
        reading["problems"] = [str(error)]
    except Error as error:
        # Nothing is wrong with its content, so it is worth another try.
        reading |= {"problems": [error.message], "stamp": None}
    else:
        reading |= {"problems": statement.problems, "accounts": []}
        for index, listed in enumerate(statement.accounts):
            moved = renamed[index] if index < len(renamed) else None
            account = await _account(accounts, folder, statement, index, moved)
            reading["accounts"].append(account.id)
            async for piece in accounts.save(account):
                yield piece
            async for piece in importing.add(ctx, account, Batch(statement.format, listed.rows)):
                yield piece
    shelf.readings[file.path] = reading
    piece = Piece()
    piece.put(STATEMENT_FILES, reading)
    yield piece


async def _account(
    accounts: Accounts, folder: str | None, statement: Statement, index: int, moved: str | None
) -> Account:
    number, rows = statement.accounts[index].name, statement.accounts[index].rows
    if not folder:
        return await accounts.of_number(str(number), rows)
    name = f"{folder} {number}" if number and len(statement.accounts) > 1 else folder
    return await accounts.of_folder(folder, name, number, rows, moved)
