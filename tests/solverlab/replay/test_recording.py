import pytest

from solverlab import Game, Tour, solve
from solverlab._replay.boards import PAIRS, board_of
from solverlab._replay.recording import record, traced
from solverlab.bench.sampling.one_off import Order
from solverlab.bench.sampling.pool import WorkerPool
from solverlab.bench.sampling.source import Source
from solverlab.solvers.registry import task_named, task_names
from solverlab.solvers.runtime.trace import MAX_EVENTS, each_event
from tests.support import built_in

TRACED_TASKS = [task for task in task_names() if task not in ("count", "match")]
LARGER = {
    "tour": [{"board": "5x5"}, {"board": "6x6", "closed": True}, {"played": "a1 b3 c5"}],
    "game": [{"position": "x../.../..."}, {"board": "3x4", "position": "x.../.o../...."}],
}


@pytest.fixture(scope="module")
def recorded():
    with WorkerPool() as pool:
        yield lambda problem, name, seconds=600: record(
            pool, traced(Source()), Order(problem, name, {}, 1, seconds, None)
        )


@pytest.mark.parametrize(
    ("task", "name"), [(task, name) for task in TRACED_TASKS for name in built_in(task)]
)
def test_a_trace_holds_exactly_the_nodes_that_the_untraced_solve_counts(recorded, task, name):
    kind, compared = task_named(task), 0
    for keys in [*kind.examples, *LARGER.get(task, [])]:
        problem = kind.prepare(kind.from_keys(keys), 1)
        untraced = solve(problem, name, seed=1, time_limit=0.5)
        if untraced.status in ("unsupported", "timeout") or (untraced.nodes or 0) > MAX_EVENTS / 9:
            continue
        found = recorded(problem, name)
        assert (found.status, found.truncated) == (untraced.status, False)
        assert found.node_events == (untraced.nodes or 0)
        cells = {*found.columns["at"].values, *found.columns["to"].values} - {None}
        board = board_of(problem)
        assert cells <= set(range(board["rows"] * board["cols"]))
        compared += found.node_events
    assert compared


@pytest.mark.parametrize("task", PAIRS)
def test_the_rivals_that_are_offered_first_exist(task):
    assert task not in task_names() or set(PAIRS[task]) <= set(built_in(task))


def test_alpha_beta_skips_what_minimax_searches(recorded):
    def lines(name):
        """Each line of play that was entered, and each that was skipped."""
        line, found = [], {"node": set(), "cutoff": set()}
        for event in each_event(recorded(Game(position="x../.o./..."), name).columns):
            if event["kind"] in found and event["depth"]:
                line[event["depth"] - 1 :] = [event["at"]]
                found[event["kind"]].add(tuple(line))
        return found["node"], found["cutoff"]

    (whole, none), (entered, skipped) = lines("minimax"), lines("alphabeta")
    assert not none
    kept = {line for line in whole if not any(line[:n] in skipped for n in range(len(line) + 1))}
    assert kept == entered != whole


def test_a_runaway_search_stops_at_the_cap(recorded):
    found = recorded(Game("5x5", 5), "minimax", seconds=None)
    assert found.truncated
    assert len(found.columns["kind"].indexes) == MAX_EVENTS
    assert not recorded(Tour("5x5"), "iterative").truncated
