"""Counting with a memo: how a tour can go on depends only on the square and the free squares.

solverlab count 4x5 --plugin examples/count_memo.py --solver memo
"""

from functools import cache

from solverlab import Result, solver


def small_boards(problem):
    return "it takes up to 25 squares" if problem.size > 25 else None


@solver("count", "memo", limits=small_boards)
def memo(problem, budget, seed):
    """Backtracking that remembers each position's count."""
    board = frozenset((row, col) for row in range(problem.rows) for col in range(problem.cols))
    near = {a: {b for b in board if abs((a[0] - b[0]) * (a[1] - b[1])) == 2} for a in board}
    ends = near[0, 0] if problem.closed else board

    @cache
    def tours(square, free):
        if not free or budget.expired:
            return int(square in ends)
        return sum(tours(target, free - {target}) for target in near[square] & free)

    if problem.closed:
        total = tours((0, 0), board - {(0, 0)}) // 2  # each cycle is met in both directions
    else:
        starts = [problem.start] if problem.start else board
        total = sum(tours(start, board - {start}) for start in starts)
    return Result(answer=total, nodes=tours.cache_info().misses)
