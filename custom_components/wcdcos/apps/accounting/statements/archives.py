"""A zip of statements, read as one."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import Any

from ..entries import Batch, Entry
from ..identity import MAX_HOLD_DAYS, reconcile
from ..rows import Row, tidy
from .model import (
    MAX_FILE_BYTES,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    Ambiguous,
    Answers,
    Statement,
    StatementError,
    too_many_rows,
)

MAX_FILES = 1000
# The other methods unpack without a bound on memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)

type _Read = Callable[[bytes, str, Answers], Statement]


def is_archive(data: bytes) -> bool:
    """Whether it is a zip, and no workbook."""
    if not data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return False
    with _opened(data) as archive:
        return not any(name.startswith("xl/") for name in archive.namelist())


def read_archive(data: bytes, answers: Answers, read: _Read) -> Statement:
    """A file in it that cannot be read is reported. One that needs an answer holds up all."""
    parts: dict[str, Statement] = {}
    failures: dict[str, StatementError] = {}
    files = _unpacked(data)

    def attempt(name: str, answers: Answers) -> None:
        try:
            if is_archive(files[name]):
                raise StatementError("It is a zip inside a zip. Unpack it.")
            parts[name] = read(files[name], name, answers)
            failures.pop(name, None)
        except StatementError as error:
            failures[name] = error
        if sum(len(it.rows) for part in parts.values() for it in part.accounts) > MAX_ROWS:
            raise too_many_rows()

    for name in files:
        attempt(name, answers)
    # A day's file is too short to show what the other days' files do.
    shown = _agreed(list(parts.values()))
    for name in files:
        found = parts.get(name) or failures[name]
        if isinstance(found, Ambiguous) or (isinstance(found, Statement) and found.unshown):
            if known := shown[found.layout]:
                attempt(name, replace(answers, **known))
            if name in parts:
                parts[name].unshown -= known.keys()
    for name, error in failures.items():
        if isinstance(error, Ambiguous):
            error.args, error.cause = (f'In "{name}": {error}',), f'In "{name}": {error.cause}'
            raise error
    problems = [f'"{name}" was not read. {error}' for name, error in failures.items()]
    if not parts:
        raise StatementError(" ".join(["The zip holds no statement.", *problems[:3]]))
    return _joined(parts, problems)


def _opened(data: bytes) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except Exception:  # zipfile passes on whatever its parts raise.
        raise StatementError("The zip or workbook is damaged. Download it again.") from None


def _unpacked(data: bytes) -> dict[str, bytes]:
    with _opened(data) as archive:
        members = [it for it in archive.infolist() if not (it.is_dir() or _is_litter(it.filename))]
        if len(members) > MAX_FILES:
            raise StatementError(f"The zip holds more than the limit of {MAX_FILES:,} files.")
        if sum(it.file_size for it in members) > MAX_UNPACKED_BYTES:
            raise StatementError(
                f"The zip unpacks past the limit of {MAX_UNPACKED_BYTES >> 20} MiB."
            )
        if any(it.flag_bits & 1 for it in members):
            raise StatementError("The zip has a password. Unpack it, and add the files in it.")
        if any(it.compress_type not in _METHODS for it in members):
            raise StatementError(
                "The zip is packed in an unusual way. Unpack it, and add its files."
            )
        files: dict[str, bytes] = {}
        try:
            for member in sorted(members, key=lambda it: it.filename):
                name = tidy(member.filename)[-200:]
                with archive.open(member) as file:
                    content = file.read(min(member.file_size, MAX_FILE_BYTES) + 1)
                files[f"{len(files)} {name}" if name in files else name] = content
        except Exception:
            raise StatementError("The zip is damaged. Download it again.") from None
    return files


def _is_litter(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return "__MACOSX/" in path or name.startswith(".") or name in ("thumbs.db", "desktop.ini")


def _agreed(parts: list[Statement]) -> dict[str, dict[str, Any]]:
    """For each layout, the answers that its files gave without contradicting each other."""
    said: dict[tuple[str, str], set[str]] = defaultdict(set)
    for part in parts:
        for question, answer in part.shown.items():
            said[part.layout, question].add(answer)
    agreed: dict[str, dict[str, Any]] = defaultdict(dict)
    for (layout, name), given in said.items():
        if len(given) == 1:
            agreed[layout][name] = given.pop()
    return agreed


def _joined(parts: dict[str, Statement], problems: list[str]) -> Statement:
    """Rows that several files list count once, as they would if the files came one by one."""
    first = min(parts.values(), key=lambda part: not part.unshown)
    whole = Statement(first.format, problems=problems, layout=first.layout)
    named = {it.name for part in parts.values() for it in part.accounts} - {None}
    only = named.pop() if len(named) == 1 else None
    batches: dict[str | None, list[Batch]] = defaultdict(list)
    for name, part in parts.items():
        whole.problems += [f'In "{name}": {note}' for note in part.problems]
        whole.skipped += [f'In "{name}": {note}' for note in part.skipped]
        whole.unshown |= part.unshown
        for account in part.accounts:
            batches[account.name or only].append(Batch(part.format, account.rows))
    for number, listed in batches.items():
        whole.account(number).rows = list(listed[0].rows) if len(listed) == 1 else _once(listed)
    return whole


def _once(batches: list[Batch]) -> list[Row]:
    entries: dict[str, Entry] = {}
    for batch in batches:
        days = [date.fromisoformat(row.date).toordinal() for row in batch.rows if row.date] or [0]
        near = range(min(days) - MAX_HOLD_DAYS, max(days) + MAX_HOLD_DAYS + 1)
        changes = reconcile(
            "", [it for it in entries.values() if it.sightings[0].day in near], batch
        )
        entries |= {entry.id: entry for entry in changes.new + changes.changed}
    rows = [entry.row for entry in entries.values() if not entry.lapsed]
    return sorted(rows, key=lambda row: row.date or "")
