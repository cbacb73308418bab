"""Encrypts the parts of a record that hold a secret, with a key that is outside the database."""

import json
from functools import cached_property
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken

from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.values import dumps
from ..core.disk import write_atomically

MARK = dumps("\x00sealed")


class Seal:
    def __init__(self, key_file: Path) -> None:
        self._file = key_file

    @cached_property
    def _cipher(self) -> Fernet:
        try:
            return Fernet(self._file.read_bytes())
        except FileNotFoundError, ValueError:
            write_atomically(self._file, key := Fernet.generate_key())
            return Fernet(key)

    def close(self, text: str, secrets: dict[str, str]) -> str:
        """JSON that stands in for `text`, and keeps the job's `secrets` in it."""
        token = self._cipher.encrypt(f"{dumps(secrets)}\n{text}".encode())
        return f'{{{MARK}:"{token.decode()}"}}'

    def open(self, sealed: str) -> tuple[str, dict[str, str]]:
        [token] = json.loads(sealed).values()
        try:
            secrets, _, text = self._cipher.decrypt(token).decode().partition("\n")
        except InvalidToken:
            cause = f"The job's record cannot be read, as {self._file.name} is lost or damaged."
            raise Invalid(cause, code="record_lost") from None
        return text, json.loads(secrets)
