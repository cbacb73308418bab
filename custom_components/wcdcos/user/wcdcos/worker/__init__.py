"""The worker: runs an app's jobs and replays their records."""


def main(descriptor: int) -> None:
    """Serve the kernel on this socket until it closes."""
    # Imported here because the SDK's own modules import from this package.
    from .standalone import run

    run(descriptor)
