"""Sync one large CSV statement in a real Home Assistant: processor time and bytes written."""

import datetime as dt
import random

import psutil
from rig import parser_for, scratch

from wcdcos_tools.harness import HomeAssistant

SYLLABLES = ("ba", "del", "fin", "gor", "hu", "kel", "lom", "mar", "nor", "pil", "ros", "tav")


def statement(rows):
    """Ten payments a day to 150 shops."""
    chance = random.Random(rows)
    shops = ["".join(chance.sample(SYLLABLES, 3)).upper() for _ in range(150)]
    lines = (
        f"{dt.date(2018, 1, 1) + dt.timedelta(number // 10)},"
        f"{chance.choice(shops)} STORE {number % 97},-{chance.randrange(100, 20_000) / 100:.2f},EUR"
        for number in range(rows)
    )
    return "\n".join(["Date,Description,Amount,Currency", *lines])


def used(ha):
    own, *workers = map(psutil.Process, (ha.process.pid, *ha.worker_pids()))
    in_workers = sum(sum(it.cpu_times()[:4]) for it in workers)
    return sum(own.cpu_times()[:4]), in_workers, own.io_counters().write_bytes / 1e6


def main():
    parser = parser_for(__doc__)
    parser.add_argument("rows", nargs="?", type=int, default=20_000)
    options = parser.parse_args()
    with scratch(options) as folder, HomeAssistant(folder) as ha:
        ha.start()
        ha.add_integration()
        # This installs the requirements.
        ha.call("wcdcos.run_accounting_totals", response=True, timeout=600)
        ha.write_files({"wcdcos/files/accounting/statements/giro/all.csv": statement(options.rows)})
        before = used(ha)
        report = ha.call("wcdcos.run_accounting_sync", response=True, timeout=600)["result"]
        own, workers, written = (now - then for now, then in zip(used(ha), before, strict=True))
        assert report == {"new_transactions": options.rows, "annotated": 0, "problems": []}, report
        print(
            f"{options.rows:,} rows: {own + workers:.1f} s of CPU ({workers:.1f} in the worker), "
            f"{written:.0f} MB written"
        )


if __name__ == "__main__":
    main()
