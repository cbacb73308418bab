"""The logins to outside services that an administrator has given an app."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .errors import NotFound, PermissionDenied

if TYPE_CHECKING:
    from .context import Context


@dataclass(frozen=True)
class Connection:
    """It holds no secret itself, so it may be an argument or a result."""

    id: str
    kind: str
    title: str
    values: dict[str, Any]
    """The fields that are not secret."""
    secret_names: dict[str, str]

    async def secret(self, ctx: Context, name: str) -> str:
        """A secret field, or a secret that the app has stored for this connection."""
        try:
            return await ctx.secret(self.secret_names.get(name) or self._stored_name(name))
        except PermissionDenied:
            message = f'The connection "{self.title}" has no secret "{name}".'
            raise NotFound(message, code="secret_missing") from None

    async def store_secret(self, ctx: Context, name: str, value: str | None) -> None:
        """Keep a secret, such as a token, for as long as this connection exists."""
        await ctx.store_secret(self._stored_name(name), value)

    async def needs_user(self, ctx: Context, message: str, fields: list[str] | None = None) -> None:
        """Raise a Repair that asks for these fields anew, by default all, and runs the set-up."""
        await self._report(ctx, message[:2000], fields)

    async def works(self, ctx: Context) -> None:
        """Withdraw its Repair, if it has one."""
        await self._report(ctx, None, None)

    async def _report(self, ctx: Context, message: str | None, fields: list[str] | None) -> None:
        # The user may have deleted it since it was listed.
        with suppress(NotFound):
            await ctx.syscall("connections.report", id=self.id, message=message, fields=fields)

    def _stored_name(self, name: str) -> str:
        return f"connection/{self.id}/{name}"


@dataclass(frozen=True)
class Connected:
    """A set-up function's answer when the connection works."""

    title: str
    values: dict[str, Any] = field(default_factory=dict)
    """To keep beside those that the user gave."""


@dataclass(frozen=True)
class NextStep:
    """A set-up function's answer when it needs the fields of one of its `steps`."""

    step: str
    link: str | None = None
    """An HTTPS address for the user to open first."""
    choices: dict[str, list[str]] = field(default_factory=dict)
    """What some of the step's fields may be."""
    values: dict[str, Any] = field(default_factory=dict)
    """To keep beside those that the user gave."""
