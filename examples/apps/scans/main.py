from typing import Any
from urllib.parse import quote

from wcdcos import Context, NotFound, function

from .ocr import read_pages

KINDS = (".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff")


@function
async def arrived(ctx: Context, trigger: dict[str, Any]) -> None:
    """A trigger's jobs run one after the other, so each scan gets a job of its own."""
    if (path := trigger["path"]).lower().endswith(KINDS):
        await ctx.submit(read(path), detach=True, key=path, if_exists="replace")


@function(timeout=3600)
async def read(ctx: Context, path: str) -> None:
    """Keep a scan's text, or forget it if the file was deleted."""
    scans = ctx.app.collection("scans")
    try:
        pages = await ctx.step(read_pages, ctx.resource(f"file://app/{quote(path)}"), on="ocr")
    except NotFound:
        await scans.delete(path)
    else:
        await scans.put(path, {"text": "\n".join(pages), "pages": len(pages)})


@function
async def search(ctx: Context, words: str) -> list[str]:
    """The scans that hold all of these words."""
    return [scan["id"] for scan in await ctx.app.collection("scans").search(words)]
