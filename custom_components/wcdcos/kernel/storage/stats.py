"""How well the caches and the bloom filters have done since the start."""

from collections import Counter

from ...user.wcdcos.values import Json
from ..core.request import Request
from . import hot


def stats(request: Request) -> Json:
    memory, documents = request.system.storage, hot.of(request.system)
    return {
        "kernel_cache": _rate(memory.hot_reads)
        | {"entries": len(documents.entries), "bytes": documents.size},
        "app_caches": {app: _rate(reads) for app, reads in memory.cache_reads.items()},
        "bloom": {name: memory.filter_answers[name] for name in ("definitely_not", "maybe")},
    }


def _rate(reads: Counter[str]) -> dict[str, Json]:
    rate = round(reads["hits"] / reads.total(), 3) if reads else None
    return {"hits": reads["hits"], "misses": reads["misses"], "hit_rate": rate}
