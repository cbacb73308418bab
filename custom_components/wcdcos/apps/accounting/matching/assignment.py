"""The best one-to-one pairing in a sparse bipartite graph."""

import heapq
from collections.abc import Mapping


def assign(gains: Mapping[int, Mapping[int, int]]) -> dict[int, int]:
    """A column for as many rows as makes the sum of `gains[row][column]` greatest.

    Rows and columns are numbers from 0. This is the Hungarian method by shortest paths, which
    stay short because a payment competes only with those near it in time.
    """
    # A row's own negative column stands for leaving it unpaired.
    options = {row: {**columns, ~row: 0} for row, columns in gains.items()}
    price: dict[int, int] = {}
    holder: dict[int, int] = {}
    held: dict[int, int] = {}
    for start in sorted(options):
        queue = [
            (price.get(column, 0) - gain, column in holder, column, start)
            for column, gain in options[start].items()
        ]
        heapq.heapify(queue)
        reached: dict[int, tuple[int, int]] = {}
        while True:
            cost, _, column, row = heapq.heappop(queue)
            if column in reached:
                continue
            reached[column] = cost, row
            if column not in holder:
                break
            row = holder[column]
            base = cost + options[row][column] - price.get(column, 0)
            for other, gain in options[row].items():
                if other not in reached:
                    step = base + price.get(other, 0) - gain
                    heapq.heappush(queue, (step, other in holder, other, row))
        for each, (distance, _) in reached.items():
            price[each] = price.get(each, 0) + cost - distance
        while True:
            row = reached[column][1]
            previous, holder[column], held[row] = held.get(row, column), row, column
            if row == start:
                break
            column = previous
    return {row: column for row, column in held.items() if column >= 0}
