"""Importing the files in `statements/`."""

from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from functools import partial

from wcdcos import Context, Error

from ..entries import Batch
from ..ledger import importing, restating
from ..ledger.accounts import Account, Accounts
from ..ledger.plans import Outcome, Piece, Plan, Problem, carry_out
from ..ledger.restating import Rereading
from ..ledger.store import STATEMENT_FILES, Data
from ..statements.model import Ambiguous, Statement, StatementError
from . import mail_files
from .folders import stamp
from .statement_shelf import FOLDER, SETTINGS, Content, Reading, Shelf, folder_of, rows_of

_WHERE = f"Put it in a folder named for its account, such as {FOLDER}/checking/."
_HOW = "Do that in the Ledger, or with the action wcdcos.run_accounting_settle_account."
_REPEATS = (
    '{rows} of its rows are in the account "{account}" already, so it was not imported. In the'
    " Ledger, move it to that account, import it anyway, or discard it."
)
_REMOVED = "You have removed its account. Restore that in the Ledger, or remove the file."


async def import_statements(ctx: Context) -> Outcome:
    has_mailbox = bool(await ctx.connections("imap"))
    return await carry_out(ctx, FOLDER, partial(_plan, ctx, await ctx.country(), has_mailbox))


async def unread(ctx: Context) -> list[str]:
    shelf = await Shelf.load(ctx)
    return [f"{path} {stamp(it)}" for path, it in shelf.files.items() if not shelf.is_read(it)]


async def _plan(ctx: Context, country: str | None, has_mailbox: bool) -> Plan:
    shelf = await Shelf.load(ctx, country)
    if not (has_mailbox or all(map(shelf.is_read, shelf.files.values()))):
        shelf.mail_is_read = not await mail_files.unread(ctx)
    for stage in (_follow_moves, _trace_older, _read_again, _read_new):
        async for piece in stage(ctx, shelf):
            yield piece
    piece = Piece()
    for path, reading in shelf.readings.items():
        if path in shelf.files:
            piece.problems += [Problem(path, it) for it in reading.problems]
        elif not reading.origin:
            piece.delete(STATEMENT_FILES, path)
        elif not reading.gone:
            replace(reading, gone=True, problems=[], question=None).store(piece)
    piece.problems.sort(key=lambda it: it.source)
    yield piece


def move_reading(shelf: Shelf, reading: Reading, path: str) -> Piece:
    """What is known of a file goes with it, and so do the answers that it needed."""
    piece = Piece()
    old, new = shelf.answers_in(folder_of(reading.id)), shelf.answers_in(folder_of(path))
    if new is not old and new.id and (reading.needed or old.answers):
        for question, layout in reading.needed.items():
            if not new.to(question, layout) and (answer := old.to(question, layout)):
                new.learn(layout, question, answer)
        for name in SETTINGS:
            if (setting := old.answers.get(name)) and setting != new.answers.get(name):
                reading.own.setdefault(name, setting)
        new.store(piece)
    piece.delete(STATEMENT_FILES, reading.id)
    shelf.readings.pop(reading.id, None)
    shelf.readings[path] = replace(reading, id=path, stamp=None, gone=False)
    return shelf.readings[path].store(piece)


async def _follow_moves(ctx: Context, shelf: Shelf) -> Plan:
    """Recognise the files and folders that were moved or renamed by hand."""
    left = {it.stamp: it for path, it in shelf.readings.items() if path not in shelf.files}
    folders = {folder_of(path) for path in shelf.files}
    accounts = await Accounts.load(ctx)
    for path, file in shelf.files.items():
        if path in shelf.readings or not (reading := left.pop(stamp(file), None)):
            continue
        was, now = reading.folder, folder_of(path)
        fresh = now and not any(now in (it.folder, *it.names) for it in accounts.by_id.values())
        if fresh and now and was not in folders:
            if now not in shelf.answers and (answers := shelf.answers.get(was or "")):
                shelf.answers[now] = replace(answers, id=now)
                yield shelf.answers[now].store()
            for account in accounts.by_id.values():
                if account.id in reading.accounts or (
                    was and was in (account.folder, *account.aliases)
                ):
                    account.follow_folder(was, now)
                    async for piece in accounts.save(account):
                        yield piece
        yield move_reading(shelf, reading, path)


