"""Keeps one large value from crowding all else out of a model's context."""

from ...values import Json, dumps

_MOST_CHARACTERS = 8000


def shortened(value: Json) -> Json:
    """`value`, or as much of it as fits, with a note that says what is missing."""
    text = dumps(value)
    if len(text) <= _MOST_CHARACTERS:
        return value
    # Whole items go first, so that the counts and sums beside a long list stay.
    fields = value if isinstance(value, dict) else {"items": value}
    name = max(fields, key=lambda key: len(dumps(fields[key])))
    if isinstance(items := fields[name], list):
        room = _MOST_CHARACTERS - len(dumps(fields | {name: []}))
        count = 0
        while count < len(items) and (room := room - len(dumps(items[count])) - 1) > 0:
            count += 1
        if count:
            note = f"Only {count} of {len(items)} {name} are shown. Ask for less."
            return {"incomplete": note} | fields | {name: items[:count]}
    cut = len(text) - _MOST_CHARACTERS
    return f"{text[:_MOST_CHARACTERS]}... [incomplete: {cut:,} characters were cut; ask for less]"
