"""Count by dynamic programming: sweep the board, and merge the part-tours that end alike.

The board stands upright, with rows no longer than its columns. Each square in turn chooses its
links to the two rows below. The squares that are still waiting and may have links already form
the frontier, and each has a slot.

    x . x . v . . .     Taking the even columns from the left and then the odd ones from the
    . . . . . . . .     right brings in just one new square each time: the heir `h`, which
      .   .   h         takes over the slot of `v`. So two rows' worth of slots are enough, and
                        the chessboard's 16 fit one word at four bits each.

What can still happen depends only on the state of the frontier, so only the number of ways to
each state is kept. A state is

    a profile   how many links each slot still needs, at two bits a slot, and
    a pairing   where the path that ends in each slot has its other end: slot ^ mate, at four
                bits a slot, so 0 where no path ends.

An open tour is counted as a cycle through the outside, which has two more slots in the profile
and none in the pairing. While only one of the tour's ends is linked to the outside, one path is
loose: it has a single end on the frontier, which is its own mate.

Most states near the end cannot be closed. A second sweep, backwards from the finished board and
over profiles alone, finds the viable ones, and the rest are never made.

The chessboard's open tours have layers too large to hold as they are. Those are kept packed, and
swept a slice at a time, half a row at once. Between two such stages a count can be saved.

The time is linear in the board's length and exponential in its width. A node is one state.
"""

import functools
import math
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, groupby, pairwise, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.bits import ZERO, lsb, msb, popcount
from ...core.jit import jit
from ...core.stop import Flag, stopped
from ...core.trace import TRACED, note
from ...core.types import Bits, I32s, I64s, U64s, i64, u64
from ...interface import Result
from ...registry import solver
from ...runtime import clock, trace
from ...runtime.budget import Budget, available_bytes, report_progress
from ..formats.checkpoint import Checkpoint, Piece, Standing
from ..problems import Count
from ..search.threads import share
from ..squares import Square

Slot = int
Profile = int
Profiles = NDArray[np.int64]
Choices = NDArray[np.int64]

SLOTS = 16
OUTSIDE = SLOTS  # and the slot after it

# The steps

# A choice is a row of these. It fits a profile whose bits under MASK are WANT, and in which the
# slots marked in NEEDY need a link. It adds DELTA, and joins the paths that end in two slots.
MASK, WANT, NEEDY, DELTA, ONE_END, OTHER_END, FIELDS = range(7)


class Step(NamedTuple):
    forward: Choices
    backward: Choices  # the same, from the profile after to the profile before
    takes_square: bool = True  # off the frontier, for its heir to come in


class Sweep:
    """The steps for one problem, one for each square, and the profile before the first."""

    def __init__(self, problem: Count) -> None:
        self.width, self.length = sorted((problem.rows, problem.cols))
        self.start = problem.start
        self.strides = (1, problem.cols) if problem.rows < problem.cols else (problem.cols, 1)
        if self.start and problem.rows < problem.cols:
            self.start = self.start[1], self.start[0]
        self.order = [*range(0, self.width, 2), *reversed(range(1, self.width, 2))]
        self.closed, self.odd = problem.closed, problem.size % 2 == 1
        self.profile = sum(2 << 2 * slot for slot in range(2 * self.width))
        if not self.closed:  # where both ends are alike, one slot takes the two
            self.profile |= (2 if self.odd and not self.start else 0b0101) << 2 * OUTSIDE
        self.tours_per_cycle = 1 if self.closed or self.start else 2  # walked from either end

    def __len__(self) -> int:
        return self.width * self.length

    def __getitem__(self, index: int) -> Step:
        row, col = self.square(index)
        rows_below, is_start = min(2, self.length - 1 - row), (row, col) == self.start
        return _step(self.width, row % 4, col, rows_below, self._exit(row, col), is_start)

    def square(self, index: int) -> Square:
        """Whose turn it is."""
        return index // self.width, self.order[index % self.width]

    def number(self, row: int, col: int) -> int:
        """A square's index on the board as it was given."""
        return row * self.strides[0] + col * self.strides[1]

    def _exit(self, row: int, col: int) -> Slot | None:
        """The outside slot that a tour ending on this square is linked to, if one can end here."""
        colour = (row + col) % 2
        if self.closed or (self.odd and colour):
            return None
        if not self.start:
            return OUTSIDE + colour
        if (row, col) == self.start:
            return OUTSIDE
        return OUTSIDE + 1 if self.odd or colour != sum(self.start) % 2 else None


