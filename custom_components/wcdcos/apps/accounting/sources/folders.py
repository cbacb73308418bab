"""The files that the user has put in the app's folders."""

import re

from wcdcos import Context, FileInfo

# What file managers, office programs and unfinished downloads leave beside a file.
_LITTER = re.compile(
    r"(?:^|/)(?:\.|~\$|__MACOSX/|@eaDir/|(?:thumbs\.db|desktop\.ini)$)|\.(?:part|crdownload|tmp)$",
    re.IGNORECASE,
)


async def files_in(ctx: Context, folder: str) -> list[FileInfo]:
    return [file for file in await ctx.app.files.list(folder) if not _LITTER.search(file.path)]


def stamp(file: FileInfo) -> str:
    """Changes when the file does, and stays when it is moved."""
    return f"{file.size}/{file.modified}"
