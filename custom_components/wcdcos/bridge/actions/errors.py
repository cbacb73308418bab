"""The one place where the kernel's errors become Home Assistant's."""

from collections.abc import Iterator
from contextlib import contextmanager

from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError

from ...user.wcdcos import errors
from ..setup.runtime import DOMAIN
from .words import Words

# A denial is no `Unauthorized`, since that would lose the message that names the missing grant.
_TRANSLATIONS: dict[type[errors.Error], tuple[type[HomeAssistantError], str]] = {
    errors.PermissionDenied: (ServiceValidationError, "permission_denied"),
    errors.NotFound: (ServiceValidationError, "not_found"),
    errors.Invalid: (ServiceValidationError, "invalid"),
    errors.Conflict: (ServiceValidationError, "conflict"),
    errors.Unavailable: (HomeAssistantError, "unavailable"),
    errors.Error: (HomeAssistantError, "failed"),
}


def _translate(error: errors.Error) -> HomeAssistantError:
    kind, key = next(it for ours, it in _TRANSLATIONS.items() if isinstance(error, ours))
    headed = Words(key, message=error.message)
    words = error.args[0] if isinstance(error.args[0], Words) else headed
    return kind(
        # Left to itself, Home Assistant would drop the last full stop.
        str(headed),
        translation_domain=DOMAIN,
        translation_key=words.key,
        translation_placeholders={"code": error.code} | words.placeholders,
    )


@contextmanager
def translated_errors() -> Iterator[None]:
    try:
        yield
    except errors.Error as error:
        raise _translate(error) from None


@contextmanager
def websocket_errors(connection: ActiveConnection, message_id: int) -> Iterator[None]:
    try:
        yield
    except errors.Error as error:
        connection.send_error(message_id, error.code, error.message)
