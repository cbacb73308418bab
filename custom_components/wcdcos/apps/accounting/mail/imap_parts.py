"""Fetching a large mail without the attachments that cannot be receipts."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from email.parser import BytesHeaderParser
from typing import Any

LARGE_BYTES = 64 * 2**10
"""Below this, the extra requests cost more than they save."""
MAX_PICTURE_BYTES = 14 * 2**20

_MAX_TEXT_FILE_BYTES = 2 * 2**20
_MAX_PARTS = 100
_DOCUMENT = re.compile(r"\.(?:pdf|xml|eml)\b|^\w+/(?:\S*pdf|(?:\S+\+)?xml|rfc822|global) ")
_PICTURE = re.compile(r"^image/|\.(?:jpe?g|png|webp|heic)'")
_OTHER_NAME = re.compile(r"name\*?', b['\"][^=]*?\.[a-z]\w{1,3}['\"]")
_UNTYPED = re.compile(r"\w+/(?:octet-stream|binary|unknown|(?:x-|force-)?download) ")


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The parts of a mail by their section numbers."""

    sections: list[str]
    wanted: dict[str, int]
    """With their sizes."""

    @property
    def size(self) -> int:
        return sum(self.wanted.values())

    def items(self) -> list[str]:
        names = ["HEADER", *(f"{section}.MIME" for section in self.sections), *self.wanted]
        return [f"BODY.PEEK[{name}]" for name in names]

    def assemble(self, answer: Mapping[bytes, Any]) -> bytes | None:
        """A mail with all parts side by side, the unwanted ones empty. None if any is missing."""
        got = {item[10:-1]: answer.get(item.replace(".PEEK", "").encode()) for item in self.items()}
        texts = {name: bytes(text) for name, text in got.items() if text is not None}
        if len(texts) < len(got):
            return None
        boundary = BytesHeaderParser().parsebytes(texts["HEADER"]).get_boundary("")
        line = b"--" + boundary.encode(errors="surrogateescape")
        parts = (
            b"%s\r\n%s%s\r\n" % (line, texts[f"{it}.MIME"] or b"\r\n", texts.get(it, b""))
            for it in self.sections
        )
        return b"".join([texts["HEADER"], *parts, line + b"--\r\n" if self.sections else b""])


def excerpt_of(structure: Any, pictures: bool) -> Excerpt | None:
    """What to fetch by a BODYSTRUCTURE. None for the whole mail, also if that is not understood."""
    try:
        if not structure.is_multipart:
            return None if _is_wanted(structure, pictures) else Excerpt([], {})
        parts = dict(_leaves(structure, ""))
        wanted = {name: int(part[6]) for name, part in parts.items() if _is_wanted(part, pictures)}
    except AttributeError, IndexError, TypeError, ValueError:
        return None
    return Excerpt(list(parts), wanted) if len(wanted) < len(parts) <= _MAX_PARTS else None


def _leaves(structure: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for number, part in enumerate(structure[0], 1):
        if part.is_multipart:
            yield from _leaves(part, f"{prefix}{number}.")
        else:
            yield f"{prefix}{number}", part


def _is_wanted(part: Any, pictures: bool) -> bool:
    # The parameters and the disposition both may hold its name.
    told = f"{part[0].decode()}/{part[1].decode()} {part[2]} {part[7:]}".lower()
    size, attached = int(part[6]), "b'attachment'" in told
    if _DOCUMENT.search(told):
        return True
    if told.startswith(("text/plain ", "text/html ")):
        return not attached or size <= _MAX_TEXT_FILE_BYTES
    if _PICTURE.search(told):
        # One with a content id is part of the mail's design.
        return pictures and size <= MAX_PICTURE_BYTES and (attached or not part[3])
    return bool(_UNTYPED.match(told)) and not _OTHER_NAME.search(told)
