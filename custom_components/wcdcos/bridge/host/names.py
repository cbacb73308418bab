"""What a job may be called in front of people who cannot read it."""

from ...kernel import HOME, SYSTEM, Kernel


async def public_name(kernel: Kernel, job_id: str, function: str) -> str:
    """A title, or an automation's or a script's name. An app's labels may hold its data."""
    app, _, name = function.partition(".")
    if app != HOME:
        known = kernel.apps.get(app)
        return str(
            (known and known.description_of(name.partition(":")[0]).get("title")) or function
        )
    return str((await kernel.call(SYSTEM, "jobs.get", job_id=job_id))["label"] or function)
