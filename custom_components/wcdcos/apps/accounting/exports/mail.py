"""Previewing, importing and removing files of receipts."""

from dataclasses import replace
from functools import partial
from itertools import batched

from wcdcos import Call, Context, FileInfo, NotFound, function

from ..ledger import receipts
from ..ledger.history import MOST_PROBLEMS
from ..ledger.plans import write_all
from ..ledger.store import RECEIPTS, Data
from ..receipts.model import Reading, Receipt
from ..sources import mail_files
from .uploads import UPLOADS, clear_uploads, free_path

_SHOWN = 5


@function
async def preview_receipts(ctx: Context, paths: list[str]) -> Data:
    """Say which receipts are in files in uploads/, and import nothing."""
    return await ctx.step(_preview, ctx, paths)


async def _uploads(ctx: Context, paths: list[str]) -> list[FileInfo]:
    waiting = {file.path: file for file in await ctx.app.files.list(UPLOADS)}
    for path in (it for it in paths if it not in waiting):
        raise NotFound(f'There is no upload "{path[:200]}". It may have been imported already.')
    return [waiting[path] for path in dict.fromkeys(paths)]


async def _preview(ctx: Context, paths: list[str]) -> Data:
    found: dict[str, Receipt] = {}
    problems, scans = [], 0
    has_model = bool(ctx.settings.get("model"))
    for file in await _uploads(ctx, paths):
        async for reading in mail_files.readings_of(ctx, file):
            found |= {it.id: replace(it, text="") for it in reading.receipts}
            scans += len(reading.scans) * has_model
            unread = (it for it in reading.problems if not (has_model and it.code == "scanned"))
            problems += [it.message[:1000] for it in unread]
    groups = batched(found.values(), receipts.AT_ONCE, strict=False)
    new = [await receipts.count_new(ctx, [Reading(list(some))]) for some in groups]
    shown = (it.to_json() for it in list(found.values())[:_SHOWN])
    return {
        "receipts": len(found),
        "new_receipts": sum(new),
        "scans": scans,
        "sample": [{k: it[k] for k in ("date", "merchant", "total", "currency")} for it in shown],
        "problems": problems[:MOST_PROBLEMS],
    }


@function(concurrency=1)
async def import_receipts(ctx: Context, paths: list[str]) -> Data:
    """Move files from uploads/ to mail/, and sync."""
    targets = await ctx.step(_targets, ctx, paths)
    before = await ctx.app.collection(RECEIPTS).count()
    for path, target in targets.items():
        await ctx.app.files.write(target, ctx.app.files.stream(path))
        await ctx.app.files.delete(path)
    await clear_uploads(ctx)
    report = await (await ctx.submit(Call("sync")))
    placed = list(targets.values())
    return {
        "paths": placed,
        "new_receipts": max(0, await ctx.app.collection(RECEIPTS).count() - before),
        "annotated": report["annotated"],
        "problems": [it["message"] for it in report["problems"] if it["source"] in placed],
    }


async def _targets(ctx: Context, paths: list[str]) -> dict[str, str]:
    taken = {file.path for file in await ctx.app.files.list(mail_files.FOLDER)}
    targets = {}
    for file in await _uploads(ctx, paths):
        targets[file.path] = free_path(mail_files.FOLDER, file.path, taken)
        taken.add(targets[file.path])
    return targets


async def remove_mail_file(ctx: Context, path: str) -> int:
    """Give the number of receipts that went with it."""
    await write_all(ctx, partial(mail_files.forget, ctx, path))
    await ctx.app.files.delete(path)
    where = {"sources": {"contains": path}}
    scans = await ctx.app.collection(receipts.SCANS).find(where, limit=1000)
    before = await ctx.app.collection(RECEIPTS).count()
    await write_all(ctx, partial(receipts.withdraw, ctx, path))
    for scan in scans:
        if scan["sources"] == [path] and scan["path"].startswith(f"{receipts.SCANS}/"):
            await ctx.app.files.delete(scan["path"])
    return max(0, before - await ctx.app.collection(RECEIPTS).count())
