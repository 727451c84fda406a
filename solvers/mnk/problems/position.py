"""Whether a position fits its board, and whether play can reach it."""

import functools
import operator

from ...errors import InputError, shown

MAX_TEXT = 1000  # characters


def fit(text_rows: tuple[str, ...], rows: int, cols: int) -> str:
    """One character a cell. The cells may also come in one run, or each on its own."""
    cells = "".join(text_rows)
    if not cells:
        return "." * (rows * cols)
    if len(text_rows) in (1, len(cells)) and len(cells) == rows * cols:
        return cells
    if len(text_rows) == 1 and rows > 1:
        raise InputError(
            f"a {rows}x{cols} board has {rows * cols} cells, but the position has {len(cells)}"
        )
    if len(text_rows) != rows:
        raise InputError(
            f"the position has {len(text_rows)} rows, but a {rows}x{cols} board has {rows}"
        )
    for number, row in enumerate(text_rows, 1):
        if len(row) != cols:
            raise InputError(
                f"row {number} of the position is {shown(row)}, "
                f"but a {rows}x{cols} board has {cols} columns"
            )
    return cells


def side_to_move(x: int, o: int, lines: tuple[int, ...], asked: object) -> str:
    """Whose turn it is. Either side may have begun. Refuses a position that cannot arise."""
    side = None if asked is None else asked.strip().lower() if isinstance(asked, str) else ""
    if side not in (None, "x", "o"):
        raise InputError(f"the side to move must be x or o, not {shown(asked)}")
    lead = x.bit_count() - o.bit_count()
    counts = f"x has {x.bit_count()} marks and o has {o.bit_count()}"
    if abs(lead) > 1:
        raise InputError(f"this position cannot arise: {counts}, but the sides take turns")
    if lead:
        behind = "o" if lead > 0 else "x"
        if side not in (None, behind):
            raise InputError(f"it cannot be {side}'s turn: {counts}")
        side = behind
    winner = _winner(x, o, lines)
    if winner and side == winner:
        raise InputError(f"this position cannot arise: play went on after {winner} had won")
    return side or ("o" if winner == "x" else "x")


def _winner(x: int, o: int, lines: tuple[int, ...]) -> str | None:
    of_x, of_o = ([line for line in lines if line & marks == line] for marks in (x, o))
    if of_x and of_o:
        raise InputError("this position cannot arise: both sides have won")
    winner = "x" if of_x else "o" if of_o else None
    if winner and not functools.reduce(operator.and_, of_x or of_o):
        raise InputError(f"this position cannot arise: no one move made all of {winner}'s lines")
    return winner
