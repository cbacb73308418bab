"""Bank transactions go in, and come out saying what you bought.

wcdcOS imports this module before the app's requirements are installed. So the modules that need
them are imported where they are used.
"""

from dataclasses import asdict

from wcdcos import Context, Job, function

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

PROGRESS_STEPS = 50


@function(concurrency=1)
async def sync(ctx: Context) -> Report:
    """Import new transactions, read new mail, and give each transaction its receipt."""
    await history.note_start(ctx)
    if await has_older_record(ctx):
        ctx.start_over(sync())
    imported = await _import_rows(ctx)
    await automatic.keep_syncing(ctx)

    emails = await ctx.submit(sync_emails())
    pending = await ctx.step(annotations.pending, ctx)
    jobs = await ctx.submit_all(map(annotate, pending), after=[emails])
    await wait_for(ctx, jobs)
    problems = [Problem(**it) for it in imported["problems"]] + await history.problems_of(emails)

    # A late receipt, or a new rival for one, changes what older transactions should say.
    outdated = await ctx.step(annotations.outdated, ctx)
    if await wait_for(ctx, await ctx.submit_all(map(annotate, outdated))):
        await annotations.mark_current(ctx)
    else:
        problems.append(history.NOT_ANNOTATED)
    if pending or outdated or await labelling.is_behind(ctx):
        await labelling.label(ctx)

    annotated = await ctx.step(annotations.count_matched, ctx, pending + outdated)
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


@function
async def annotate(ctx: Context, transaction_id: str) -> None:
    """Say what one transaction paid for."""
    await annotations.write(ctx, transaction_id)


async def wait_for(ctx: Context, jobs: list[Job[None]]) -> bool:
    """Show the progress of the jobs until they have ended, and tell whether all succeeded."""
    states: list[str] = []
    stride = max(10, len(jobs) // PROGRESS_STEPS)
    while len(states) < len(jobs):
        ctx.progress(len(states), len(jobs))
        states += await ctx.settle(jobs[len(states) : len(states) + stride])
        ctx.progress(len(states), len(jobs))
    return set(states) <= {"succeeded"}
