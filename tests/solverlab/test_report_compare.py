import pytest

from tests.made_up import failed, save, timed
from tests.support import DATA, cli, needs_data

NEW = {"run": "r2", "commit": "def5678"}


@pytest.fixture
def compare(tmp_path):
    def run(old, new, *flags):
        return cli("compare", save(tmp_path / "a.csv", old), save(tmp_path / "b.csv", new), *flags)

    return run


def verdicts(ran):
    return {case["solver"]: case["verdict"] for case in ran.json["cases"]}


def test_every_verdict(compare):
    old = [
        r for s in ("slower", "faster", "same", "unsure", "broken", "removed") for r in timed(s, 1)
    ]
    times = {"slower": 1.5, "faster": 0.5, "same": 1, "added": 1}
    new = [row for name, seconds in times.items() for row in timed(name, seconds, **NEW)]
    new += timed("unsure", 1, noise=0.5, **NEW) + failed("broken", "timeout", **NEW)
    ran = compare(old, new, "--json")
    assert ran.status == 1
    assert verdicts(ran) == {name: name for name in [*times, "unsure", "broken", "removed"]}
    slower = ran.json["cases"][0]
    assert list(slower)[:7] == ["task", "instance", "solver", "ratio", "low", "high", "verdict"]
    assert 1.45 < slower["low"] < slower["ratio"] < slower["high"] < 1.55
    assert "broken: now timeout" in compare(old, new).out


def test_time_fails_only_when_asked(compare):
    old, new = timed("a", 1), timed("a", 2, **NEW)
    assert (compare(old, new).status, compare(old, new, "--fail-on-time").status) == (0, 1)
    assert compare(new, old, "--fail-on-time").status == 0


@pytest.mark.parametrize("nodes", [1000, 2**60])
def test_one_more_node_fails_and_fewer_pass(compare, nodes):
    old, new = timed("a", 1, nodes=nodes), timed("a", 1, nodes=nodes + 1, **NEW)
    assert (compare(old, new).status, compare(new, old).status) == (1, 0)
    assert "more nodes" in compare(old, new).out


def test_nodes_of_other_seeds_are_not_compared(compare):
    assert compare(timed("a", 1, nodes=5), timed("a", 1, nodes=9, seed=2, **NEW)).status == 0


def test_seeds_are_paired(compare):
    def run(scale, **facts):
        return [r for s in (1, 2, 3) for r in timed("a", scale * 10**s, seed=s, nodes=s, **facts)]

    assert verdicts(compare(run(1), run(1.2, **NEW), "--json")) == {"a": "slower"}


def test_another_machine_is_judged_on_nodes_alone(compare):
    old = timed("a", 1, nodes=5)
    ran = compare(old, timed("a", 9, nodes=5, cpu="Other"), "--json", "--fail-on-time")
    assert (ran.status, verdicts(ran), ran.json["cases"][0]["ratio"]) == (0, {"a": "unsure"}, None)
    assert "different machines" in ran.err
    assert compare(old, timed("a", 1, nodes=6, cpu="Other")).status == 1


def test_an_old_failure_is_not_a_new_break_but_a_wrong_answer_always_is(compare):
    stuck = failed("a", "timeout")
    assert compare(stuck, stuck).status == compare(stuck, timed("a", 1)).status == 0
    assert compare(stuck, stuck + failed("b", "wrong")).status == 1


def test_comparing_nothing_is_refused(compare):
    assert compare(timed("a", 1), timed("b", 1)).refused("no case in common")
    assert compare([], timed("b", 1)).refused("no case in common")


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [
        ("none", "none", 1),
        ("published", "agreement", 1),
        ("none", "agreement", 0),
        ("certificate", "certificate", 0),
    ],
)
def test_a_changed_answer_is_broken_unless_something_vouches_for_it(compare, before, after, status):
    old = timed("a", 1, answer="1234", verified=before)
    assert compare(old, timed("a", 1, answer="999", verified=after, **NEW)).status == status


@needs_data
def test_the_reference_pair_with_a_changed_answer():
    old, new = (DATA / "typed" / "results" / f"answer_{side}.csv" for side in ("old", "new"))
    ran = cli("compare", old, new, "--json")
    assert (ran.status, verdicts(ran)) == (1, {"mine": "broken"})


def test_starting_to_remember_is_no_gain(compare):
    ran = compare(timed("a", 1), timed("a", 1e-6, remembers=True, **NEW), "--json")
    assert (ran.status, verdicts(ran)) == (1, {"a": "broken"})


def test_memory_is_shown(compare):
    old, new = timed("a", 1, peak_bytes=1000), timed("a", 1, peak_bytes=300_000, **NEW)
    assert compare(old, new, "--json").json["cases"][0]["memory_ratio"] == 300
    assert "300×" in compare(old, new).out
