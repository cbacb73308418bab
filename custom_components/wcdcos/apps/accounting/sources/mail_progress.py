"""How far a mailbox has been read, and what reading it has cost."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from wcdcos import Context

from ..ledger.plans import Piece
from ..ledger.store import POSITIONS
from ..receipts.model import READER

if TYPE_CHECKING:
    from ..mail.imap import Batch

# The marks are kept in pages, so that a sync rewrites only the last one.
_PAGE_MARKS = 2000
_HOUR = 3600


@dataclass
class Progress:
    id: str
    hour: int
    pictures: bool
    position: dict[str, Any] = field(default_factory=dict)
    downloads: dict[str, int] = field(default_factory=dict)
    """Bytes by hour, for the last day."""
    known: dict[str, set[str]] = field(default_factory=dict)
    pages: int = 0
    last_page: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    async def load(cls, ctx: Context, id: str, now: float, pictures: bool) -> Progress:
        """It starts over for a new version of the reader, or once there is a model for pictures."""
        positions = ctx.app.collection(POSITIONS)
        progress = cls(id, int(now // _HOUR), pictures)
        if not (stored := await positions.get(id)):
            return progress
        hours = stored.get("downloads", {}).items()
        progress.downloads = {hour: size for hour, size in hours if int(hour) >= progress.hour - 24}
        if stored.get("reader") != READER or (pictures and not stored["pictures"]):
            return progress
        progress.position, progress.pages = stored["position"], stored["pages"]
        progress.pictures = stored["pictures"]
        for number in range(1, progress.pages + 1):
            if page := await positions.get(f"{id} {number}"):
                progress.last_page = {name: it.split() for name, it in page["marks"]}
                progress._learn(progress.last_page)
        return progress

    @property
    def downloaded(self) -> int:
        return sum(self.downloads.values())

    def advance(self, batch: Batch, piece: Piece) -> None:
        self.position = batch.position
        if batch.downloaded:
            hour = str(self.hour)
            self.downloads[hour] = self.downloads.get(hour, 0) + batch.downloaded
        if any(batch.marks.values()):
            self._learn(batch.marks)
            if not self.pages or sum(map(len, self.last_page.values())) >= _PAGE_MARKS:
                self.pages, self.last_page = self.pages + 1, {}
            for name, marks in batch.marks.items():
                self.last_page.setdefault(name, []).extend(marks)
            joined = [[name, " ".join(marks)] for name, marks in self.last_page.items()]
            piece.put(POSITIONS, {"id": f"{self.id} {self.pages}", "marks": joined})
        kept = ("id", "position", "downloads", "pages", "pictures")
        piece.put(POSITIONS, {name: getattr(self, name) for name in kept} | {"reader": READER})

    def _learn(self, marks: dict[str, list[str]]) -> None:
        for name, found in marks.items():
            self.known.setdefault(name, set()).update(found)
