"""An app's calls on its own secrets."""

from typing import Annotated

from ...user.wcdcos.errors import LimitExceeded, NotFound, PermissionDenied, Unavailable
from ..core.request import Name
from .state import Request

MOST_SECRETS = 200


def read(request: Request, name: Name) -> str:
    app = request.job.app
    request.detail["secret"] = name
    secrets = request.system.vault.secrets(app)
    if name in secrets:
        _note_read(request, name, secrets[name])
        return secrets[name]
    if name not in request.system.apps.get(app, request.job.version).manifest["secrets"]:
        raise PermissionDenied(
            f'The app "{app}" has no secret "{name}". '
            f"To allow it, add {name} under secrets in apps/{app}/app.yaml."
        )
    raise NotFound(
        f'The secret "{name}" is not set. Set it in the settings of wcdcOS, '
        f"or as wcdcos_{app}_{name} in secrets.yaml.",
        code="secret_missing",
    )


def store(
    request: Request, name: Name, value: Annotated[str, {"maxLength": 65_536}] | None
) -> None:
    app, vault = request.job.app, request.system.vault
    request.detail["secret"] = name
    if value is not None and len(vault.secrets(app).keys() | {name}) > MOST_SECRETS:
        raise LimitExceeded(f"An app may keep at most {MOST_SECRETS} secrets.")
    try:
        vault.store(app, name, value)
    except OSError as error:
        raise Unavailable(f"The secret was not stored: {error.strerror}.") from error
    _note_read(request, name, value)


def _note_read(request: Request, name: str, value: str | None) -> None:
    if value:
        request.job.secrets_read[value] = name