class SymmetricSweep(Sweep):
    """The open tours of a square board of even side, with about half the states.

    s . s . s . s .     A symmetry takes any start to one of these, which then counts for all the
    . s . s . s . .     squares that it stands for. The tour ends on the other colour. A start is
    . . s . s . . .     linked to the outside in a step of its own as soon as it is on the
    . . . s . . . .     frontier, so the choice is over before the layers are large.
    """

    def __init__(self, problem: Count) -> None:
        super().__init__(problem)
        side, steps = self.width, []
        given = [self.start] if self.start else product(range(side), range(side))
        starts = Counter(self._representative(*square) for square in given)
        self.tours_per_cycle = math.gcd(*starts.values())
        entered = list(product(range(2), range(side)))
        for row, col in product(range(side), self.order):
            for start in filter(starts.__contains__, entered):
                weight = starts.pop(start) // self.tours_per_cycle
                steps.append(((row, col), _start_step(_slot(side, *start), weight, not starts)))
            exit = OUTSIDE + 1 if (row + col) % 2 else None
            step = _step(side, row % 4, col, min(2, side - 1 - row), exit, False)
            steps.append(((row, col), step))
            entered = [_heir(side, row, col)]
        self.steps = steps

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, index: int) -> Step:
        return self.steps[index][1]

    def square(self, index: int) -> Square:
        return self.steps[index][0]

    def _representative(self, row: int, col: int) -> Square:
        last = self.width - 1
        row, col = sorted((min(row, last - row), min(col, last - col)))
        return row, last - col if (row + col) % 2 else col


def _heir(width: int, row: int, col: int) -> Square:
    return row + 2, min(col ^ 1, width - 1)


def _slot(width: int, row: int, col: int) -> Slot:
    return row % 2 * width + (_heir(width, row, col)[1] if row & 2 else col)


@functools.cache
def _step(width: int, row: int, col: int, below: int, exit: Slot | None, is_start: bool) -> Step:
    """Each way for a square to get the links that it still needs."""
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
                ends = sorted((*chosen, own, own)[:2])  # the outside comes second
                forward.append((mask, before, needy, after - before - needy, *ends))
                backward.append((mask | needy << 1, after, 0, before - after + needy, *ends))
        return Step(_choices(forward), _choices(backward))


def _start_step(slot: Slot, weight: int, is_last: bool) -> Step:
    """A square is the start, in `weight` equal choices, or is not. After the last, one must be."""
    own, outside = 1 << 2 * slot, 1 << 2 * OUTSIDE
    is_not = outside * is_last, 0, 0, 0, slot, slot
    forward = 0, 0, own | outside, -own - outside, slot, OUTSIDE
    backward = 2 * own | outside, 0, 0, own + outside, slot, OUTSIDE
    return Step(_choices([is_not, *[forward] * weight]), _choices([is_not, backward]), False)


def _choices(rows: list[tuple[int, ...]]) -> Choices:
    return np.array(rows, np.int64).reshape(len(rows), FIELDS)


# From profiles to profiles

# Profiles are stepped first, as arcs. Sorting those brings together all that leads to one profile.
#
#     | new profile: 36 | choice: 4 | index of the old profile: 24 |
Arc = Bits


@jit
def _profile_of(arc: Arc) -> Profile:
    return i64(arc >> 28)


@jit
def _choice_of(arc: Arc) -> int:
    return i64(arc >> 24) & 15


@jit
def _group_of(arc: Arc) -> int:
    return i64(arc) & (2**24 - 1)


@jit
def _list_arcs(profiles: I64s, length: int, choices: I64s, count: int, arcs: U64s) -> int:
    """Every choice that fits every profile. Returns how many; `arcs` needs room for one more."""
    total = 0
    for number in range(count):
        choice = choices[number * FIELDS :]
        mask, want, needy, delta = choice[MASK], choice[WANT], choice[NEEDY], choice[DELTA]
        for index in range(length):
            profile = profiles[index]
            arcs[total] = (profile + delta) << 28 | number << 24 | index
            in_need = profile | profile >> 1  # a slot's low bit: does it need any link?
            total += (profile & mask == want) & (in_need & needy == needy)
    return total


@jit
def _keep_viable(arcs: U64s, length: int, viable: I64s, count: int) -> int:
    """Keep the arcs that lead to a viable profile, and return how many. Both lists are sorted."""
    kept = index = cursor = 0
    while index < length and cursor < count:
        arcs[kept] = arc = arcs[index]
        profile, candidate = _profile_of(arc), viable[cursor]
        kept += profile == candidate
        index += profile <= candidate
        cursor += profile > candidate
    return kept


