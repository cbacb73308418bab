"""Template functions of numbers, text and lists."""

import base64
import hashlib
import json
import math
import operator
import re
import statistics
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from urllib.parse import urlencode

import jinja2
from jinja2.filters import do_int, do_max, do_min

from .facts import dice

type Table = dict[str, Any]

NO_DEFAULT: Any = object()
FALSE_WORDS = ("0", "false", "no", "off", "disable")
_TRUE_WORDS = ("1", "true", "yes", "on", "enable")


def named(*functions: Callable[..., Any]) -> Table:
    return {function.__name__: function for function in functions}


def attempt(name: str, value: Any, default: Any, convert: Callable[[Any], Any]) -> Any:
    """As in Home Assistant, a value that does not convert is an error unless there is a default."""
    try:
        return convert(value)
    except ValueError, TypeError, ArithmeticError, OSError:
        if default is NO_DEFAULT:
            raise ValueError(f"{name} cannot take {value!r}, and has no default") from None
        return default


def with_default(**converters: Callable[[Any], Any]) -> Table:
    def wrap(name: str) -> Callable[..., Any]:
        return lambda value, default=NO_DEFAULT: attempt(name, value, default, converters[name])

    return {name: wrap(name) for name in converters}


def _bool(value: Any) -> bool:
    if isinstance(value, int | float):
        return bool(value)
    word = str(value).strip().lower()
    if word not in _TRUE_WORDS + FALSE_WORDS:
        raise ValueError
    return word in _TRUE_WORDS


def _int(value: Any, default: Any = NO_DEFAULT, base: int = 10) -> Any:
    return attempt("int", value, default, lambda it: operator.index(do_int(it, NO_DEFAULT, base)))


def _round(
    value: Any, precision: int = 0, method: str = "common", default: Any = NO_DEFAULT
) -> Any:
    def convert(value: Any) -> float:
        number, scale = float(value), 10**precision
        if method == "half":
            number = round(number * 2) / 2
        elif method in ("ceil", "floor"):
            number = (math.ceil if method == "ceil" else math.floor)(number * scale) / scale
        else:
            number = round(number, precision)
        return number if precision else int(number)

    return attempt("round", value, default, convert)


def is_number(value: Any) -> bool:
    return math.isfinite(attempt("is_number", value, math.nan, float))


def add(value: Any, amount: float, default: Any = NO_DEFAULT) -> Any:
    return attempt("add", value, default, lambda it: float(it) + amount)


def multiply(value: Any, amount: float, default: Any = NO_DEFAULT) -> Any:
    return attempt("multiply", value, default, lambda it: float(it) * amount)


def log(value: Any, base: Any = math.e, default: Any = NO_DEFAULT) -> Any:
    return attempt("log", value, default, lambda it: math.log(float(it), float(base)))


def clamp(value: Any, min_value: Any, max_value: Any) -> float:
    return max(float(min_value), min(float(value), float(max_value)))


def remap(
    value: Any,
    in_min: Any,
    in_max: Any,
    out_min: Any,
    out_max: Any,
    *,
    steps: int = 0,
    edges: str = "none",
) -> float:
    number, start, end, first, last = map(float, (value, in_min, in_max, out_min, out_max))
    span = end - start
    if edges == "clamp":
        number = clamp(number, start, end)
    elif edges in ("wrap", "mirror"):
        rounds, rest = divmod(number - start, span)
        number = start + (span - rest if edges == "mirror" and rounds % 2 else rest)
    if steps <= 0 and (start, end) == (first, last):
        return number
    share = (number - start) / span
    if steps > 0:
        share = round(share * steps) / steps
    mapped = first + share * (last - first)
    return clamp(mapped, *sorted((first, last))) if edges == "clamp" else mapped


def version(value: Any) -> Any:
    # Imported here, as few templates need it.
    from awesomeversion import AwesomeVersion

    return AwesomeVersion(value)


def _of_float(function: Callable[[float], float]) -> Callable[[Any], float]:
    return lambda value: function(float(value))


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _statistic(name: str, compute: Callable[[Any], Any]) -> Callable[..., Any]:
    """It takes several values, or a list of them and then a default."""

    def statistic(first: Any, *others: Any, default: Any = NO_DEFAULT) -> Any:
        if not _is_list(first):
            return attempt(name, [first, *others], default, compute)
        if others and default is NO_DEFAULT:
            default = others[0]
        return attempt(name, list(first), default, compute)

    return statistic


def _extreme(choose: Callable[..., Any]) -> Callable[..., Any]:
    @jinja2.pass_environment
    def extreme(environment: jinja2.Environment, *values: Any, **options: Any) -> Any:
        return choose(environment, values[0] if len(values) == 1 else values, **options)

    return extreme


def iif(value: Any, if_true: Any = True, if_false: Any = False, if_none: Any = NO_DEFAULT) -> Any:
    if value is None and if_none is not NO_DEFAULT:
        return if_none
    return if_true if value else if_false


def to_json(
    value: Any, ensure_ascii: bool = False, pretty_print: bool = False, sort_keys: bool = False
) -> str:
    return json.dumps(
        value,
        ensure_ascii=ensure_ascii,
        indent=2 if pretty_print else None,
        separators=None if ensure_ascii or pretty_print else (",", ":"),
        sort_keys=sort_keys,
    )


