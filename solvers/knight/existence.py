"""Which boards have a tour, and from which squares.

The rule for closed tours is Schwenk's theorem (1991). The tests hold both rules to exhaustive
search on small boards, and to a constructed tour wherever they promise one.
"""

from .squares import Square, label

_NO_CLOSED_TOUR = {(3, 4), (3, 6), (3, 8)}
_NO_OPEN_TOUR = {(3, 3), (3, 5), (3, 6), (4, 4)}
_BARREN_STARTS = {(3, 7): {(1, 3)}, (3, 8): {(1, 2), (1, 5)}}


def obstacle(rows: int, cols: int, start: Square | None, closed: bool) -> str | None:
    """Why there is no such tour, in words, or None when there is one."""
    board, area = f"a {rows}x{cols} board", rows * cols
    shape = min(rows, cols), max(rows, cols)
    if area == 1:
        return f"on {board} the knight has no move to close a tour with" if closed else None
    if shape[0] <= 2:
        return f"{board} is too narrow for a knight to reach every square"
    if shape == (3, 3):
        return f"no knight's move reaches the centre of {board}"
    if closed and area % 2:
        return (
            f"{board} has {area:,} squares, and a closed tour needs an even number, "
            "since every move changes colour"
        )
    if closed and shape[0] == 4:
        return (
            f"{board} has no closed tour: across a side of 4 it would alternate between the "
            "outer and the inner lines, and so meet the outer lines on one colour only"
        )
    if shape in (_NO_CLOSED_TOUR if closed else _NO_OPEN_TOUR):
        return f"{board} is too cramped for {'a closed' if closed else 'any'} tour"
    return None if closed or start is None else _start_obstacle(rows, cols, start)


def _start_obstacle(rows: int, cols: int, start: Square) -> str | None:
    board, area, (row, col) = f"a {rows}x{cols} board", rows * cols, start
    if area % 2 and (row + col) % 2:
        return (
            f"{board} has {area // 2 + 1:,} light squares and {area // 2:,} dark ones, "
            f"so a tour starts on a light one, and {label(start)} is dark"
        )
    for side, place, lines in ((rows, row, "rows"), (cols, col, "columns")):
        if side == 4 and place in (1, 2):
            return (
                f"on {board} no move joins two squares of the outer {lines}, which are half "
                f"the board, so a tour starts and ends on them, and {label(start)} is inside"
            )
    shape, square = ((rows, cols), start) if rows <= cols else ((cols, rows), (col, row))
    if square in _BARREN_STARTS.get(shape, ()):
        return f"{board} is too cramped for a tour from {label(start)}"
    return None
