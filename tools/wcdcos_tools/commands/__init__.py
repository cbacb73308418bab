"""One module for each subcommand: a docstring, `add_arguments(parser)` and `run(options)`."""


class CommandError(Exception):
    """The command failed, and the message tells the user why."""
