"""What reading a bank's or a mailbox's connection has in common."""

from collections.abc import Callable

from wcdcos import Connection, Context

from ..ledger.plans import Outcome, Plan, Problem, carry_out

_FIX = "Fix it under Settings > Repairs."


async def read(ctx: Context, connection: Connection, plan: Callable[[], Plan]) -> Outcome:
    """Carry out a connection's plan, and tell the user what it needs."""
    outcome = await carry_out(ctx, connection.title, plan)
    if need := outcome.need:
        await connection.needs_user(ctx, need.message, need.fields)
        outcome.problems.append(Problem(connection.title, f"{need.message} {_FIX}"))
    elif not outcome.problems:
        await connection.works(ctx)
    return outcome
