"""The random walk of the two uniform carvers."""

from ...core.bits import ONE
from ...core.jit import jit
from ...core.rng import draw
from ...core.types import Bits, i64, u64
from .grid import Cell, Cells, Rng, Side

ROOT = 0x10  # the first cell of the tree: not FREE, not a guard, and with no side
NO_SPARE = ONE

_TOP = u64(1 << 62)
_TWO_BITS = u64(3)


@jit(inline=True)
def random_side(state: Rng, spare: Bits) -> tuple[Rng, Bits, Side]:
    """The next state and spare bits, and any of the four sides. One draw lasts for 31 steps."""
    if spare == NO_SPARE:
        state, word = draw(state)
        spare = (word >> 2) | _TOP  # a marker bit, which is all that is left in the end
    return state, spare >> 2, 1 << i64(spare & _TWO_BITS)


@jit
def can_enter(cells: Cells, cell: Cell) -> bool:
    """Is this neither a guard nor in the "42"?"""
    return cells[cell] != 0
