"""Keeps workers from writing to the zygote's memory, as Linux copies each page that they do."""

import ctypes
import gc
from types import CodeType

_POOL_BYTES = 16_000
_plugs: list[bytes] = []


def seal() -> None:
    """All that exists now stays for good. Without the private call, workers take a half more."""
    gc.unfreeze()
    gc.collect()
    if make_immortal := getattr(ctypes.pythonapi, "_Py_SetImmortalUntracked", None):
        # Merely using an object writes to its reference count, unless it is immortal.
        make_immortal.argtypes, make_immortal.restype = [ctypes.c_void_p], None
        for address in _everything():
            make_immortal(address)
    _plug_gaps()
    # glibc would keep the megabytes that this took for a moment. musl gives them back by itself.
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def _everything() -> dict[int, object]:
    found: dict[int, object] = {}
    todo = gc.get_objects()
    seen = {id(found), id(todo)}
    while todo:
        if id(it := todo.pop()) in found or id(it) in seen:
            continue
        found[id(it)] = it
        todo += gc.get_referents(it)
        # The collector does not look at these.
        if type(it) is CodeType:
            todo += (it.co_consts, it.co_names, it.co_name, it.co_qualname, it.co_filename)
        elif type(it) is dict:
            todo += it
    return found


def _plug_gaps() -> None:
    """Use up the free blocks among old objects, so that new ones lie together on new pages."""
    for size in range(48, 513, 16):
        in_a_row = last = 0
        while in_a_row < _POOL_BYTES // size - 2 and len(_plugs) < 200_000:
            _plugs.append(bytes(size - b"".__sizeof__()))
            in_a_row = in_a_row + 1 if id(_plugs[-1]) - last == size else 0
            last = id(_plugs[-1])
