"""The statement files that there are, and how each one is to be read."""

import asyncio
import hashlib
from dataclasses import asdict, dataclass, field
from decimal import Decimal
from typing import Self

from wcdcos import Context, Error, FileInfo, NotFound

from ..ledger.plans import Piece, unexpected
from ..ledger.store import ANSWERS, STATEMENT_FILES, Data, each
from ..rows import Row
from ..statements.model import (
    CHOICES,
    MAX_FILE_BYTES,
    Ambiguous,
    Answers,
    Statement,
    StatementError,
)
from .folders import files_in, stamp

FOLDER = "statements"
SAMPLE_ROWS = 4
# These are no answer to a question, and hold for all of a folder's files.
SETTINGS = ("encodings", "columns")


@dataclass
class Reading:
    """What is known of a file, by its path."""

    id: str
    folder: str | None
    """Where it was when its rows were imported."""
    stamp: str | None = None
    answers: Data = field(default_factory=dict)
    """Those that held at the last attempt. With others, it is read again."""
    needed: dict[str, str] = field(default_factory=dict)
    """The questions that it left open, each with the layout whose answer it takes."""
    own: Data = field(default_factory=dict)
    """The answers that the user gave for this file alone."""
    layout: str = ""
    doubtful: bool = False
    """It has amounts of both signs, and only hints at which are purchases."""
    origin: str | None = None
    """What its rows in the ledger are marked with."""
    used: Data = field(default_factory=dict)
    """The answers that those rows were read with."""
    accounts: list[str] = field(default_factory=list)
    rows: int = 0
    first: str | None = None
    last: str | None = None
    problems: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    question: str | None = None
    choices: list[str] = field(default_factory=list)
    samples: dict[str, list[Data]] = field(default_factory=dict)
    """Some rows as each choice would read them."""
    repeats: Data | None = None
    repeats_allowed: bool = False
    gone: bool = False
    """The file has been deleted. Its rows stay until the user removes them."""

    def mark(self, *facts: object) -> str:
        """An origin for its next import: the same after a crash, and unlike the last one."""
        return hashlib.sha256(repr((self.id, self.origin, facts)).encode()).hexdigest()[:8]

    def store(self, piece: Piece | None = None) -> Piece:
        piece = piece or Piece()
        piece.put(STATEMENT_FILES, asdict(self))
        return piece


@dataclass
class FolderAnswers:
    id: str
    answers: Data = field(default_factory=dict)
    """For any file that needs one, unless its layout has its own."""
    layouts: dict[str, Data] = field(default_factory=dict)

    def to(self, question: str, layout: str) -> object:
        return self.layouts.get(layout, {}).get(question) or self.answers.get(question)

    def learn(self, layout: str, question: str, answer: object) -> None:
        self.layouts.setdefault(layout, {})[question] = answer

    def store(self, piece: Piece | None = None) -> Piece:
        piece = piece or Piece()
        piece.put(ANSWERS, asdict(self))
        return piece


