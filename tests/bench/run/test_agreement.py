"""No answer wins unchecked, and no wrong one drags the others down."""

from types import SimpleNamespace

import pytest

from solverlab.bench.run.agreement import settle
from solverlab.bench.run.rivals import Contest, Rival
from solverlab.bench.sampling.outcome import Outcome
from solverlab.bench.sampling.sampler import Trial
from solverlab.bench.sampling.source import Source
from solverlab.bench.suite import Case, Settings
from tests.bench.run.measuring import case, rows


def test_our_best_solver_settles_what_is_not_published(tmp_path):
    races = {"dispute": ["iterative", "one"], "peace": ["iterative", "recursive"], "alone": ["one"]}
    more = 'start = "0,0"\nseeds = 1\nsamples = 1\nrace = "{}"'
    suite = "".join(case("3x10", solvers, more.format(race)) for race, solvers in races.items())
    frame = rows(tmp_path, suite, '@solver("count", "one")\ndef one(*_): return 1')
    assert set(zip(frame.race, frame.solver, frame.status, frame.verified, strict=True)) == {
        ("dispute", "iterative", "solved", "agreement"),
        ("dispute", "one", "wrong", "none"),
        ("peace", "iterative", "solved", "agreement"),
        ("peace", "recursive", "solved", "agreement"),
        ("alone", "one", "wrong", "none"),
    }


def says(answer, verified="none", **figures):
    if answer == "impossible":
        return Outcome(status=answer, verified=verified)
    return Outcome(status="solved", answer=answer, verified=verified, figures=figures)


def settled(outcomes, task="theirs", reference=None):
    """What becomes of users' answers, where any referee answers `reference` or runs out of time."""
    rivals = [
        Rival(task, f"s{n}", f"s{n}", False, Source((f"{n}.py",))) for n in range(len(outcomes))
    ]
    settings = Settings("", task, None, 1.0, 2**30, (0,), 1)
    referee = Rival(task, "referee", "referee", False, Source(("task.py",))) if reference else None
    contest = Contest(Case(1, settings, {"board": "6x7"}, "", 1, {}, False), (*rivals,), referee)
    ruling = says(reference) if reference else Outcome(status="timeout")
    pool = SimpleNamespace(sample=lambda *_: ruling)
    trials = [Trial(rival, rival.source, {}, 0, 0) for rival in rivals]
    for trial, outcome in zip(trials, outcomes, strict=True):
        trial.first = outcome
    settle(pool, contest, trials)
    return [trial.failure.status if trial.failure else trial.first.verified for trial in trials]


@pytest.mark.parametrize("task", ["theirs", "count"])
@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ("1", ["none"]),
        ("12", ["none", "none"]),
        ("11", ["agreement", "agreement"]),
        ("112", ["none", "none", "none"]),
    ],
)
def test_without_a_referee_all_must_agree(task, answers, expected):
    assert settled(outcomes := [says(answer) for answer in answers], task) == expected
    assert ("s0 says 1" in outcomes[-1].message) == (len({*answers}) > 1)


def test_a_reference_outweighs_any_number_of_rivals():
    assert settled([*map(says, "112")], reference="2") == ["wrong", "wrong", "agreement"]


def test_a_checked_answer_refutes_impossible_and_no_other_checked_answer():
    outcomes = [says("1", "certificate"), says("2", "certificate"), says("impossible")]
    assert settled(outcomes) == ["certificate", "certificate", "wrong"]
    assert settled([says("impossible"), says("impossible")]) == ["none", "none"]


def test_answers_with_a_cost_do_not_disagree():
    assert "wrong" not in settled([says("1", cost=5), says("2", cost=7)], reference="3")
