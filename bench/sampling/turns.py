"""Rivals take their samples in rounds of random order, so that noise hits all alike."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Protocol, TypeVar

from solverlab.solvers.interface import ANSWERED

FINISHED = (*ANSWERED, "gave-up")  # the statuses that have a time


class Sample(Protocol):
    @property
    def status(self) -> str: ...


R = TypeVar("R")
S = TypeVar("S", bound=Sample)


def take_turns(
    rivals: Iterable[R],
    sample: Callable[[R], S],
    wanted: Callable[[R, Mapping[R, Sequence[S]]], bool],
) -> dict[R, list[S]]:
    """Each rival's samples, the nth of them from the nth round.

    `wanted(rival, samples so far)` is asked before each round. A rival stays out from the first
    no, or from its first sample that did not finish, which is then its last.
    """
    taken: dict[R, list[S]] = {rival: [] for rival in rivals}
    racing = list(taken)
    while racing := [rival for rival in racing if wanted(rival, taken)]:
        for rival in random.sample(racing, len(racing)):
            taken[rival].append(sample(rival))
        racing = [rival for rival in racing if taken[rival][-1].status in FINISHED]
    return taken