@dataclass
class Shelf:
    files: dict[str, FileInfo]
    readings: dict[str, Reading]
    answers: dict[str, FolderAnswers]
    country: str | None
    """The home's, which says what encodings to expect."""
    mail_is_read: bool = False
    """No mailbox or unread file could bring a receipt for the rows that are about to be added."""

    @classmethod
    async def load(cls, ctx: Context, country: str | None = None) -> Self:
        # Those in a folder come first, as they say which account has which number.
        files = sorted(await files_in(ctx, FOLDER), key=lambda it: folder_of(it.path) is None)
        # What an earlier release could not import is tried anew.
        readings = [
            Reading(**(it if "origin" in it or it["accounts"] else it | {"stamp": None}))
            async for it in each(ctx, STATEMENT_FILES)
        ]
        answers = {it["id"]: FolderAnswers(**it) async for it in each(ctx, ANSWERS)}
        return cls({it.path: it for it in files}, {it.id: it for it in readings}, answers, country)

    def reading(self, path: str) -> Reading:
        return self.readings.get(path) or Reading(path, folder_of(path))

    def known(self, path: str) -> Reading:
        """The reading of a file that the user names."""
        if path not in self.files and path not in self.readings:
            raise NotFound(
                f'There is no statement "{path[:200]}". Give its path, as in {FOLDER}/giro/may.csv.'
            )
        return self.reading(path)

    def answers_in(self, folder: str | None) -> FolderAnswers:
        return self.answers.setdefault(folder or "", FolderAnswers(folder or ""))

    def answers_for(self, reading: Reading) -> Data:
        given = self.answers_in(folder_of(reading.id))
        found = {name: given.answers.get(name) for name in SETTINGS}
        found |= {question: given.to(question, it) for question, it in reading.needed.items()}
        return {name: it for name, it in found.items() if it} | reading.own

    def is_read(self, file: FileInfo) -> bool:
        last = self.reading(file.path)
        return (last.stamp, last.answers) == (stamp(file), self.answers_for(last))

    async def read(self, content: Content, reading: Reading) -> tuple[Statement, Data]:
        """Read a file with the answers that it needs and no others, and note which those are."""
        given = self.answers_in(folder_of(reading.id))
        took_sign, reading.needed = "sign" in reading.needed, {}
        used = self.answers_for(reading) | (
            {"overrule_sign": True} if "sign" in reading.own else {}
        )
        while True:
            try:
                statement = await content.read(used)
                break
            except Ambiguous as error:
                reading.needed[error.question] = error.layout
                if error.question in used or not given.to(error.question, error.layout):
                    raise
                used[error.question] = given.to(error.question, error.layout)
        reading.layout = statement.layout
        sign = given.layouts.get(statement.layout, {}).get("sign")
        open_to_it = not statement.sign_shown and "sign" not in used
        if open_to_it and sign and (took_sign or self._is_later(reading)):
            reading.needed["sign"], used["sign"] = statement.layout, sign
            statement = await content.read(used)
        signs = {Decimal(row.amount) > 0 for row in rows_of(statement)}
        reading.doubtful = not statement.sign_shown and len(signs) > 1
        return statement, used

    def _is_later(self, reading: Reading) -> bool:
        """Whether it follows the files that were asked about, and none like it stands unasked."""
        return not reading.origin and not any(
            it.origin
            and (it.folder, it.layout) == (folder_of(reading.id), reading.layout)
            and "sign" not in it.needed
            for it in self.readings.values()
        )


@dataclass(frozen=True)
class Content:
    path: str
    data: bytes
    country: str | None

    @classmethod
    async def of(cls, ctx: Context, path: str, country: str | None) -> Self:
        data = bytearray()
        async for chunk in ctx.app.files.stream(path):
            data += chunk
            if len(data) > MAX_FILE_BYTES:
                break
        return cls(path, bytes(data), country)

    async def read(self, answers: Data) -> Statement:
        from ..statements.reader import read_statement

        # The reader limits its time with a signal, which only reaches the main thread.
        await asyncio.sleep(0)
        try:
            return read_statement(self.data, self.path, Answers(**answers), self.country)
        except StatementError, Error:
            raise
        except Exception as error:
            raise StatementError(unexpected(error)) from error

    async def read_as_before(self, answers: Data) -> Statement | None:
        """The rows that these answers gave, even if the file would be asked about by now."""
        for sign in ({}, {"sign": "purchases_negative"}):
            try:
                return await self.read(sign | answers)
            except StatementError:
                continue
        return None

    async def samples(self, question: str, answers: Data) -> dict[str, list[Data]]:
        """Some rows as each answer to the question reads them, for those that can be right."""
        found: dict[str, list[Row]] = {}
        for choice in CHOICES.get(question, ()):
            trial = (
                answers
                | {question: choice}
                | ({"overrule_sign": True} if question == "sign" else {})
            )
            while choice not in found:
                try:
                    found[choice] = rows_of(await self.read(trial))
                except Ambiguous as error:
                    if error.question in trial or error.question not in CHOICES:
                        break
                    trial[error.question] = error.choices[0]
                except StatementError:
                    break
        # An answer that the file rules out gives the same rows as the one that it falls back on.
        ways = {tuple(rows): choice for choice, rows in reversed(found.items())}
        differing = [it for it in zip(*ways, strict=False) if len(set(it)) > 1][:SAMPLE_ROWS]
        shown = {
            choice: [sample(it[at]) for it in differing] for at, choice in enumerate(ways.values())
        }
        return {choice: shown[choice] for choice in found if choice in shown and differing}


def folder_of(path: str) -> str | None:
    _, folder, *rest = path.split("/")
    return folder if rest else None


def rows_of(statement: Statement) -> list[Row]:
    return [row for account in statement.accounts for row in account.rows if row.date]


def sample(row: Row) -> Data:
    text = (row.counterparty or row.description)[:100]
    return {"date": row.date, "description": text, "amount": row.amount, "currency": row.currency}