async def _trace_older(ctx: Context, shelf: Shelf) -> Plan:
    """Earlier releases kept neither which file a row is from, nor which answers a file needed."""
    older = [it for it in shelf.readings.values() if it.accounts and not it.origin]
    accounts = await Accounts.load(ctx) if older else Accounts(ctx, [])
    batches: dict[str, list[Batch]] = defaultdict(list)
    done = Piece()
    for reading in older:
        for id in reading.accounts:
            account = accounts.by_id[id]
            account.currency = account.currency or reading.answers.get("currency")
        used = {name: it for name, it in reading.answers.items() if name != "currency"}
        used |= {"overrule_sign": True} if "sign" in used else {}
        try:
            content = await Content.of(ctx, reading.id, shelf.country)
        except Error:
            continue
        if not (statement := await content.read_as_before(used)):
            continue
        try:
            await shelf.read(content, reading)
        except StatementError:
            reading.layout = statement.layout
        if "sign" in used and "sign" not in reading.needed:
            # It held for every file then. This one keeps it, apart from those that need it.
            reading.own["sign"] = used["sign"]
        reading.origin, reading.used = reading.mark(), used
        reading.answers = shelf.answers_for(reading)
        _note_rows(reading, statement)
        for id, listed in zip(reading.accounts, statement.accounts, strict=False):
            batches[id].append(Batch(statement.format, listed.rows, origin=reading.origin))
        reading.store(done)
    for reading in older:
        if "sign" in reading.needed and "sign" in reading.used:
            given = shelf.answers_in(folder_of(reading.id))
            given.learn(reading.needed["sign"], "sign", reading.used["sign"])
            given.store(done)
    for account in accounts.by_id.values():
        async for piece in accounts.save(account):
            yield piece
        if account.id in batches:
            async for piece in restating.trace(ctx, account, batches[account.id]):
                yield piece
    if done.writes:
        yield done


@dataclass(frozen=True)
class _Read:
    content: Content
    statement: Statement
    used: Data


async def _attempt(ctx: Context, shelf: Shelf, reading: Reading) -> _Read | None:
    """Read a file. If that fails, its reading says why, and the rows that it gave before stay."""
    folder = folder_of(reading.id)
    reading.stamp, reading.gone = stamp(shelf.files[reading.id]), False
    reading.question, reading.choices, reading.samples, reading.repeats = None, [], {}, None
    try:
        content = await Content.of(ctx, reading.id, shelf.country)
        statement, used = await shelf.read(content, reading)
        if not folder and not all(listed.name for listed in statement.accounts):
            raise StatementError(f"The file does not say which account it is of. {_WHERE}")
    except Ambiguous as error:
        reading.problems = [f"{error} {_HOW if folder else f'First: {_WHERE}'}"]
        reading.question, reading.choices = error.question, error.choices
        reading.samples = await content.samples(error.question, shelf.answers_for(reading))
    except StatementError as error:
        reading.problems = [str(error)]
    except Error as error:
        # Nothing is wrong with its content, so it is worth another try.
        reading.problems, reading.stamp = [error.message], None
    else:
        reading.problems = list(statement.problems)
        return _Read(content, statement, used)
    finally:
        reading.answers = shelf.answers_for(reading)
    return None


def _note_rows(reading: Reading, statement: Statement) -> None:
    days = [row.date or "" for row in rows_of(statement)]
    reading.rows, reading.skipped = len(days), statement.skipped
    reading.first, reading.last = min(days, default=None), max(days, default=None)


async def _read_again(ctx: Context, shelf: Shelf) -> Plan:
    """The files that were imported, and have since changed, moved or got other answers."""
    again = [
        reading
        for path, file in shelf.files.items()
        if (reading := shelf.reading(path)).origin and not shelf.is_read(file)
    ]
    if not again:
        return
    accounts, done = await Accounts.load(ctx), Piece()
    rereadings: list[Rereading] = []
    for reading in again:
        if read := await _attempt(ctx, shelf, reading):
            statement, folder = read.statement, folder_of(reading.id)
            earlier = [accounts.by_id[id] for id in reading.accounts]
            # A file that is moved out of its folder stays with the accounts that it names.
            own = await accounts_of(accounts, shelf, folder, statement)
            for account in own:
                async for piece in accounts.save(account):
                    yield piece
            if read.used == reading.used and (own == earlier or folder == reading.folder):
                async for piece in _add(ctx, shelf, accounts, reading, statement, own):
                    yield piece
            else:
                before = await read.content.read_as_before(reading.used) or statement
                origin = reading.mark(read.used, folder)
                rereadings += _rereadings(
                    earlier, _batches(before, reading.origin), own, _batches(statement, origin)
                )
                reading.origin = origin
            _note_import(reading, read, own)
        reading.store(done)
    async for piece in restating.restate(ctx, rereadings):
        yield piece
    yield done


