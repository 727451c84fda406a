"""The order in which `frontier` takes the squares, and the choices that it has at each.

The board stands upright, with rows no longer than its columns. Each square in turn chooses its
links to the two rows below. The squares that are still waiting and may have links already form
the frontier, and each has a slot.

    x . x . v . . .     Taking the even columns from the left and then the odd ones from the
    . . . . . . . .     right brings in just one new square each time: the heir `h`, which
      .   .   h         takes over the slot of `v`. So two rows' worth of slots are enough, and
                        the chessboard's 16 fit one word at four bits each.

A profile says how many links each slot still needs, at two bits a slot. An open tour is counted
as a cycle through one or two extra slots that stand for the world beyond its ends.
"""

import functools
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...runtime import clock
from ..problems import Count

SLOTS = 16

# A choice is a row of these. It fits a profile whose bits under MASK are WANT, and in which the
# slots marked in NEEDY need a link. It adds DELTA, and joins the paths that end in two slots.
MASK, WANT, NEEDY, DELTA, ONE_END, OTHER_END, FIELDS = range(7)
Choices = NDArray[np.int64]


class Step(NamedTuple):
    forward: Choices
    backward: Choices  # the same, from the profile after to the profile before


class Sweep:
    """The steps for one problem, and the state before the first."""

    def __init__(self, problem: Count) -> None:
        self.width, self.length = sorted((problem.rows, problem.cols))
        self.start = problem.start
        if self.start and problem.rows < problem.cols:
            self.start = self.start[1], self.start[0]
        self.order = [*range(0, self.width, 2), *reversed(range(1, self.width, 2))]
        self.closed, self.odd = problem.closed, problem.size % 2 == 1
        outside = 2 * self.width
        self.profile, self.pairing = sum(2 << 2 * slot for slot in range(outside)), 0
        if not self.closed and self.odd and not self.start:  # both ends alike: one slot takes two
            self.profile |= 2 << 2 * outside
        elif not self.closed:  # two slots, each other's mates, take one each
            self.profile |= 0b0101 << 2 * outside
            self.pairing = 0x11 << 4 * outside

    def __len__(self) -> int:
        return self.width * self.length

    def __getitem__(self, index: int) -> Step:
        row, col = index // self.width, self.order[index % self.width]
        rows_below, is_start = min(2, self.length - 1 - row), (row, col) == self.start
        return _step(self.width, row % 4, col, rows_below, self._exit(row, col), is_start)

    def _exit(self, row: int, col: int) -> int | None:
        """The extra slot that a tour ending on this square is linked to, if one can end here."""
        outside, colour = 2 * self.width, (row + col) % 2
        if self.closed or (self.odd and colour):
            return None
        if not self.start:
            return outside + colour
        if (row, col) == self.start:
            return outside
        return outside + 1 if self.odd or colour != sum(self.start) % 2 else None


def _slot(width: int, row: int, col: int) -> int:
    return row % 2 * width + (min(col ^ 1, width - 1) if row & 2 else col)


@functools.cache
def _step(width: int, row: int, col: int, below: int, exit: int | None, is_start: bool) -> Step:
    with clock.untimed():
        own = _slot(width, row, col)
        targets = [
            _slot(width, row + down, col + right)
            for down, right in ((1, -2), (1, 2), (2, -1), (2, 1))
            if down <= below and 0 <= col + right < width
        ] + ([] if exit is None else [exit])
        forward, backward = [], []
        for need in range(3):
            for chosen in combinations(targets, need):
                if is_start and exit not in chosen:
                    continue
                heir_needs = (2 if below == 2 else 0) - (own in chosen)
                needy = sum(1 << 2 * slot for slot in chosen if slot != own)
                mask, before, after = (value << 2 * own for value in (3, need, heir_needs))
                ends = (*chosen, own, own)[:2]
                forward.append((mask, before, needy, after - before - needy, *ends))
                backward.append((mask | needy << 1, after, 0, before - after + needy, *ends))
        shape = len(forward), FIELDS
        tables = (np.array(rows, np.int64).reshape(shape) for rows in (forward, backward))
        return Step(*tables)
