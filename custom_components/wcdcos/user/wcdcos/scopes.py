"""A scope: the documents, files and cache of one app, process or pipeline."""

from .cache import Cache
from .documents import Batch, Collection
from .files import Files
from .runtime import Process


class Scope:
    def __init__(self, process: Process, kind: str, id: str) -> None:
        self._process = process
        self.id = id
        self.name = f"{kind}:{id}"
        self.files = Files(process, self.name)
        self.cache = Cache(process, self.name)

    def collection(self, name: str) -> Collection:
        return Collection(self._process, self.name, name)

    def batch(self) -> Batch:
        return Batch(self._process, self.name)
