"""The one place where the kernel's errors become Home Assistant's."""

from collections.abc import Iterator
from contextlib import contextmanager

from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError

from ...user.wcdcos import abi
from ..setup.runtime import DOMAIN
from .words import Words

# A denial is no `Unauthorized`, since that would lose the message that names the missing grant.
_TRANSLATIONS: dict[type[abi.Error], tuple[type[HomeAssistantError], str]] = {
    abi.PermissionDenied: (ServiceValidationError, "permission_denied"),
    abi.NotFound: (ServiceValidationError, "not_found"),
    abi.Invalid: (ServiceValidationError, "invalid"),
    abi.Conflict: (ServiceValidationError, "conflict"),
    abi.Unavailable: (HomeAssistantError, "unavailable"),
    abi.Error: (HomeAssistantError, "failed"),
}


def _translate(error: abi.Error) -> HomeAssistantError:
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
    except abi.Error as error:
        raise _translate(error) from None


@contextmanager
def websocket_errors(connection: ActiveConnection, message_id: int) -> Iterator[None]:
    try:
        yield
    except abi.Error as error:
        connection.send_error(message_id, error.code, error.message)
