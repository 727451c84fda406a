import copy
import os
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solverlab import Budget
from solverlab.solvers.runtime.budget import offers_of
from solverlab.solvers.runtime.offers import Offers, kept_in, last_moment


def offered(offers, timed, limit=None):
    times = iter([0.0, *(seconds for seconds, _ in timed)])
    offers.begin(times.__next__, limit)
    for _, answer in timed:
        offers.add(answer)
    return [(seconds, pickle.loads(answer)) for seconds, answer in offers.kept()]


def test_a_flood_is_thinned_and_keeps_its_first_and_its_last_before_the_limit(tmp_path):
    offers = Offers(tmp_path / "offers")
    kept = offered(offers, [(n / 10_000, n) for n in range(100_000)], limit=9.0)
    assert (kept[0], kept[-1]) == ((0, 0), (9, 90_000))
    assert 50 < len(kept) < 110
    assert kept_in(written := (tmp_path / "offers").read_bytes()) == offers.kept()
    assert len(written) < 20_000
    offers.close()


@settings(max_examples=40)
@given(st.lists(st.tuples(st.floats(0.9, 1.3), st.binary(max_size=200)), min_size=1))
def test_answers_of_any_length_never_write_over_each_other(timed):
    offers, timed = Offers(), sorted(timed)
    offered(offers, [(0.5, "of the solve before")])
    kept = offered(offers, timed)
    assert {*kept} <= {*timed}
    assert (kept[0], kept[-1]) == (timed[0], timed[-1])


def test_a_budget_can_still_be_copied_and_takes_offers_in_any_task():
    offers_of(budget := Budget(5))
    for other in (copy.deepcopy(budget), pickle.loads(pickle.dumps(budget)), Budget(5)):
        assert (other.offer([1]), other.seconds) == (None, 5)


def test_the_grace_leaves_out_a_wait_for_a_core():
    assert [last_moment(0.5), last_moment(10), last_moment(1, 0.5)] == [0.55, 10.5, 1.1]
    assert last_moment(1, 1) == 1.3


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_leaves_the_offers_alone(tmp_path):
    offers = Offers(tmp_path / "offers")
    offers.begin(float, None)
    offers.add(1)
    if not (child := os.fork()):
        try:
            offers.add(2)
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    assert [pickle.loads(answer) for _, answer in offers.kept()] == [1]
    offers.close()
