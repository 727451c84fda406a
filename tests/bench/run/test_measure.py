"""Which samples are taken, on a pool that only pretends to solve."""

import random
from collections import Counter

import pandas as pd
import pytest

from solverlab.bench.run.measure import measure
from solverlab.bench.run.rivals import Contest, Rival
from solverlab.bench.sampling.outcome import Outcome
from solverlab.bench.sampling.pool import WorkerPool
from solverlab.bench.sampling.source import HASH_SEEDS, Source
from solverlab.bench.suite import Case, Settings


class Pretended(WorkerPool):
    def __init__(self, seconds, noise):
        super().__init__()
        self.seconds, self.noise, self.random = seconds, noise, random.Random(0)
        self.batches, self.solvers_of, self.calls = [], {}, Counter()

    def reserve(self, sources):
        self.batches.append(set(sources))

    def sample(self, source, request):
        name = request["solver"]
        assert source in self.batches[-1]
        assert source.hash_seed == request["seed"] % HASH_SEEDS
        assert self.solvers_of.setdefault(source, name) == name
        self.calls[name] += 1
        if name == "half-wrong" and self.calls[name] % 2 == 0:
            return Outcome(status="wrong", message="it counts 0")
        noise = self.noise * (source.copy % 3 - 1) * (name == "b")  # a bias of each process
        return Outcome(
            status="solved", verified="published", seconds=self.seconds[name] * (1 + noise)
        )


def race(seconds, noise=0.0, seeds=None, samples=None):
    rivals = tuple(Rival("count", name, name, False, Source(("one.py",))) for name in seconds)
    case = Case(1, Settings("", "count", None, 10.0, 2**30, seeds, samples), {}, "", 1, {}, False)
    pool = Pretended(seconds, noise)
    rows = measure(pool, [Contest(case, rivals)])[0].rows
    columns = ["solver", "seed", "sample", "worker", "round", "status", "message"]
    return pool, pd.DataFrame([[getattr(row, c) for c in columns] for row in rows], columns=columns)


@pytest.mark.parametrize("seeds", [None, (7,)])
def test_a_clear_race_takes_turns_in_three_sets_of_workers(seeds):
    _, frame = race({"a": 0.001, "b": 0.002}, seeds=seeds)
    assert (len(frame), frame.worker.nunique()) == (24, 3)
    assert set(frame.groupby(["seed", "worker", "round"]).solver.agg("".join)) == {"ab"}
    assert not frame.duplicated(["solver", "seed", "sample"]).any()


def test_only_a_close_race_samples_on_and_within_its_budget():
    _, frame = race({"a": 0.001, "b": 0.001, "far": 0.01}, noise=0.1, seeds=(0,))
    assert frame.groupby("solver").worker.nunique().to_dict() == {"a": 16, "b": 16, "far": 3}
    _, slow = race({"a": 1.0, "b": 1.0}, noise=0.1, seeds=(0,))
    assert slow.worker.nunique() == 5


def test_samples_that_a_suite_asks_for_are_all_that_is_taken():
    _, frame = race({"a": 0.001, "b": 0.001}, noise=0.1, seeds=(0,), samples=31)
    assert (len(frame), frame.worker.nunique()) == (62, 3)


def test_a_class_races_in_batches_against_one_rival():
    pool, frame = race({f"s{n}": 0.001 * 1.5**n for n in range(20)}, seeds=(0, 4), samples=2)
    assert max(map(len, pool.batches)) <= pool.capacity
    rounds = frame.groupby(["seed", "round"]).solver.agg(set)
    assert len(set.union(*rounds)) == 20
    for _, own in rounds.groupby("seed"):
        assert len(set.intersection(*own)) == 1


def test_a_solver_that_is_wrong_on_a_repeat_is_told_so():
    _, frame = race({"a": 0.001, "half-wrong": 0.001})
    [message] = frame[frame.solver == "half-wrong"].message
    assert message == "its first solve was right, but not a repeat: it counts 0"


class Drawing(Pretended):
    """`cost(name, seed)` gives an answer's cost."""

    def sample(self, source, request):
        cost = self.seconds(request["solver"], request["seed"])
        found = {"figures": {"cost": cost}, "curve": [(1, cost)], "full_answer": f"[{cost}]"}
        return Outcome(status="solved", seconds=1.0, at_limit=True, **found)


def drawn(cost, seeds=None):
    rivals = tuple(Rival("pick", name, name, False, Source(("one.py",))) for name in "ab")
    settings = Settings("", "pick", None, 1.0, 2**30, seeds, None)
    case = Case(1, settings, {}, "", 1, {}, False, has_cost=True)
    return measure(Drawing(cost, 0), [Contest(case, rivals)])[0]


@pytest.mark.parametrize(
    ("cost", "given", "seeds"),
    [
        (lambda name, _: ord(name), None, 3),
        (lambda _, seed: seed, None, 3),
        (lambda name, seed: ord(name) + seed, None, 6),
        (lambda name, seed: ord(name) + seed, (4, 5), 2),
        (lambda name, seed: 9 + (ord(name) + seed) % 2, None, 48),
    ],
)
def test_seeds_are_added_while_luck_could_explain_the_costs(cost, given, seeds):
    measured = drawn(cost, given)
    assert Counter(solver for solver, _ in {(r.solver, r.seed) for r in measured.rows}) == {
        "a": seeds,
        "b": seeds,
    }
    assert not any(row.varies for row in measured.rows)


def test_a_cost_that_varies_on_one_seed_is_marked_and_the_best_answer_kept():
    costs = iter(range(1000, 0, -1))
    measured = drawn(lambda name, _: next(costs) if name == "a" else 5, seeds=(0,))
    assert {(row.solver, row.varies) for row in measured.rows} == {("a", True), ("b", False)}
    assert [answer for _, answer in measured.answers] == [f"[{next(costs) + 1}]", "[5]"]


@pytest.mark.parametrize(("sleep", "seconds"), [(0, {1.0}), (1, {1.01, 2.01})])
def test_all_rivals_are_held_to_one_clock(sleep, seconds):
    class Sleepy(Pretended):
        def sample(self, source, request):
            wall = 1.01 + sleep * (request["solver"] == "b")
            return Outcome(status="solved", verified="published", seconds=wall, cpu_seconds=1.0)

    rivals = tuple(Rival("count", name, name, False, Source(("one.py",))) for name in "ab")
    case = Case(1, Settings("", "count", None, 10.0, 2**30, (0,), 1), {}, "", 1, {}, False)
    [measured] = measure(Sleepy({}, 0), [Contest(case, rivals)])
    assert {row.seconds for row in measured.rows} == seconds
