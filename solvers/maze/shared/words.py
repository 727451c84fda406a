"""Bit planes as kernels see them: flat arrays of words, each a strip of 64 cells of one row."""

from ...core.bits import has, low_bits
from ...core.jit import jit
from ...core.planes import set_cell
from ...core.trace import note
from ...core.types import Bits, U64s

Word = int  # its index in a plane
BitCell = int  # the index of a cell's bit: 64 * its word + its place in that word


@jit
def words_in_row(width: int) -> int:
    return (width + 63) >> 6


@jit
def word_of(cell: BitCell) -> Word:
    return cell >> 6


@jit
def first_cells(count: int, word: Word) -> Bits:
    """Which cells of a row's word are among the first `count` of that row."""
    return low_bits(count - 64 * word)


@jit
def open_east(east: U64s, words: int, x: int, y: int) -> None:
    set_cell(east, words, x, y)
    note("wall", 64 * words * y + x, 64 * words * y + x + 1)


@jit
def open_south(south: U64s, words: int, x: int, y: int) -> None:
    set_cell(south, words, x, y)
    note("wall", 64 * words * y + x, 64 * words * (y + 1) + x)


@jit
def note_word(word: Word, words: int, visited: Bits, east: Bits, south: Bits) -> None:
    """For a trace: the cells that a carver settled at once, and their passages, one by one."""
    for cell in range(64 * word, 64 * word + 64):
        if has(visited, cell):
            note("node", cell)
        if has(east, cell):
            note("wall", cell, cell + 1)
        if has(south, cell):
            note("wall", cell, cell + 64 * words)
