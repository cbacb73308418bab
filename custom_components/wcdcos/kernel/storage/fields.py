"""Fields of a document. A dotted name leads into a mapping if there is one; else it is a key."""

from ...user.wcdcos.values import Json


def _step(data: dict[str, Json], field: str) -> tuple[str, str] | None:
    first, dot, rest = field.partition(".")
    return (first, rest) if dot and field not in data and type(data.get(first)) is dict else None


def get(data: dict[str, Json], field: str) -> Json:
    step = _step(data, field)
    return get(data[step[0]], step[1]) if step else data.get(field)


def changed(data: dict[str, Json], field: str, value: Json) -> dict[str, Json]:
    """A copy of `data` with the field set."""
    if step := _step(data, field):
        return data | {step[0]: changed(data[step[0]], step[1], value)}
    return data | {field: value}
