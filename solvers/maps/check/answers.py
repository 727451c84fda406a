"""Holding paths to the rules: legal, there wherever one exists, and as short as can be."""

import functools
import math
import weakref
from collections.abc import Iterator
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from ...errors import WrongAnswer
from ...interface import Verified
from ..paths import Paths
from ..regions import label_regions
from ..scenario import Scenario, queries_text
from .cheaper import CheaperSearch
from .shorter import ShorterSearch
from .walking import first_fault

Lengths = NDArray[np.float64]

_EQUAL = 1e-9  # lengths that differ by a smaller share are the same
_SIX_DIGITS = 6e-6  # how far off a length in a Moving AI scenario may be

# The shortest lengths that a search has confirmed, so that each rival does not wait for it again.
_confirmed: weakref.WeakKeyDictionary[Scenario, Lengths] = weakref.WeakKeyDictionary()


def check_paths(paths: Paths, moves: int, shortest: bool) -> Verified:
    scenario = paths.scenario
    if fault := first_fault(paths, moves):
        _refuse(scenario, fault[0], f"the path {fault[1]}")
    check_no_path(scenario, np.flatnonzero(paths.sizes == 0))
    if not shortest:
        return "certificate"
    lengths = np.array(paths.lengths, np.float64)  # NaN where there is no path
    if moves == 8 and _all_match(lengths, scenario.asked.stated):
        return "published"
    _check_shortest(scenario, moves, lengths)
    return "certificate"


def disputes(scenario: Scenario, moves: int, shortest: Lengths) -> Iterator[str]:
    """Where a scenario contradicts checked lengths, by more than older ones are rounded.

    It states lengths for 8-way moves, so a 4-way path contradicts it only by being shorter.
    """
    if (stated := scenario.asked.stated) is None:
        return
    excess = stated - np.nan_to_num(shortest, nan=0)
    faults = (np.abs(excess) if moves == 8 else excess) > 0.051 + 2e-4 * stated
    if len(queries := np.flatnonzero(faults & scenario.is_posed)):
        length = shortest[queries[0]]
        yield (
            f"the scenario's length is not the shortest for {queries_text(scenario, queries)}: "
            f"it says {stated[queries[0]]:.10g}, and the solver and the checker both find "
            + ("no path" if np.isnan(length) else f"{length:.10g}")
        )


def check_no_path(scenario: Scenario, queries: NDArray[np.int64]) -> None:
    if len(queries):
        ends = scenario.ends[queries] + 1
        starts, goals = label_regions(scenario.tiles)[ends[..., 1], ends[..., 0]].T
        for query in queries[(starts == goals) & (starts > 0)]:
            _refuse(scenario, query, "it finds no path, but there is one")


def _all_match(lengths: Lengths, stated: Lengths | None) -> bool:
    """Does the scenario vouch for every length? A path with no move, or no path, states none."""
    if stated is None:
        return False
    matching = np.abs(lengths - stated) <= _SIX_DIGITS * lengths
    return bool(matching.any() and (matching | (np.isnan(stated) & ~(lengths > 0))).all())


def _check_shortest(scenario: Scenario, moves: int, lengths: Lengths) -> None:
    confirmed = _confirmed.setdefault(scenario, _straight_lines(scenario, moves))
    search = functools.cache(lambda: _new_search(scenario, moves))
    for query in np.flatnonzero(lengths * (1 - _EQUAL) > confirmed).tolist():
        length = lengths[query]
        if (least := search().below(query, length * (1 - _EQUAL))) is not None:
            words = (
                "costs {}; the cheapest costs" if scenario.prices else "is {} long; the shortest is"
            )
            _refuse(scenario, query, f"the path {words.format(f'{length:.10g}')} {least:.10g}")
        confirmed[query] = length


def _new_search(scenario: Scenario, moves: int) -> CheaperSearch | ShorterSearch:
    if scenario.prices:
        return CheaperSearch(scenario.prices, scenario.ends, moves)
    return ShorterSearch(scenario, moves)


def _straight_lines(scenario: Scenario, moves: int) -> Lengths:
    """The lengths with no walls, over the cheapest ground, which no path can beat."""
    sides = np.abs(scenario.ends[:, 0] - scenario.ends[:, 1]).astype(np.float64)
    lengths = sides.max(axis=1) + sides.min(axis=1) * (math.sqrt(2) - 1 if moves == 8 else 1)
    return lengths * (scenario.prices.least if scenario.prices else 1)


def _refuse(scenario: Scenario, query: int, fault: str) -> NoReturn:
    which = queries_text(scenario, np.array([query])).removeprefix("the query ")
    raise WrongAnswer(f"{which}: {fault}")
