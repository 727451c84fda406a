"""Reflections and rotations of a bitboard, so that all images of a position share one entry.

`images` holds the number of symmetries, the number of bytes in a board, each symmetry's inverse,
and then for every byte of a board and each of its values the images under all symmetries.
"""

import functools
from typing import Any

from ...core import grid
from ...core.bits import ZERO
from ...core.jit import jit
from ...core.types import Bits, U64s, i64
from ...runtime.clock import untimed
from .width import width_of

_COUNT, _BYTES, _INVERSES, _TABLES = 0, 1, 8, 16


@functools.lru_cache(maxsize=16)
def images(rows: int, cols: int) -> Any:
    with untimed():
        maps, size = grid.symmetries(rows, cols), rows * cols
        byte_count = (size + 7) // 8
        words = [0] * (_TABLES + byte_count * 256 * 8)
        words[_COUNT], words[_BYTES] = len(maps), byte_count
        for symmetry, targets in enumerate(maps):
            words[_INVERSES + symmetry] = maps.index([targets.index(i) for i in range(size)])
            for byte in range(byte_count):
                moved = [0]
                for cell in range(8 * byte, 8 * byte + 8):
                    target = 1 << targets[cell] if cell < size else 0
                    moved += [cells | target for cells in moved]
                start = _TABLES + byte * 256 * 8 + symmetry
                words[start : start + 256 * 8 : 8] = moved
        return width_of(size).array(words)


@jit
def image(images: U64s, symmetry: int, cells: Bits) -> Bits:
    """The cells under one symmetry. Bits beyond the board are dropped."""
    moved = ZERO
    for byte in range(i64(images[_BYTES])):
        moved |= images[_TABLES + (byte * 256 + (i64(cells >> 8 * byte) & 255)) * 8 + symmetry]
    return moved


@jit
def original(images: U64s, symmetry: int, cells: Bits) -> Bits:
    """The cells whose image these are."""
    return image(images, i64(images[_INVERSES + symmetry]), cells)


@jit
def canonical(images: U64s, first: Bits, second: Bits) -> tuple[Bits, Bits, int]:
    """The least image of a pair of boards, and the symmetry that gives it."""
    least_first, least_second, least = image(images, 0, first), image(images, 0, second), 0
    for symmetry in range(1, i64(images[_COUNT])):
        moved_first = image(images, symmetry, first)
        if moved_first <= least_first:
            moved_second = image(images, symmetry, second)
            if moved_first < least_first or moved_second < least_second:
                least_first, least_second, least = moved_first, moved_second, symmetry
    return least_first, least_second, least
