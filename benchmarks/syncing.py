"""Time the accounting app in a real Home Assistant, on invented households of growing size.

python benchmarks/syncing.py               1,250, 2,500 and 5,000 transactions
python benchmarks/syncing.py 5000 --mbox   one size, with the mail in one file
python benchmarks/syncing.py --ledger      questions and a correction on 50,000 transactions
"""

import argparse
import datetime as dt
import random
import re
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

ROOT = Path(__file__).parent.parent
sys.path[0] = str(ROOT / "tools")

from wcdcos_tools.harness import HomeAssistant  # noqa: E402
from wcdcos_tools.offline import go_offline  # noqa: E402

FILES = "wcdcos/files/accounting"
A_YEAR = 2500
SYLLABLES = ("ba", "del", "fin", "gor", "hu", "kel", "lom", "mar", "nor", "pil", "ros", "tav")
THINGS = ("Lamp", "Kettle", "Cable", "Socks", "Notebook", "Shampoo", "Olive oil", "Drill", "Mug")
NEWS = "<p style='margin:0 0 12px'>New this week in our range, now from €19.99. Take a look!</p>\n"
STYLE = "<style>" + ".row td{font:14px Arial;padding:4px 8px;color:#333}\n" * 40 + "</style>"


def mail(number: int, shop: str, day: dt.date, subject: str, html: str) -> bytes:
    head = (
        f"From: {shop} <mail@{shop.lower()}.example>\nSubject: {subject}\n"
        f"Date: {day:%a, %d %b %Y} 12:00:00 +0000\nMessage-ID: <{number}@{shop.lower()}.example>\n"
        "Content-Type: text/html; charset=utf-8\n\n"
    )
    return f"{head}<html><head>{STYLE}</head><body>{html}</body></html>\n".encode()


def household(size: int) -> tuple[dict[str, str], list[bytes]]:
    """Monthly statements, a receipt for each transaction, and as many adverts."""
    chance = random.Random(size)
    shops = sorted({"".join(chance.sample(SYLLABLES, 3)).title() for _ in range(150)})
    statements: dict[str, str] = defaultdict(lambda: "Date,Description,Amount,Currency\n")
    mails = []
    for number in range(size):
        day = dt.date(2006, 1, 1) + dt.timedelta(number * 365 // A_YEAR)
        shop = chance.choice(shops)
        prices = {it: chance.randrange(199, 9999) for it in chance.sample(THINGS, 1 + number % 3)}
        total = f"{sum(prices.values()) / 100:.2f}"
        rows = "".join(f"<tr><td>{it}<td>€{cents / 100:.2f}" for it, cents in prices.items())
        html = (
            f"<p>Order number: A{number + 10**6}</p><table>{rows}<tr><td>Total<td>€{total}</table>"
        )
        mails.append(mail(2 * number, shop, day, "Your order confirmation", html))
        mails.append(mail(2 * number + 1, chance.choice(shops), day, "Our new range", NEWS * 40))
        booked = day + dt.timedelta(chance.randrange(3))
        path = f"{FILES}/statements/account {number % 3}/{booked:%Y-%m}.csv"
        statements[path] += f"{booked},{shop.upper()} STORE {number % 97},-{total},EUR\n"
    return statements, mails


@contextmanager
def started() -> Iterator[HomeAssistant]:
    with TemporaryDirectory() as folder, HomeAssistant(Path(folder)) as ha:
        ha.start()
        ha.add_integration()
        timed(ha, "totals")  # This installs the requirements.
        yield ha


def processes(ha: HomeAssistant) -> list[psutil.Process]:
    return [psutil.Process(pid) for pid in (ha.process.pid, *ha.worker_pids())]


def timed(ha: HomeAssistant, export: str, **data: Any) -> tuple[str, Any]:
    """An export's time on the clock and on the processor, and its result."""

    def used() -> float:
        return sum(sum(process.cpu_times()[:4]) for process in processes(ha))

    before, start = used(), time.perf_counter()
    answer = ha.call(f"wcdcos.run_accounting_{export}", data, response=True, timeout=3600)
    seconds = time.perf_counter() - start
    return f"{seconds:.2f} s ({used() - before:.2f} s of CPU)", answer["result"]


def peak_megabytes(process: psutil.Process) -> int:
    [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return int(kilobytes) * 1024 // 10**6


def measure_sync(size: int, mbox: bool) -> None:
    statements, mails = household(size)
    files = {f"{FILES}/mail/{number}.eml": content for number, content in enumerate(mails)}
    if mbox:
        separator = b"From shop Sun Jan  1 12:00:00 2006\n"
        files = {f"{FILES}/mail/all.mbox": b"".join(separator + it + b"\n" for it in mails)}
    with started() as ha:
        ha.write_files(statements | files)
        before = peak_megabytes(processes(ha)[0])
        first, report = timed(ha, "sync")
        own, *workers = map(peak_megabytes, processes(ha))
        again, nothing = timed(ha, "sync")
        assert report == {"new_transactions": size, "annotated": size, "problems": []}, report
        assert nothing == {"new_transactions": 0, "annotated": 0, "problems": []}, nothing
        print(
            f"{size} transactions and {len(mails)} mails: first sync {first}, worker's peak "
            f"{max(workers)} MB, Home Assistant's +{own - before} MB; with nothing new {again}"
        )


def measure_ledger(size: int = 50_000) -> None:
    with started() as ha:
        ha.write_files(household(size)[0])
        print(f"import of {size} transactions:", timed(ha, "sync")[0])
        for by in ("month", "shop"):
            seconds, totals = timed(ha, "totals", by=by)
            assert totals["count"] == size
            print(f"totals by {by}:", seconds)
        seconds, found = timed(ha, "find_transactions", text="store 42")
        print("a search:", seconds)
        id = found["transactions"][0]["id"]
        print("a correction:", timed(ha, "edit_transaction", transaction_id=id, amount="-1")[0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sizes", nargs="*", type=int, default=[1250, 2500, 5000])
    parser.add_argument("--mbox", action="store_true")
    parser.add_argument("--ledger", action="store_true")
    options = parser.parse_args()
    go_offline()
    if options.ledger:
        measure_ledger()
    else:
        for size in options.sizes:
            measure_sync(size, options.mbox)