@jit
def _list_profiles(arcs: U64s, length: int, profiles: I64s) -> int:
    """The different profiles that sorted arcs lead to. Returns how many."""
    count, last = 0, -1
    for index in range(length):
        profiles[count] = profile = _profile_of(arcs[index])
        count += profile != last
        last = profile
    return count


# From states to states

# A layer keeps its states grouped by profile, each as a pairing and then its count in 64-bit
# limbs. A new group is made in one go, with a hash table small enough to stay in the cache.
#
# A group is a row of these. ARCS and LOAD are running totals over the groups before it: of the
# arcs that lead to them, and of the old states on those arcs.
FIRST, SIZE, ARCS, LOAD, GROUP = range(5)

_GOLDEN = u64(0x9E3779B97F4A7C15)
_NO_LOOP = -1


@jit
def _plan_groups(arcs: U64s, length: int, old_groups: I64s, groups: I64s) -> int:
    """Fill in the running totals, with a last row for all. Returns the largest group's load."""
    row = load = largest = 0
    groups[ARCS] = groups[LOAD] = 0
    for index in range(length):
        if index == 0 or _profile_of(arcs[index]) != _profile_of(arcs[index - 1]):
            row += GROUP
        load += old_groups[_group_of(arcs[index]) * GROUP + SIZE]
        groups[row + ARCS], groups[row + LOAD] = index + 1, load
        largest = max(largest, load - groups[row - GROUP + LOAD])
    return largest


@jit
def _table_bits(load: int) -> int:
    """A table of this many bits is at most a quarter full, so most probes are the last."""
    return msb(u64(load | 1)) + 3


@jit(inline=True)
def _joined(pairing: Bits, one: Slot, other: Slot, profile: Profile) -> tuple[Bits, Slot]:
    """The pairing once two slots are linked, and the mate that the first one had."""
    to_one, to_other = i64(pairing >> 4 * one) & 15, i64(pairing >> 4 * other) & 15
    mate, other_mate = one ^ to_one, other ^ to_other
    # A slot that is its own mate is loose if it needs one link, and untouched if it needs two.
    is_loose = (to_one < profile >> 2 * one & 1) | (to_other < profile >> 2 * other & 1)
    apart = 0 if is_loose else mate ^ other_mate
    pairing ^= u64(to_one << 4 * one ^ to_other << 4 * other)
    return pairing ^ u64((to_one ^ apart) << 4 * mate ^ (to_other ^ apart) << 4 * other_mate), mate


@jit
def _path_ends(profile: Profile) -> Bits:
    """The lowest of a pairing's four bits, for each slot that needs one link."""
    ends = profile & 0x55555555
    ends = (ends | ends << 16) & 0x0000FFFF0000FFFF
    ends = (ends | ends << 8) & 0x00FF00FF00FF00FF
    ends = (ends | ends << 4) & 0x0F0F0F0F0F0F0F0F
    return u64((ends | ends << 2) & 0x1111111111111111)


@jit(inline=True)
def _led_outside(pairing: Bits, one: Slot, ends: Bits) -> tuple[Bits, Slot]:
    """The pairing once a slot is linked to the outside, and the slot that was loose, or SLOTS."""
    mated = pairing | pairing >> 2
    loose = lsb(ends & ~(mated | mated >> 1)) >> 2
    to_one = i64(pairing >> 4 * one) & 15
    mate = one ^ to_one
    apart = 0 if loose == SLOTS else mate ^ loose
    change = to_one << 4 * one ^ (to_one ^ apart) << 4 * mate ^ apart << 4 * (loose & 15)
    return pairing ^ u64(change), loose


@jit(inline=True)
def _add_state(
    states: U64s, width: int, first: int, end: int, table: I32s, bits: int, key: Bits, old: U64s
) -> tuple[int, Bits]:
    """Add an old state's count to its new pairing. Gives the group's end and the top limb.

    The pairing is written past the end beforehand, so that new and known ones take one path.
    A table entry below `first` is left from an earlier group, and so is as good as empty.
    """
    states[end * width] = key
    for limb in range(1, width):
        states[end * width + limb] = ZERO
    probe = i64(key * _GOLDEN >> 64 - bits)  # Fibonacci hashing
    while True:
        index = table[probe] if table[probe] >= first else end
        if states[index * width] == key:
            break
        probe = (probe + 1) & ((1 << bits) - 1)
    table[probe] = index
    carry = total = ZERO
    for limb in range(1, width):
        addend = old[limb] + carry
        states[index * width + limb] = total = states[index * width + limb] + addend
        carry = u64((addend < carry) | (total < addend))
    return end + (index == end), total


