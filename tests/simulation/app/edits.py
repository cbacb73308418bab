"""What makes the app's versions differ. Each edit adds its number to the list."""

from zlib import crc32


def variant(edits, name):
    """The mark that a version leaves before a step, if any. An edit changes that for some."""
    mark = None
    for edit in edits:
        if (drawn := crc32(f"{edit} {name}".encode()) % 9) < 3:
            mark = drawn and f"{name} {drawn}"
    return mark or None


EDITS = [0]
