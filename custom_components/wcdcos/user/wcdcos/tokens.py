"""A cautious guess at a value's length for a model, whose tokenizer is not at hand."""

import math
import string

from .values import Json, dumps

_IN_WORDS = f"{string.ascii_letters} ".encode()


def tokens_in(value: Json) -> int:
    """A letter counts as 0.3 and a sign as 0.7. A digit, and all that is not ASCII, counts as 1."""
    text = value if isinstance(value, str) else dumps(value)
    plain = text.encode("ascii", "ignore")
    signs_and_digits = plain.translate(None, _IN_WORDS)
    signs = len(signs_and_digits.translate(None, string.digits.encode()))
    return math.ceil(len(text) - 0.7 * (len(plain) - len(signs_and_digits)) - 0.3 * signs)