def _batches(statement: Statement, origin: str | None) -> list[Batch]:
    return [Batch(statement.format, it.rows, origin=origin) for it in statement.accounts]


def _rereadings(
    earlier: list[Account], old: list[Batch], own: list[Account], new: list[Batch]
) -> list[Rereading]:
    """Other columns can make a file hold more accounts than before, or fewer."""
    was, now = list(zip(earlier, old, strict=False)), list(zip(own, new, strict=True))
    pairs = []
    for at in range(max(len(was), len(now))):
        old_account, old_batch = was[at] if at < len(was) else (now[at][0], Batch("", []))
        account, batch = now[at] if at < len(now) else (old_account, Batch("", []))
        batch = replace(batch, rows=[]) if account.removed else batch
        pairs.append(Rereading(old_account, old_batch, account, batch))
    return pairs


async def _read_new(ctx: Context, shelf: Shelf) -> Plan:
    for path, file in shelf.files.items():
        if (reading := shelf.reading(path)).origin or shelf.is_read(file):
            continue
        shelf.readings[path] = reading
        if read := await _attempt(ctx, shelf, reading):
            accounts = await Accounts.load(ctx)
            own = await accounts_of(accounts, shelf, folder_of(path), read.statement)
            if not await _is_held(ctx, accounts, reading, read.statement, own):
                for account in own:
                    async for piece in accounts.save(account):
                        yield piece
                reading.origin = reading.mark(reading.stamp)
                async for piece in _add(ctx, shelf, accounts, reading, read.statement, own):
                    yield piece
                _note_import(reading, read, own)
        yield reading.store()


async def _is_held(
    ctx: Context, accounts: Accounts, reading: Reading, statement: Statement, own: list[Account]
) -> bool:
    """A file in the wrong account would have each of its purchases count twice."""
    if reading.repeats_allowed:
        return False
    for account, listed in zip(own, statement.accounts, strict=True):
        repeats = await accounts.repeats(account, listed.name, listed.rows)
        batch = Batch(statement.format, listed.rows)
        if repeats and repeats.likely and (await importing.compare(ctx, account, batch)).new:
            reading.question, reading.repeats = "repeats", asdict(repeats)
            reading.problems = [_REPEATS.format(**reading.repeats)]
            return True
    return False


async def _add(
    ctx: Context,
    shelf: Shelf,
    accounts: Accounts,
    reading: Reading,
    statement: Statement,
    own: list[Account],
) -> Plan:
    for account, batch in zip(own, _batches(statement, reading.origin), strict=True):
        replaces = account.id in reading.accounts
        async for piece in importing.add(ctx, account, batch, replaces, shelf.mail_is_read):
            yield piece
    # It has been replaced by a file of another account.
    for id in set(reading.accounts) - {account.id for account in own}:
        nothing = Batch(statement.format, [], origin=reading.origin)
        async for piece in importing.add(ctx, accounts.by_id[id], nothing, replaces=True):
            yield piece


def _note_import(reading: Reading, read: _Read, own: list[Account]) -> None:
    reading.folder, reading.used = folder_of(reading.id), read.used
    reading.accounts = [account.id for account in own]
    _note_rows(reading, read.statement)
    if own and all(account.removed for account in own):
        reading.problems = [_REMOVED]


async def accounts_of(
    accounts: Accounts, shelf: Shelf, folder: str | None, statement: Statement
) -> list[Account]:
    """The account for each of those in the file. New ones are not stored yet."""
    found = []
    for listed in statement.accounts:
        if folder:
            several = listed.name and len(statement.accounts) > 1
            name = f"{folder} {listed.name}" if several else folder
            account = await accounts.of_folder(folder, name, listed.name, listed.rows)
            account.currency = account.currency or shelf.answers_in(folder).answers.get("currency")
        else:
            account = await accounts.of_number(str(listed.name), listed.rows)
        found.append(account)
    return found
