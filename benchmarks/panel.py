"""How quickly the panel's views open in Chromium: nearly empty, full, and full while jobs finish.

An opening runs from the change of address until the view's content has been painted.
"""

import random
import statistics
import time
from datetime import date, timedelta
from itertools import batched

from playwright.sync_api import Page, sync_playwright
from rig import parser_for, scratch

from wcdcos_tools.harness import HomeAssistant, wait_until
from wcdcos_tools.harness.browser import FOR_BROWSERS, Visit, launch_chromium

JOBS, TRANSACTIONS, JOBS_A_SECOND, ROUNDS = 100_000, 50_000, 1000, 3
APP = """
    import asyncio, time
    from wcdcos import Context, function

    @function
    async def nothing(ctx: Context) -> None:
        pass

    @function
    async def fan_out(ctx: Context, jobs: int) -> None:
        first = await ctx.submit(nothing(), label="first")
        for start in range(0, jobs, 5000):
            await ctx.submit_all([nothing()] * min(5000, jobs - start), after=[first])

    @function
    async def stream(ctx: Context, rate: int) -> None:
        began = time.monotonic()
        for tenth in range(1, 10**6):
            await ctx.submit_all([nothing()] * (rate // 10))
            await asyncio.sleep(began + tenth / 10 - time.monotonic())
"""
# Each view's address, and what shows that it is there.
VIEWS = {
    "Runs": ("jobs/list/runs", "wcdcos-job-list", ".item"),
    "All jobs": ("jobs/list/all", "wcdcos-job-list", ".item"),
    "Graph of the largest run": ("jobs/run/{run}", "wcdcos-run-graph", ".many"),
    "Transactions": ("ledger/transactions", "wcdcos-transactions", ".item"),
    "Review": ("ledger/review", "wcdcos-transactions", ".item"),
    "Spending": ("ledger/spending", "wcdcos-bar-chart", "canvas"),
    "Apps": ("system/apps", "wcdcos-apps", ".item"),
    "Documents": (
        "system/data/app:accounting/documents/transactions",
        "wcdcos-document-list",
        ".item",
    ),
    "Audit log": ("system/audit", "wcdcos-audit", ".item"),
}
OPEN = """async ([path, tag, content]) => {
    const shows = (root) => [...root.querySelectorAll("*")].some(({localName, shadowRoot}) =>
        shadowRoot && (localName === tag ? shadowRoot.querySelector(content) : shows(shadowRoot)));
    const began = performance.now();
    history.pushState(null, "", `/wcdcos/${path}`);
    dispatchEvent(new CustomEvent("location-changed"));
    do {
        if (performance.now() - began > 20000) throw new Error(`${path} shows no ${content}`);
        await new Promise(requestAnimationFrame);
    } while (!shows(document));
    await new Promise(requestAnimationFrame);
    return performance.now() - began;
}"""
LONGEST_FRAME = """async () => {
    let longest = 0, last = await new Promise(requestAnimationFrame);
    for (const end = last + 1000; last < end; ) {
        const now = await new Promise(requestAnimationFrame);
        [longest, last] = [Math.max(longest, now - last), now];
    }
    return longest;
}"""


def transaction(number: int) -> dict[str, object]:
    chance = random.Random(number)
    shop, amount = f"Shop {chance.randrange(500)}", f"{chance.uniform(1, 200):.2f}"
    items = [f"Article {chance.randrange(10_000)}" for _ in range(3)]
    return {
        "id": f"t{number}",
        "account": "checking",
        "date": str(date(2026, 12, 31) - timedelta(days=chance.randrange(3650))),
        "amount": f"-{amount}",
        "size": amount,
        "currency": "EUR",
        "description": f"CARD PAYMENT {shop.upper()} {number}",
        "shop": shop,
        "status": "suggested" if number % 20 == 0 else "matched",
        "summary": f"{shop}: {', '.join(items)}",
        "items": items,
        "reasons": ["The amount is the receipt's total.", "The bank's text names the merchant."],
    }


def finished(ha: HomeAssistant) -> int:
    return ha.command("wcdcos/call", syscall="jobs.browse")["counts"]["succeeded"]


def fill(ha: HomeAssistant, jobs: int, transactions: int) -> str:
    """Store transactions, and jobs in a single run. Gives that run's id."""
    ledger = {"scope": "app:accounting", "collection": "transactions"}
    for some in batched(range(transactions), 1000, strict=False):
        ha.call("wcdcos.insert_new_documents", ledger | {"documents": list(map(transaction, some))})
    goal = finished(ha) + jobs
    [run] = ha.command("wcdcos/run", function="load.fan_out", arguments={"jobs": jobs})
    wait_until(lambda: finished(ha) >= goal, "the jobs to finish", timeout=900)
    return run


def leave(ha: HomeAssistant, page: Page) -> None:
    """One user's slow reads take turns, so this one ends after those of the view that is left."""
    page.evaluate(OPEN, ["system/groups", "wcdcos-groups", "section"])
    ha.command("wcdcos/call", syscall="jobs.browse", arguments={"search": "no such words"})


def opening(ha: HomeAssistant, page: Page, view: tuple[str, str, str], run: str) -> float:
    path, *content = view
    times = []
    for _ in range(ROUNDS):
        leave(ha, page)
        times.append(page.evaluate(OPEN, [path.format(run=run), *content]))
    return statistics.median(times)


def measure(ha: HomeAssistant, page: Page) -> None:
    run = fill(ha, 100, 100)
    small = {name: opening(ha, page, view, run) for name, view in VIEWS.items()}
    leave(ha, page)
    print(f"Storing {JOBS:,} jobs and {TRANSACTIONS:,} transactions.\n", flush=True)
    run = fill(ha, JOBS, TRANSACTIONS)
    full = {name: opening(ha, page, view, run) for name, view in VIEWS.items()}

    ha.command("wcdcos/run", function="load.stream", arguments={"rate": JOBS_A_SECOND})
    began, before = time.monotonic(), finished(ha)
    print("| View | 100 of each | Full | Full / 100 | Full and busy | Longest frame when busy |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, view in VIEWS.items():
        busy, frame = opening(ha, page, view, run), page.evaluate(LONGEST_FRAME)
        print(
            f"| {name} | {small[name]:.0f} ms | {full[name]:.0f} ms"
            f" | {full[name] / small[name]:.1f} | {busy:.0f} ms | {frame:.0f} ms |",
            flush=True,
        )
    print(
        f"\nWhen busy, {(finished(ha) - before) / (time.monotonic() - began):,.0f} jobs a second."
    )


def main() -> None:
    with (
        scratch(parser_for(__doc__).parse_args()) as folder,
        HomeAssistant(folder, configuration=FOR_BROWSERS) as ha,
        sync_playwright() as playwright,
    ):
        ha.write_app("load", {"app.yaml": "{api: 1, name: load}", "main.py": APP})
        ha.start()
        ha.add_integration()
        ha.call("wcdcos.reload")
        page = Visit(launch_chromium(playwright), ha).open("/wcdcos/jobs")
        page.wait_for_selector("wcdcos-job-list")
        measure(ha, page)


if __name__ == "__main__":
    main()
