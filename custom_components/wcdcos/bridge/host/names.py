"""What a job may be called in front of people who cannot read it."""

from ...kernel import HOME, SYSTEM, Kernel


async def public_name(kernel: Kernel, job_id: str, function: str) -> str:
    """An automation's or a script's name. An app's labels may hold its data, so it has none."""
    if function.partition(".")[0] != HOME:
        return function
    return str((await kernel.call(SYSTEM, "jobs.get", job_id=job_id))["label"] or function)