def slugify(value: Any, separator: str = "_") -> str:
    # Imported here, as its table of letters is large.
    import slugify as library

    text = str(value)
    return text and (library.slugify(text, separator=separator) or "unknown")


def ordinal(value: Any) -> str:
    number = abs(int(value))
    last = 0 if number % 100 in (11, 12, 13) else number % 10
    return f"{value}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(last, 'th') }"


def base64_encode(value: str | bytes) -> str:
    return base64.b64encode(value.encode() if isinstance(value, str) else value).decode()


def base64_decode(value: str, encoding: str | None = "utf-8") -> str | bytes:
    data = base64.b64decode(value)
    return data.decode(encoding) if encoding else data


def _digest(name: str) -> Callable[[str], str]:
    return lambda text: hashlib.new(name, text.encode()).hexdigest()


def _regex(find: str, ignorecase: bool) -> re.Pattern[str]:
    return re.compile(find, re.IGNORECASE if ignorecase else 0)


def regex_match(value: Any, find: str = "", ignorecase: bool = False) -> bool:
    return bool(_regex(find, ignorecase).match(str(value)))


def regex_search(value: Any, find: str = "", ignorecase: bool = False) -> bool:
    return bool(_regex(find, ignorecase).search(str(value)))


def regex_replace(value: Any, find: str = "", replace: str = "", ignorecase: bool = False) -> str:
    return _regex(find, ignorecase).sub(replace, str(value))


def regex_findall(value: Any, find: str = "", ignorecase: bool = False) -> list[Any]:
    return _regex(find, ignorecase).findall(str(value))


def regex_findall_index(
    value: Any, find: str = "", index: int = 0, ignorecase: bool = False
) -> Any:
    return regex_findall(value, find, ignorecase)[index]


def random(values: Any) -> Any:
    return dice().choice(list(values))


def shuffle(first: Any, *others: Any) -> list[Any]:
    values = list(first) if _is_list(first) else [first, *others]
    dice().shuffle(values)
    return values


def contains(values: Any, value: Any) -> bool:
    return value in values


def flatten(values: Iterable[Any], levels: float | None = None) -> list[Any]:
    def leaves(values: Iterable[Any], levels: float) -> Iterator[Any]:
        for value in values:
            yield from leaves(value, levels - 1) if levels and _is_list(value) else [value]

    return list(leaves(values, math.inf if levels is None else levels))


def combine(*mappings: Table, recursive: bool = False) -> Table:
    combined: Table = {}
    for mapping in mappings:
        for key, value in mapping.items():
            old = combined.get(key)
            merges = recursive and isinstance(old, dict) and isinstance(value, dict)
            combined[key] = combine(combined[key], value, recursive=True) if merges else value
    return combined


def _of_sets(operation: Callable[[set[Any], set[Any]], set[Any]]) -> Callable[..., list[Any]]:
    def in_order(one: Iterable[Any], other: Iterable[Any]) -> list[Any]:
        one, other = list(one), list(other)
        kept = operation(set(one), set(other))
        return [it for it in dict.fromkeys(one + other) if it in kept]

    return in_order


def typeof(value: Any) -> str:
    return type(value).__name__


def _is_a(*types: type) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, types)


_TRIGONOMETRY = ("sin", "cos", "tan", "asin", "acos", "atan", "sqrt")
_EITHER: Table = {
    **named(is_number, log, clamp, iif, slugify, shuffle, flatten, combine, typeof),
    **named(remap, version),
    **with_default(float=float, bool=_bool, from_json=json.loads),
    **with_default(**{name: _of_float(getattr(math, name)) for name in _TRIGONOMETRY}),
    **{name: _digest(name) for name in ("md5", "sha1", "sha256", "sha512")},
    "int": _int,
    "round": _round,
    "average": _statistic("average", statistics.fmean),
    "median": _statistic("median", statistics.median),
    "statistical_mode": _statistic("statistical_mode", statistics.mode),
    "bitwise_and": operator.and_,
    "bitwise_or": operator.or_,
    "bitwise_xor": operator.xor,
    "intersect": _of_sets(operator.and_),
    "union": _of_sets(operator.or_),
    "difference": _of_sets(operator.sub),
    "symmetric_difference": _of_sets(operator.xor),
}
FUNCTIONS: Table = {
    **_EITHER,
    **named(zip, set, tuple, urlencode),
    **{name: getattr(math, name) for name in ("e", "pi", "tau")},
    "min": _extreme(do_min),
    "max": _extreme(do_max),
}
FILTERS: Table = {
    **_EITHER,
    **named(add, multiply, to_json, ordinal, ord, base64_encode, base64_decode, random, contains),
    **named(regex_match, regex_search, regex_replace, regex_findall, regex_findall_index),
}
TESTS: Table = {
    **named(is_number, contains),
    **{kind.__name__: _is_a(kind) for kind in (list, set, tuple)},
    "string_like": _is_a(str, bytes),
    "match": regex_match,
    "search": regex_search,
}
