"""What is known of the syncs: which one began last, and how the last one ended."""

from contextlib import suppress
from dataclasses import asdict, dataclass

from wcdcos import Conflict, Context, Job, JobFailed

from .plans import Problem
from .store import STATE

STARTED = "started"
LAST_SYNC = "last_sync"
# With the length of a message, this keeps a report within the limit for a job's result.
MOST_PROBLEMS = 500

NOT_ANNOTATED = Problem(
    "transactions", "Some transactions could not be annotated. The next sync takes them up."
)


@dataclass
class Report:
    new_transactions: int
    annotated: int
    """How many transactions got their receipt."""
    problems: list[Problem]


async def note_start(ctx: Context) -> None:
    await ctx.app.collection(STATE).put(STARTED, {"job_id": ctx.job_id})


async def problems_of(emails: Job[list[Problem]]) -> list[Problem]:
    try:
        return await emails
    except JobFailed as error:
        return [Problem("mail", f"Not all mail was read: {error.message}")]


def shortened(problems: list[Problem]) -> list[Problem]:
    kept = [Problem(it.source[:300], it.message[:1000]) for it in problems[:MOST_PROBLEMS]]
    if rest := problems[MOST_PROBLEMS:]:
        kept.append(Problem(rest[0].source[:300], f"There are {len(rest):,} more problems."))
    return kept


async def forget_problems(ctx: Context, source: str) -> None:
    """Take a file that the user has dealt with off the last sync's report."""
    state = ctx.app.collection(STATE)
    if report := await state.get(LAST_SYNC):
        left = [it for it in report["problems"] if it["source"] != source]
        with suppress(Conflict):
            await state.update(LAST_SYNC, {"problems": left}, if_version=report.version)


async def keep(ctx: Context, report: Report) -> Report:
    report.problems = shortened(report.problems)
    finished_at = (await ctx.now()).isoformat(timespec="seconds")
    await ctx.app.collection(STATE).put(LAST_SYNC, asdict(report) | {"finished_at": finished_at})
    return report