@jit(inline=True)
def _fill(
    old: tuple[U64s, I64s],
    arcs: U64s,
    choices: I64s,
    groups: I64s,
    count: int,
    states: U64s,
    width: int,
    table: I32s,
    flag: Flag,
) -> tuple[int, Bits]:
    (old_states, old_groups), end, top_limbs = old, 0, ZERO
    for _ in range(count):
        first, bits = end, _table_bits(groups[GROUP + LOAD] - groups[LOAD])
        for index in range(groups[ARCS], groups[GROUP + ARCS]):
            arc = arcs[index]
            choice = choices[_choice_of(arc) * FIELDS :]
            source = old_groups[_group_of(arc) * GROUP :]
            one, other = choice[ONE_END], choice[OTHER_END]
            profile = _profile_of(arc) - choice[DELTA]
            places = range(source[FIRST], source[FIRST] + source[SIZE])
            # Linking a path's two ends makes a loop, which only the last link of all may do.
            may_loop = one == other or _profile_of(arc) == 0
            if other < OUTSIDE:
                loop = _NO_LOOP if may_loop else other
                for place in places:
                    state = old_states[place * width :]
                    key, mate = _joined(state[0], one, other, profile)
                    if mate != loop:
                        end, top = _add_state(states, width, first, end, table, bits, key, state)
                        top_limbs |= top
            else:
                loop, ends = _NO_LOOP if may_loop else one, _path_ends(profile)
                for place in places:
                    state = old_states[place * width :]
                    key, loose = _led_outside(state[0], one, ends)
                    if loose != loop:
                        end, top = _add_state(states, width, first, end, table, bits, key, state)
                        top_limbs |= top
        groups[FIRST], groups[SIZE] = first, end - first
        groups = groups[GROUP:]
        if stopped(flag):
            break
    return end, top_limbs


@jit
def _fill_groups(
    old: tuple[U64s, I64s],
    arcs: U64s,
    choices: I64s,
    groups: I64s,
    count: int,
    states: U64s,
    width: int,
    table: I32s,
    flag: Flag,
) -> tuple[int, Bits]:
    """Make the states of `count` groups. Returns how many, and the union of their top limbs."""
    if width == 2:  # the usual case gets code of its own, without the loops over limbs
        return _fill(old, arcs, choices, groups, count, states, 2, table, flag)
    return _fill(old, arcs, choices, groups, count, states, width, table, flag)


# From layer to layer

_BATCH_WORDS = 2**19
_FULL_LIMB = 2**54  # one step multiplies a count by far less than the 2^10 that is left
_BACKWARD_ROWS = 6  # further from the end, nearly every profile is viable
_SURELY_FREE_BYTES = 2**26
_FINISHED = np.zeros(1, np.int64)  # the one profile after the last step


class Layer(NamedTuple):
    profiles: Profiles
    groups: NDArray[np.int64]
    states: NDArray[np.uint64]

    @property
    def nbytes(self) -> int:
        return self.profiles.nbytes + self.groups.nbytes + self.states.nbytes


class _Memory:
    """Hands out arrays while they fit the budget beside those that are still held."""

    def __init__(self, budget: Budget) -> None:
        self.budget, self.held_bytes = budget, 0
        self.packed_bytes = 0  # held all through a slice's sweep

    def spare(self, wanted_bytes: int) -> int:
        limit = (self.budget.memory_bytes or 2**63) - self.held_bytes - self.packed_bytes
        if wanted_bytes > _SURELY_FREE_BYTES:
            limit = min(limit, available_bytes(self.budget))
        return max(0, min(wanted_bytes, limit))

    def take(self, needed_bytes: int) -> None:
        if self.spare(needed_bytes) < needed_bytes:
            raise self.exhausted(needed_bytes)
        self.held_bytes += needed_bytes

    def array(self, length: int, kind: Any) -> NDArray[Any]:
        self.take(length * np.dtype(kind).itemsize)
        return np.empty(length, kind)

    def exhausted(self, needed_bytes: int) -> MemoryError:
        total = (self.held_bytes + self.packed_bytes + needed_bytes) / 2**20
        return MemoryError(f"its states need over {total:,.0f} MiB, which is more than it may use")


def _arcs(profiles: Profiles, choices: Choices, memory: _Memory) -> NDArray[np.uint64]:
    arcs = memory.array(len(profiles) * len(choices) + 1, np.uint64)
    arcs = arcs[: _list_arcs(profiles, len(profiles), choices, len(choices), arcs)]
    arcs.sort()
    return arcs


