"""Count by dynamic programming: sweep the board, and merge the part-tours that end alike.

What can still happen below the frontier depends only on the links that its squares need and on
which of them are the two ends of one path. So only the number of ways to each such state is
kept. `sweep` has the order of the squares and `layers` the layout of the states.

Most states near the end cannot be closed. A second sweep, backwards from the finished board and
over profiles alone, finds the viable ones, and the rest are never made.

The time is linear in the board's length and exponential in its width. A node is one state.
"""

import threading
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...interface import Result
from ...registry import solver
from ...runtime import trace
from ...runtime.budget import Budget, available_bytes, report_progress
from ..problems import Count
from ..search import layers
from ..search.layers import FIRST, GROUP, LOAD, SIZE
from ..search.sweep import SLOTS, Choices, Step, Sweep
from ..search.threads import share

_BATCH_WORDS = 2**19
_FULL_LIMB = 2**54  # one step multiplies a count by far less than the 2^10 that is left
_BACKWARD_ROWS = 6  # further from the end, nearly every profile is viable
_SURELY_FREE_BYTES = 2**26
_MOST_WORDS = 10**13

# Roughly, by closedness and width. The widest of each kind is extrapolated.
_LONG_BOARD_STATES = {
    True: {3: 80, 4: 500, 5: 25_000, 6: 500_000, 7: 12_000_000, 8: 300_000_000},
    False: {3: 400, 4: 4_500, 5: 180_000, 6: 3_000_000, 7: 75_000_000},
}

Profiles = NDArray[np.uint32]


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

    def spare(self, wanted_bytes: int) -> int:
        limit = (self.budget.memory_bytes or 2**63) - self.held_bytes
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
        total = (self.held_bytes + needed_bytes) / 2**20
        return MemoryError(f"its states need over {total:,.0f} MiB, which is more than it may use")


def _arcs(profiles: Profiles, choices: Choices, memory: _Memory) -> NDArray[np.uint64]:
    arcs = memory.array(len(profiles) * len(choices) + 1, np.uint64)
    arcs = arcs[: layers.list_arcs(profiles, len(profiles), choices, len(choices), arcs)]
    arcs.sort()
    return arcs


def _targets(arcs: NDArray[np.uint64], memory: _Memory) -> Profiles:
    profiles = memory.array(len(arcs), np.uint32)
    return profiles[: layers.list_profiles(arcs, len(arcs), profiles)].copy()


def _advance(
    old: Layer, step: Step, viable: Profiles | None, threads: int, memory: _Memory
) -> Layer:
    """The layer after one more square."""
    arcs, width = _arcs(old.profiles, step.forward, memory), old.states.shape[1]
    if viable is not None:
        arcs = arcs[: layers.keep_viable(arcs, len(arcs), viable, len(viable))]
    profiles = _targets(arcs, memory)
    groups = memory.array((len(profiles) + 1) * GROUP, np.int64).reshape(-1, GROUP)
    largest = layers.plan_groups(arcs, len(arcs), old.groups, groups)
    loads = groups[:, LOAD]

    def fill(first: int, last: int) -> tuple[NDArray[np.uint64], int]:
        states = np.empty((loads[last] - loads[first] + 1, width), np.uint64)
        table = np.full(1 << layers.table_bits(largest), -1, np.int32)
        inputs = (old.states, old.groups), arcs, step.forward, groups[first:], last - first
        made, top_limbs = layers.fill_groups(*inputs, states, width, table, memory.budget.flag)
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


def _count_cycles(sweep: Sweep, threads: int, budget: Budget) -> Result:
    groups = np.zeros((1, GROUP), np.int64)
    groups[0, SIZE] = 1
    states = np.array([[sweep.pairing, 1]], np.uint64)
    layer = Layer(np.array([sweep.profile], np.uint32), groups, states)
    viable = [np.zeros(1, np.uint32)]  # item n: the profiles that can be finished in n steps
    memory, nodes, peak = _Memory(budget), 0, 0
    for index in range(len(sweep)):
        report_progress(budget, index, len(sweep))
        left = len(sweep) - 1 - index
        held_bytes = layer.nbytes + sum(profiles.nbytes for profiles in viable)
        # The backward sweep goes on for as long as it is the cheaper one.
        while len(viable) <= min(left, _BACKWARD_ROWS * sweep.width) and not budget.expired:
            if 2 * len(viable[-1]) > len(layer.states):
                break
            memory.held_bytes = held_bytes
            choices = sweep[len(sweep) - len(viable)].backward
            viable.append(_targets(_arcs(viable[-1], choices, memory), memory))
            held_bytes += viable[-1].nbytes
        memory.held_bytes = held_bytes
        ahead = viable.pop() if len(viable) > left else None
        layer = _advance(layer, sweep[index], ahead, threads, memory)
        for _ in range(min(len(layer.states), trace.MAX_EVENTS + 1 - nodes) if trace.TRACED else 0):
            trace.note("node")  # a state stands on no one square
        nodes, peak = nodes + len(layer.states), max(peak, len(layer.states))
        if budget.expired or not len(layer.states):
            return Result(answer=0, nodes=nodes)
    cycles = int.from_bytes(layer.states[0, 1:].astype("<u8").tobytes(), "little")
    return Result(answer=cycles, nodes=nodes, figures={"peak_states": peak})


def _ruled_out(problem: Count) -> bool:
    """Too narrow to move about in, or the wrong colour: no sweep is needed to count these."""
    dark_start = problem.start is not None and sum(problem.start) % 2 == 1
    odd = problem.size % 2 == 1
    return min(problem.rows, problem.cols) < 3 or (odd and (problem.closed or dark_start))


def _limits(problem: Count) -> str | None:
    widest = SLOTS // 2 if problem.closed else SLOTS // 2 - 1
    if _ruled_out(problem):
        return None
    if min(problem.rows, problem.cols) > widest:
        kind = "closed" if problem.closed else "open"
        return f"out of reach: {kind} tours can be counted only where one side is at most {widest}"
    if _layer_words(problem) * problem.size > _MOST_WORDS:
        return "out of reach: counting a board this long would take a day or more"
    return None


def _layer_words(problem: Count) -> int:
    """A low guess at the largest layer of a long board. A count gains about a bit a square."""
    states = _LONG_BOARD_STATES[problem.closed][min(problem.rows, problem.cols)]
    return states * (2 + problem.size // 100)


@solver("count", "frontier", limits=_limits, unit="frontier state")
def frontier(problem: Count, budget: Budget, seed: int) -> Result:
    """Dynamic programming: sweep the board, and merge the part-tours that end alike."""
    if _ruled_out(problem):
        return Result(answer=int(problem.size == 1 and not problem.closed))
    if abs(problem.rows - problem.cols) >= 4:
        budget.reserve(2 * 8 * _layer_words(problem))  # better refused now than minutes later
    result = _count_cycles(Sweep(problem), problem.threads, budget)
    if not problem.closed and not problem.start:
        result.answer *= 2  # each path can be walked from either end
    return result
