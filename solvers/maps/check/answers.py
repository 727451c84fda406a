"""Holding paths to the rules: legal, there wherever one exists, and as short as can be."""

import functools
import math
import weakref
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from ...errors import WrongAnswer
from ...interface import Verified
from ..paths import Paths
from ..regions import label_regions
from ..scenario import Scenario, tile_text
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
    # No 4-way path is shorter than the 8-way one, so a match settles either kind.
    matching = np.abs(lengths - scenario.stated) <= _SIX_DIGITS * lengths
    _check_shortest(scenario, moves, np.where(matching, np.nan, lengths))
    _check_scenario(scenario, moves, lengths)
    return "published" if matching.any() else "certificate"


def check_no_path(scenario: Scenario, queries: NDArray[np.int64]) -> None:
    if len(queries):
        ends = scenario.ends[queries] + 1
        regions = label_regions(scenario.tiles)[ends[..., 1], ends[..., 0]]
        for query in queries[regions[:, 0] == regions[:, 1]]:
            _refuse(scenario, query, "it finds no path, but there is one")


def _check_shortest(scenario: Scenario, moves: int, lengths: Lengths) -> None:
    confirmed = _confirmed.setdefault(scenario, _straight_lines(scenario, moves))
    search = functools.cache(lambda: ShorterSearch(scenario, moves))
    for query in np.flatnonzero(lengths * (1 - _EQUAL) > confirmed).tolist():
        length = lengths[query]
        if (least := search().below(query, length * (1 - _EQUAL))) is not None:
            _refuse(
                scenario, query, f"the path is {length:.10g} long; the shortest is {least:.10g}"
            )
        confirmed[query] = length


def _straight_lines(scenario: Scenario, moves: int) -> Lengths:
    """The lengths on a map with no walls, which no path can beat."""
    sides = np.abs(scenario.ends[:, 0] - scenario.ends[:, 1]).astype(np.float64)
    return sides.max(axis=1) + sides.min(axis=1) * (math.sqrt(2) - 1 if moves == 8 else 1)


def _check_scenario(scenario: Scenario, moves: int, shortest: Lengths) -> None:
    """Older scenarios are rounded roughly. A larger difference means that the file is at fault."""
    excess = scenario.stated - np.nan_to_num(shortest, nan=0)
    faults = np.abs(excess) if moves == 8 else excess
    for query in np.flatnonzero(faults > 0.051 + 2e-4 * scenario.stated).tolist():
        found = "no path" if np.isnan(shortest[query]) else f"a length of {shortest[query]:.10g}"
        _refuse(
            scenario,
            query,
            f"the scenario says {scenario.stated[query]:.10g}, but the solver and the checker "
            f"both find {found}; is the scenario for this map?",
        )


def _refuse(scenario: Scenario, query: int, fault: str) -> NoReturn:
    start, goal = map(tile_text, scenario.ends[query])
    which = f"query {query + 1:,}, from" if len(scenario.ends) > 1 else "from"
    raise WrongAnswer(f"{which} {start} to {goal}: {fault}")