def _targets(arcs: NDArray[np.uint64], memory: _Memory) -> Profiles:
    profiles = memory.array(len(arcs), np.int64)
    return profiles[: _list_profiles(arcs, len(arcs), profiles)].copy()


def _advance(
    old: Layer, step: Step, viable: Profiles | None, threads: int, memory: _Memory
) -> Layer:
    """The layer after one more square."""
    arcs, width = _arcs(old.profiles, step.forward, memory), old.states.shape[1]
    if viable is not None:
        arcs = arcs[: _keep_viable(arcs, len(arcs), viable, len(viable))]
    profiles = _targets(arcs, memory)
    groups = memory.array((len(profiles) + 1) * GROUP, np.int64).reshape(-1, GROUP)
    largest = _plan_groups(arcs, len(arcs), old.groups, groups)
    loads = groups[:, LOAD]

    def fill(first: int, last: int) -> tuple[NDArray[np.uint64], int]:
        states = np.empty((loads[last] - loads[first] + 1, width), np.uint64)
        table = np.full(1 << _table_bits(largest), -1, np.int32)
        inputs = (old.states, old.groups), arcs, step.forward, groups[first:], last - first
        made, top_limbs = _fill_groups(*inputs, states, width, table, memory.budget.flag)
        return states[:made], top_limbs

    load, batch = int(loads[-1]), max(1, _BATCH_WORDS // width)
    memory.take(threads * (8 * width * min(load, batch + largest) + 32 * largest))
    if load <= batch:
        states, top_limbs = fill(0, len(profiles))
    else:
        # How many states merge is not known beforehand. Pages that stay unwritten cost nothing.
        states = np.empty((memory.spare(8 * width * load) // (8 * width), width), np.uint64)
        end, lock = 0, threading.Lock()

        def fill_and_store(span: tuple[int, int]) -> int:
            nonlocal end
            if end > len(states) or memory.budget.expired:
                return 0
            made, top_limbs = fill(*span)
            with lock:
                first, end = end, end + len(made)
            if first + len(made) <= len(states):
                states[first : first + len(made)] = made
                groups[span[0] : span[1], FIRST] += first
            return top_limbs

        cuts = np.searchsorted(loads, range(batch, load, batch)).tolist()
        spans = pairwise(sorted({0, *cuts, len(profiles)}))
        top_limbs = max(share(fill_and_store, spans, threads))
        if end > len(states):
            raise memory.exhausted(states.nbytes)
        states.resize((end, width), refcheck=False)
    if top_limbs >= _FULL_LIMB:
        memory.take(states.nbytes + 8 * (width + 1) * len(states))
        states = np.pad(states, ((0, 0), (0, 1)))
    return Layer(profiles, groups, states)


def _step_back(viable: Profiles, step: Step, memory: _Memory) -> Profiles:
    return _targets(_arcs(viable, step.backward, memory), memory)


def _layers(
    sweep: Sweep, span: range, layer: Layer, goals: Profiles | None, threads: int, memory: _Memory
) -> Iterator[Layer]:
    """The layer after each step of a span, at whose end only `goals` are viable, if given."""
    viable = [] if goals is None else [goals]  # item n: the profiles n steps before a goal
    for index in span:
        left = span.stop - 1 - index
        held_bytes = layer.nbytes + sum(profiles.nbytes for profiles in viable)
        # The backward sweep goes on for as long as it is the cheaper one.
        while 0 < len(viable) <= min(left, _BACKWARD_ROWS * sweep.width):
            if 2 * len(viable[-1]) > len(layer.states) or memory.budget.expired:
                break
            memory.held_bytes = held_bytes
            viable.append(_step_back(viable[-1], sweep[span.stop - len(viable)], memory))
            held_bytes += viable[-1].nbytes
        memory.held_bytes = held_bytes
        ahead = viable.pop() if len(viable) > left else None
        layer = _advance(layer, sweep[index], ahead, threads, memory)
        if TRACED and not trace.is_full():
            _note_layer(sweep, index, layer)
        yield layer
        if memory.budget.expired or not len(layer.states):
            return


def _first_layer(sweep: Sweep) -> Layer:
    groups = np.zeros((1, GROUP), np.int64)
    groups[0, SIZE] = 1
    return Layer(np.array([sweep.profile], np.int64), groups, np.array([[0, 1]], np.uint64))


def _result(sweep: Sweep, last: Layer, nodes: int, peak: int) -> Result:
    """The last layer has one state, or none."""
    cycles = int.from_bytes(last.states[:1, 1:].astype("<u8").tobytes(), "little")
    return Result(answer=cycles * sweep.tours_per_cycle, nodes=nodes, figures={"peak_states": peak})


def _count_whole(sweep: Sweep, threads: int, budget: Budget) -> Result:
    layer, nodes, peak = _first_layer(sweep), 0, 0
    layers = _layers(sweep, range(len(sweep)), layer, _FINISHED, threads, _Memory(budget))
    for done, layer in enumerate(layers, 1):
        report_progress(budget, done, len(sweep))
        nodes, peak = nodes + len(layer.states), max(peak, len(layer.states))
    return _result(sweep, layer, nodes, peak)


# Notes for a trace


def _note_layer(sweep: Sweep, index: int, layer: Layer) -> None:
    """Note the frontier after a step, and then each state with the two ends of its paths."""
    row, col = sweep.square(index)
    taken = sweep.order[: sweep.order.index(col) + sweep[index].takes_square]
    squares = np.zeros(SLOTS, np.int64)  # by slot
    for each in sweep.order:
        for square in (
            (_heir(sweep.width, row, each) if each in taken else (row, each)),
            (row + 1, each),
        ):
            if square[0] < sweep.length:
                squares[_slot(sweep.width, *square)] = number = sweep.number(*square)
                note("reached", number)
    count, width = layer.states[: trace.MAX_EVENTS].shape
    _note_states(layer.states, count, width, sweep.number(row, col), squares)


@jit
def _note_states(states: U64s, count: int, width: int, at: int, squares: I64s) -> None:
    shown = ZERO
    for index in range(count + 1):
        pairing = states[index * width] if index < count else ZERO  # the last clears the board
        for slot in range(SLOTS):
            old, new = slot ^ i64(shown >> 4 * slot) & 15, slot ^ i64(pairing >> 4 * slot) & 15
            if new != old and old > slot:
                note("wall-closed", squares[slot], squares[old])
            if new != old and new > slot:
                note("wall", squares[slot], squares[new])
        shown = pairing
        if index < count:
            note("node", at)


# Packed states

# A piece is some groups as a stream of bits, about a quarter of their size in a layer.
#
#     piece   | groups: 64 | states: 64 | width: 64 | group ...
#     group   | profile: 36 | size: 28 | bits of its largest limb: 7 | state ...
#     state   | for each path, from the lowest slot up, its first end's four bits | limb ...
GROUPS, STATES, WIDTH, HEADER = range(4)


@jit(inline=True)
def _put(words: U64s, at: int, value: Bits, bits: int) -> int:
    """Append to a stream that is `at` bits long, and give its new length."""
    words[at >> 6] |= value << (at & 63)
    words[(at >> 6) + 1] = value >> 1 >> 63 - (at & 63)
    return at + bits


@jit(inline=True)
def _get(words: U64s, at: int, bits: int) -> tuple[Bits, int]:
    value = words[at >> 6] >> (at & 63) | words[(at >> 6) + 1] << 1 << 63 - (at & 63)
    return value & ~ZERO >> 1 >> 63 - bits if bits < 64 else value, at + bits


@jit
def _pack_groups(layer: tuple[I64s, I64s, U64s], chosen: I64s, piece: U64s) -> int:
    """Write the chosen groups after a piece's header, and return its length in words."""
    (profiles, groups, all_states), width, at = layer, i64(piece[WIDTH]), 64 * HEADER
    piece[HEADER] = ZERO
    for number in range(i64(piece[GROUPS])):
        profile, group = profiles[chosen[number]], groups[chosen[number] * GROUP :]
        states, size, limbs = all_states[group[FIRST] * width :], group[SIZE], u64(1)
        for index in range(size):
            for limb in range(1, width):
                limbs |= states[index * width + limb]
        ends, bits = _path_ends(profile), msb(limbs) + 1
        paths = (popcount(ends) + 1) // 2
        at = _put(piece, at, u64(profile << 28 | size), 64)
        at = _put(piece, at, u64(bits), 7)
        for index in range(size):
            pairing, left, code = states[index * width], ends, 0
            for path in range(paths):
                place = lsb(left)
                apart = i64(pairing >> place) & 15
                code |= apart << 4 * path
                left &= ~u64(1 << place | 1 << (place ^ 4 * apart))
            at = _put(piece, at, u64(code), 4 * paths)
            for limb in range(1, width):
                at = _put(piece, at, states[index * width + limb], bits)
    return (at >> 6) + 2


@jit
def _unpack_groups(piece: U64s, layer: tuple[I64s, I64s, U64s], first: int, width: int) -> None:
    """Write a piece's groups into a layer, with their states from number `first` on."""
    (profiles, groups, states), limbs, at = layer, i64(piece[WIDTH]), 64 * HEADER
    for number in range(i64(piece[GROUPS])):
        head, at = _get(piece, at, 64)
        bits, at = _get(piece, at, 7)
        profile, size = i64(head >> 28), i64(head) & (2**28 - 1)
        profiles[number] = profile
        groups[number * GROUP + FIRST], groups[number * GROUP + SIZE] = first, size
        ends = _path_ends(profile)
        paths = (popcount(ends) + 1) // 2
        for index in range(first, first + size):
            code, at = _get(piece, at, 4 * paths)
            pairing, left = ZERO, ends
            for path in range(paths):
                place, apart = lsb(left), i64(code >> 4 * path) & 15
                pairing |= u64(apart << place | apart << (place ^ 4 * apart))
                left &= ~u64(1 << place | 1 << (place ^ 4 * apart))
            states[index * width] = pairing
            for limb in range(1, limbs):
                states[index * width + limb], at = _get(piece, at, i64(bits))
            for limb in range(limbs, width):
                states[index * width + limb] = ZERO
        first += size


def _pack(layer: Layer, key_mask: int, threads: int) -> list[Piece]:
    """A piece for each slice that the layer has states of."""
    width, sizes = layer.states.shape[1], layer.groups[: len(layer.profiles), SIZE]
    filled = np.flatnonzero(sizes)
    keys = layer.profiles[filled] & key_mask

    def pack(key: int) -> Piece:
        chosen = filled[keys == key]
        states = int(sizes[chosen].sum())
        piece = np.empty(HEADER + 2 * len(chosen) + states * width + 2, np.uint64)
        piece[:HEADER] = len(chosen), states, width
        return piece[: _pack_groups(layer[:], chosen, piece)].copy()

    return share(pack, np.unique(keys).tolist(), threads)


def _unpack(pieces: list[Piece], threads: int, memory: _Memory) -> Layer:
    headers = np.array([piece[:HEADER] for piece in pieces], np.int64).reshape(-1, HEADER)
    groups, states, _ = np.cumsum([(0, 0, 0), *headers], axis=0).T.tolist()
    width = int(headers[:, WIDTH].max(initial=2))
    layer = Layer(
        memory.array(groups[-1], np.int64),
        memory.array(groups[-1] * GROUP, np.int64).reshape(-1, GROUP),
        memory.array(states[-1] * width, np.uint64).reshape(-1, width),
    )

    def unpack(number: int) -> None:
        rest = layer.profiles[groups[number] :], layer.groups[groups[number] :], layer.states
        _unpack_groups(pieces[number], rest, states[number], width)

    share(unpack, range(len(pieces)), threads)
    return layer


# From stage to stage

# The even squares of a row, like the odd ones, leave half of the slots alone. States that differ
# in what those slots need cannot merge in that stage, so its slices are swept apart at no loss.
_KEY_SLOTS = 4
_GOAL_ROWS = 5


def _stages(sweep: Sweep) -> list[range]:
    half_rows = ((row, col % 2) for row, col in map(sweep.square, range(len(sweep))))
    cuts = np.cumsum([0, *(len(list(steps)) for _, steps in groupby(half_rows))]).tolist()
    return [range(*ends) for ends in pairwise(cuts)]


def _key_mask(sweep: Sweep, stage: range) -> int:
    """The bits of a profile that name its slice."""
    ends = np.concatenate([sweep[index].forward[:, [ONE_END, OTHER_END]] for index in stage])
    alone = sorted(set(range(2 * sweep.width)) - set(ends.flat))
    return sum(3 << 2 * slot for slot in alone[:_KEY_SLOTS])


def _goals(sweep: Sweep, stages: list[range], memory: _Memory) -> dict[range, Profiles]:
    """The viable profiles at the ends of the last stages."""
    goals = {stages[-1]: _FINISHED}
    for later, earlier in pairwise(stages[: -2 * _GOAL_ROWS - 1 : -1]):
        viable = goals[later]
        for index in reversed(later):
            if memory.budget.expired:
                return goals
            memory.held_bytes = sum(profiles.nbytes for profiles in (viable, *goals.values()))
            viable = _step_back(viable, sweep[index], memory)
        goals[earlier] = viable
    return goals


def _count_in_slices(sweep: Sweep, threads: int, budget: Budget, saves: Checkpoint) -> Result:
    stages, memory = _stages(sweep), _Memory(budget)
    done, nodes, peak, pieces = saves.load() or (0, 0, 0, _pack(_first_layer(sweep), 0, 1))
    resumed = f"resumed after {done} of {len(stages)} stages, whose time is left out" * (done > 0)
    saves.save_if_due(Standing(done, nodes, peak, pieces))
    goals = _goals(sweep, stages[done:], memory)
    for stage, later in zip(stages[done:], [*stages[done + 1 :], None], strict=True):
        key_mask, later_mask = _key_mask(sweep, stage), _key_mask(sweep, later) if later else 0
        viable = goals.pop(stage, None)
        memory.packed_bytes = sum(each.nbytes for each in (*pieces, *goals.values()))
        slices = defaultdict(list)
        while pieces:  # each is freed once it is swept
            slices[int(pieces[-1][HEADER]) >> 28 & key_mask].append(pieces.pop())
        sizes, total = np.zeros(len(stage), np.int64), len(slices)
        while slices:
            report_progress(budget, (done + 1) * total - len(slices), len(stages) * total)
            key, memory.held_bytes = next(iter(slices)), 0
            layer = _unpack(slices[key], threads, memory)
            memory.packed_bytes -= sum(piece.nbytes for piece in slices.pop(key))
            ahead = None if viable is None else viable[viable & key_mask == key]
            layers = _layers(sweep, stage, layer, ahead, threads, memory)
            for step, layer in enumerate(layers):
                sizes[step] += len(layer.states)
            if budget.expired:
                return Result("timeout", nodes=nodes + int(sizes.sum()))
            made = _pack(layer, later_mask, threads)
            pieces += made
            memory.packed_bytes += sum(piece.nbytes for piece in made)
        done, nodes, peak = done + 1, nodes + int(sizes.sum()), max(peak, int(sizes.max()))
        if later:
            saves.save_if_due(Standing(done, nodes, peak, pieces))
    result = _result(sweep, _unpack(pieces, 1, memory), nodes, peak)
    saves.remove()
    result.message = resumed
    return result


# The solver

_MOST_WORDS = 10**13

# Roughly, by closedness and width. The widest of each kind is extrapolated.
_LONG_BOARD_STATES = {
    True: {3: 80, 4: 500, 5: 25_000, 6: 500_000, 7: 12_000_000, 8: 300_000_000},
    False: {3: 400, 4: 4_500, 5: 180_000, 6: 3_000_000, 7: 75_000_000},
}


def _ruled_out(problem: Count) -> bool:
    """Too narrow to move about in, or the wrong colour: no sweep is needed to count these."""
    dark_start = problem.start is not None and sum(problem.start) % 2 == 1
    odd = problem.size % 2 == 1
    return min(problem.rows, problem.cols) < 3 or (odd and (problem.closed or dark_start))


def _is_open_chessboard(problem: Count) -> bool:
    return not problem.closed and problem.rows == problem.cols == SLOTS // 2


def _limits(problem: Count) -> str | None:
    widest = SLOTS // 2 if problem.closed else SLOTS // 2 - 1
    if _ruled_out(problem) or _is_open_chessboard(problem):
        return None
    if min(problem.rows, problem.cols) > widest:
        kind, also = ("closed", "") if problem.closed else ("open", ", and on 8x8")
        where = f"where one side is at most {widest}{also}"
        return f"out of reach: {kind} tours can be counted only {where}"
    if _layer_words(problem) * problem.size > _MOST_WORDS:
        return "out of reach: counting a board this long would take a day or more"
    return None


def _layer_words(problem: Count) -> int:
    """A low guess at the largest layer of a long board. A count gains about a bit a square."""
    states = _LONG_BOARD_STATES[problem.closed][min(problem.rows, problem.cols)]
    return states * (2 + problem.size // 100)


@solver("count", "frontier", limits=_limits, unit="frontier state")
def frontier(problem: Count, budget: Budget, seed: int, *, checkpoint: str = "") -> Result:
    """Dynamic programming: sweep the board, and merge the part-tours that end alike."""
    if _ruled_out(problem):
        return Result(answer=int(problem.size == 1 and not problem.closed))
    if abs(problem.rows - problem.cols) >= 4:
        budget.reserve(2 * 8 * _layer_words(problem))  # better refused now than minutes later
    sweep = SymmetricSweep(problem) if _is_open_chessboard(problem) else Sweep(problem)
    if checkpoint or _is_open_chessboard(problem):
        saves = Checkpoint(Path(checkpoint) if checkpoint else None, problem)
        return _count_in_slices(sweep, problem.threads, budget, saves)
    return _count_whole(sweep, problem.threads, budget)
