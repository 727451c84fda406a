"""Plain Python answers for small boards, which share nothing with the package."""

import functools

ORDER = [(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)]


def squares(rows, cols):
    return [(row, col) for row in range(rows) for col in range(cols)]


def jumps(square):
    return [(square[0] + down, square[1] + right) for down, right in ORDER]


def tours(rows, cols, played, closed=False):
    """Every tour that begins with these squares, in the move order."""
    path, free = list(played), set(squares(rows, cols)) - set(played)
    onward = {at: [to for to in jumps(at) if to in free] for at in (path[-1], *free)}

    def extend():
        if not free and (not closed or path[0] in jumps(path[-1])):
            yield list(path)
        for target in onward[path[-1]]:
            if target in free:
                free.remove(target)
                path.append(target)
                yield from extend()
                free.add(path.pop())

    return extend()


@functools.cache
def _count_from(rows, cols, start, closed):
    return sum(1 for _ in tours(rows, cols, [start], closed))


def count(rows, cols, start, closed):
    starts = [(0, 0)] if closed else [start] if start else squares(rows, cols)
    total = sum(_count_from(rows, cols, first, closed) for first in starts)
    return total // 2 if closed else total


def is_tour(tour, rows, cols, closed=False):
    tour = list(tour)
    steps = zip(tour, tour[1:] + tour[:closed], strict=False)
    moves = {(row - before[0], col - before[1]) for before, (row, col) in steps}
    return sorted(tour) == squares(rows, cols) and moves <= set(ORDER)


def warnsdorff(rows, cols, start, rule):
    """The squares that a heuristic visits before it sticks."""
    path, free = [start], set(squares(rows, cols)) - {start}

    def onward(square):
        return [target for target in jumps(square) if target in free]

    tie_break = {
        "warnsdorff": lambda square: 0,
        "warnsdorff-pohl": lambda square: sum(len(onward(target)) for target in onward(square)),
        "warnsdorff-roth": lambda s: -((2 * s[0] - rows + 1) ** 2 + (2 * s[1] - cols + 1) ** 2),
    }[rule]
    while options := onward(path[-1]):
        path.append(min(options, key=lambda square: (len(onward(square)), tie_break(square))))
        free.remove(path[-1])
    return path
