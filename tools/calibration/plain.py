"""A plug-in in plain Python whose work can be raised by exactly 1% or 5%."""

from solverlab import Budget, Count, solver

REPEATS = 100
_JUMPS = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b)]

Square = tuple[int, int]


def _tours(square: Square, free: set[Square]) -> int:
    if not free:
        return 1
    targets = ((square[0] + down, square[1] + right) for down, right in _JUMPS)
    return sum(_tours(target, free - {target}) for target in targets if target in free)


@solver("count", "plain")
def plain(problem: Count, budget: Budget, seed: int) -> int:
    """Backtracking over sets, again and again."""
    free = {(row, col) for row in range(problem.rows) for col in range(problem.cols)} - {(0, 0)}
    return [_tours((0, 0), free) for _ in range(REPEATS)][-1]
