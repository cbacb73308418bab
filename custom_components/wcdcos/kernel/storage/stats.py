"""How well the caches and the bloom filters have done since the start."""

from collections import Counter

from ...user.wcdcos.values import Json
from . import hot
from .state import Request


def stats(request: Request) -> Json:
    system, documents = request.system, hot.of(request.system)
    return {
        "kernel_cache": _rate(system.hot_reads)
        | {"entries": len(documents.entries), "bytes": documents.size},
        "app_caches": {app: _rate(reads) for app, reads in system.cache_reads.items()},
        "bloom": {name: system.filter_answers[name] for name in ("definitely_not", "maybe")},
    }


def _rate(reads: Counter[str]) -> dict[str, Json]:
    rate = round(reads["hits"] / reads.total(), 3) if reads else None
    return {"hits": reads["hits"], "misses": reads["misses"], "hit_rate": rate}
