"""No-op jobs in wcdcOS beside huey, DBOS and bare SQLite, at the same durability.

The contenders take turns in each round, each in a fresh process and folder. Figures are medians.
"""

import argparse
import importlib
import multiprocessing
import random
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "custom_components/wcdcos/user"))

CONTENDERS = {"wcdcOS": "ours", "huey": "with_huey", "DBOS": "with_dbos", "floor": "floor"}
PEERS = ("huey", "DBOS")
WORK = {"bulk": 10_000, "one_by_one": 2000, "chain": 2000}
TITLES = {
    "bulk": "In bulk (jobs/s)",
    "one_by_one": "Each submit awaited (jobs/s)",
    "chain": "A chain (jobs/s)",
    "start": "Submit to start (ms)",
}


def measure(contender, scale=1):
    contender.one_by_one(20)
    figures = {}
    for name, jobs in WORK.items():
        jobs = int(jobs * scale)
        began = time.perf_counter()
        getattr(contender, name)(jobs)
        figures[name] = jobs / (time.perf_counter() - began)
    delays = []
    for _ in range(50):
        # At random, so that a submit falls anywhere between two polls.
        time.sleep(random.uniform(0.02, 0.03))
        delays.append(contender.start_delay() * 1000)
    return figures | {"start": statistics.median(delays)}


def run(name, parent):
    module = importlib.import_module(f"contenders.{CONTENDERS[name]}")
    with tempfile.TemporaryDirectory(dir=parent) as folder, module.open_in(Path(folder)) as it:
        return measure(it, 0.05 if name == "DBOS" else 1)


def lead(figures, work):
    """How many times better than the better peer."""
    peers = [figures[peer][work] for peer in PEERS if peer in figures]
    ours = figures["wcdcOS"][work]
    return min(peers) / ours if work == "start" else ours / max(peers)


def draw(figures, file):
    from matplotlib import pyplot

    figure, plots = pyplot.subplots(1, len(TITLES), figsize=(11, 2.2), layout="constrained")
    names = [name for name in reversed(figures) if name != "floor"]
    for plot, (work, title) in zip(plots, TITLES.items(), strict=True):
        colours = ["#03a9f4" if name == "wcdcOS" else "#b0bec5" for name in names]
        bars = plot.barh(names, [figures[name][work] for name in names], color=colours)
        plot.bar_label(bars, fmt="{:.1f}" if work == "start" else "{:,.0f}", padding=3)
        plot.set(title=title, xticks=[], xmargin=0.3)
        plot.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(file, dpi=100)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    parser.add_argument("--folder", help="where the databases go; it must be on a real disk")
    parser.add_argument("--chart", help="write a chart to this file")
    options = parser.parse_args()

    rounds = {name: [] for name in options.only}
    for _ in range(options.rounds):
        for name, results in rounds.items():
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                results.append(pool.submit(run, name, options.folder).result())
    figures = {
        name: {work: statistics.median(it[work] for it in results) for work in TITLES}
        for name, results in rounds.items()
    }
    compared = "wcdcOS" in figures and any(peer in figures for peer in PEERS)
    print(f"| Work | {' | '.join(figures)} | Against the better peer |")
    for work, title in TITLES.items():
        cells = [f"{it[work]:,.{2 if work == 'start' else 0}f}" for it in figures.values()]
        ratio = f"{lead(figures, work):.1f}×" if compared else ""
        print(f"| {title} | {' | '.join(cells)} | {ratio} |")
    if options.chart:
        draw(figures, options.chart)


if __name__ == "__main__":
    main()
