"""Times each feature in a real Home Assistant, on a small and on a large input.

"Growth" is the time for each item of the large input over that of the small one, so 1 is linear.
"Beside" divides the large input's time by its yardstick's. The stalls are the longest that Home
Assistant's event loop, and a read from the kernel, had to wait during the large input.
"""

import sys
from pathlib import Path

from rig import parser_for, scratch, table

# The servers and the PDF writer are those of the tests.
sys.path.append(str(Path(__file__).parents[1]))

from timed import accounting, agents, apps, automations, crowds, jobs, mail, pipelines  # noqa: F401
from timed.stage import PARTS, Stage

HEADS = ["Work", "Items", "ms", "Growth", "Beside", "Commits", "Stall: loop", "Kernel"]


def row(title, small, large):
    few, many = small[title], large[title]
    beside = many.beside and f"{many.ms / large[many.beside].ms:.1f}× {many.beside}"
    return [
        title,
        f"{few.items:,}; {many.items:,}",
        f"{few.ms:,.0f}; {many.ms:,.0f}",
        f"{many.ms / many.items / (few.ms / few.items):.2f}",
        beside or "",
        *("" if it is None else f"{it:,.0f}" for it in (many.commits, many.loop, many.kernel)),
    ]


def main():
    parser = parser_for(__doc__)
    parser.add_argument("parts", nargs="*", choices=PARTS, help="by default, all")
    options = parser.parse_args()
    with scratch(options) as folder:
        for name in options.parts or PARTS:
            work, sizes = PARTS[name]
            timings = []
            for size in sizes:
                with Stage(folder / f"{name}{size}") as stage:
                    work(stage, size)
                timings.append(stage.timings)
            table(HEADS, [row(title, *timings) for title in timings[0]])


if __name__ == "__main__":
    main()
