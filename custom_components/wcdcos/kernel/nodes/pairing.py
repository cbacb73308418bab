"""The pairing code: where a cluster is, and the keys to it, as one word."""

import base64
import json
import re
import zlib
from dataclasses import astuple, dataclass, field

from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.values import MIB, dumps

_PREFIX = "wcdcos1."
_CODE = re.compile(rf"{re.escape(_PREFIX)}([\w-]+)", re.ASCII)


@dataclass(frozen=True)
class Pairing:
    address: str
    dask: str
    """The cluster's version of `distributed`, which a client must have too."""
    authority: str = field(repr=False)
    certificate: str = field(repr=False)
    key: str = field(repr=False)

    @property
    def code(self) -> str:
        packed = zlib.compress(dumps(astuple(self)).encode(), 9)
        return _PREFIX + base64.urlsafe_b64encode(packed).decode().rstrip("=")

    @classmethod
    def read(cls, code: str) -> Pairing:
        """A terminal breaks a long line, and people copy the words around it."""
        if not (found := _CODE.search("".join(code.split()))):
            raise Invalid(f'This is no pairing code. One begins with "{_PREFIX}".')
        try:
            stream = zlib.decompressobj()
            fields = json.loads(stream.decompress(_bytes_of(found[1]), MIB))
            if not stream.eof or not all(isinstance(it, str) for it in fields):
                raise ValueError
            pairing = cls(*fields)
        except ValueError, TypeError, zlib.error:
            raise Invalid("The pairing code is cut short or changed. Copy all of it.") from None
        if not re.fullmatch(r"tls://[\w.:\[\]-]+:\d{1,5}", pairing.address):
            raise Invalid("A cluster's address must look like tls://desktop:8786.")
        if not re.fullmatch(r"\d[\w.]{1,30}", pairing.dask):
            raise Invalid("The pairing code names no released version of Dask.")
        return pairing


def _bytes_of(text: str) -> bytes:
    # Words that follow the code may have left one letter too many.
    return base64.urlsafe_b64decode(text + "A" * (-len(text) % 4))
