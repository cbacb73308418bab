"""Bank transactions go in, and come out saying what you bought.

wcdcOS imports this module before the app's requirements are installed. So the modules that need
them are imported where they are used.
"""

from dataclasses import asdict, dataclass
from itertools import batched
from typing import Any

from wcdcos import Context, Error, Job, function

from . import automatic, connecting, exports  # noqa: F401  They define the app's other functions.
from .ledger import annotations, history, labelling
from .ledger.history import Report
from .ledger.plans import Problem
from .ledger.store import Data
from .ledger.turns import in_turn
from .model import consult_model
from .sources.banks import fetch_banks
from .sources.mail_files import read_mail_files
from .sources.mailboxes import read_mailboxes
from .sources.statement_files import import_statements
from .upgrading import has_older_record

AT_ONCE = 1000


@function(concurrency=1)
async def sync(ctx: Context) -> Report:
    """Import new transactions, read new mail, and give each transaction its receipt."""
    await history.note_start(ctx)
    if await has_older_record(ctx):
        ctx.start_over(sync())
    imported = await _import_rows(ctx)
    await automatic.keep_syncing(ctx)

    emails = await ctx.submit(sync_emails())
    new, arrivals = await annotations.waiting(ctx)
    await annotate_all(ctx, new, after=emails)
    await annotations.forget_arrivals(ctx, arrivals)
    problems = [Problem(**it) for it in imported["problems"]] + await history.problems_of(emails)

    # A late receipt, or a new rival for one, changes what older transactions should say.
    outdated = await ctx.step(annotations.outdated, ctx)
    if await annotate_all(ctx, outdated):
        await annotations.mark_current(ctx)
    else:
        problems.append(history.NOT_ANNOTATED)
    if new or outdated or await labelling.is_behind(ctx):
        await labelling.label(ctx)

    annotated = await ctx.step(annotations.count_matched, ctx, new + outdated)
    return await history.keep(ctx, Report(imported["new"], annotated, problems))


@in_turn
async def _import_rows(ctx: Context) -> Data:
    imported = await import_statements(ctx) + await fetch_banks(ctx)
    return {
        "new": imported.new,
        "problems": list(map(asdict, history.shortened(imported.problems))),
    }


@function(concurrency=1)
async def sync_emails(ctx: Context) -> list[Problem]:
    """Keep the receipts that are in new mail."""
    problems = await read_mail_files(ctx) + await read_mailboxes(ctx)
    return history.shortened(problems + await consult_model(ctx))


@dataclass
class Target:
    transaction_id: str


@function(batch=AT_ONCE)
async def annotate(ctx: Context, targets: list[Target]) -> list[Exception | None]:
    """Say what a transaction paid for."""
    ids = [it.transaction_id for it in targets]
    is_done = await annotations.stay_unmatched(ctx, ids)
    faults = {} if is_done else await annotations.write_each(ctx, ids)
    return [Error(faults[id]) if id in faults else None for id in ids]


async def annotate_all(ctx: Context, ids: list[str], after: Job[Any] | None = None) -> bool:
    """Tell whether all succeeded. Jobs that start as they are stored are written less often."""
    states: list[str] = []
    for some in batched(ids, AT_ONCE, strict=False):
        ctx.progress(len(states), len(ids))
        jobs = await ctx.submit_all(map(annotate, some), after=after and [after])
        states += await ctx.settle(jobs)
        if "succeeded" in states:
            # So `after` has succeeded too, and the others need no link to it.
            after = None
        ctx.progress(len(states), len(ids))
    return set(states) <= {"succeeded"}
