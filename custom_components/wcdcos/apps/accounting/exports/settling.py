"""Saying once how an account's statements are to be read."""

from typing import Any

from wcdcos import Call, Context, Invalid, NotFound, function

from ..dates import DateOrder
from ..ledger.accounts import Accounts
from ..ledger.store import ANSWERS, Data
from ..money import DecimalMark, currency_code
from ..sources.folders import files_in
from ..sources.statement_files import FOLDER, folder_of
from ..statements.model import Answers, SignConvention


@function(concurrency=1)
async def settle_account(
    ctx: Context,
    account: str,
    date_order: DateOrder | None = None,
    sign: SignConvention | None = None,
    decimal_mark: DecimalMark | None = None,
    currency: str | None = None,
    columns: dict[str, Any] | None = None,
    encodings: list[str] | None = None,
    reset: bool = False,
) -> Data:
    """Say how an account's statement files are to be read, and sync.

    Args:
        account: The name of the account's folder.
        date_order: Whether 01/02/2026 is day first (dmy) or month first (mdy).
        sign: Whether the file shows purchases as positive, as cards often do.
        decimal_mark: Whether 1.234 has decimals (.) or is over a thousand (,).
        currency: For files that name none, a code such as USD.
        columns: A heading or a number for each column, such as {date: Dag, amount: 3}.
        encodings: For text that is not UTF-8, UTF-16 or Windows-1252, such as cp1250.
        reset: First forget the earlier answers.
    """
    folder = await ctx.step(_folder, ctx, account.strip())
    given = {
        "date_order": date_order,
        "sign": sign,
        "decimal_mark": decimal_mark,
        "currency": currency and (currency_code(currency) or currency),
        "columns": columns,
        "encodings": encodings,
    }
    earlier = None if reset else await ctx.app.collection(ANSWERS).get(folder)
    answers = (earlier["answers"] if earlier else {}) | {k: v for k, v in given.items() if v}
    try:
        Answers(**answers)
    except ValueError as error:
        raise Invalid(error) from None
    await ctx.app.collection(ANSWERS).put(folder, {"answers": answers})
    report: Data = await (await ctx.submit(Call("sync")))
    return report


async def _folder(ctx: Context, account: str) -> str:
    folders = {folder for file in await files_in(ctx, FOLDER) if (folder := folder_of(file.path))}
    known = (await Accounts.load(ctx)).by_id.values()
    named = {it.name: it.folder for it in known if it.folder} | {it: it for it in folders}
    found = named.get(account) or {k.lower(): v for k, v in named.items()}.get(account.lower())
    if not found:
        there = f" There are: {', '.join(sorted(folders))}." if folders else ""
        raise NotFound(f"There are no files in {FOLDER}/{account[:200]}/.{there}")
    return found
