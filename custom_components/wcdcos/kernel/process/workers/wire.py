"""Reads a worker's frames. Nothing in them is trusted."""

import json
import math

from ....user.wcdcos.abi import ProtocolError
from ....user.wcdcos.values import Json, dumps

_NONE = type(None)
_SHAPES: dict[str, tuple[tuple[type, ...] | None, ...]] = {
    "ready": ((dict,),),
    "broken": ((dict,),),
    "retire": (),
    "call": ((int,), (int, _NONE), (str,), (dict,), (str,), (str, _NONE), (bool,)),
    "abandon": ((int,), (int,), (str,), (str,), (str,)),
    "parked": ((int,), (int,)),
    "fetch": ((int,), (list,)),
    "tried": ((int,), (str, _NONE)),
    "done": ((int,), None),
    "failed": ((int,), (dict,)),
    "again": ((int,), (dict,), (dict,), (dict,)),
}


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is no JSON number")
    return number


_decode = json.JSONDecoder(parse_float=_finite, parse_constant=_finite).decode


def decode(body: bytes) -> Json:
    """A frame's JSON, if it can be stored."""
    try:
        messages = _decode(body.decode())
        if b"\\ud" in body or b"\\uD" in body:
            # Half a surrogate pair parses, but cannot be stored.
            dumps(messages).encode()
    except (ValueError, RecursionError) as error:
        raise ProtocolError(f"a frame is not JSON ({type(error).__name__})") from None
    return messages


def parse(body: bytes) -> list[list[Json]]:
    """The messages of a frame, each of a known kind and shape."""
    messages = decode(body)
    if type(messages) is not list or not all(map(_well_formed, messages)):
        raise ProtocolError("a message is malformed")
    return messages


def _well_formed(message: Json) -> bool:
    if type(message) is not list or not message or type(message[0]) is not str:
        return False
    shape = _SHAPES.get(message[0])
    if shape is None or len(message) != len(shape) + 1:
        return False
    for index, types in enumerate(shape, 1):
        value = message[index]
        kind = type(value)
        if types is None:
            continue
        if kind not in types or (kind is int and not 0 <= value < 2**62):
            return False
        if kind is str and len(value) > 255:
            return False
    return True
