"""What the knight's solvers note, in a traced process of their own."""

import itertools
import json

import pytest

from tests.support import built_in, python

CASES = [
    {"board": "5x5"},
    {"board": "3x7", "start": "1,1"},
    {"board": "4x4"},
    {"board": "3x10", "closed": True},
    {"board": "5x5", "played": "0,0 1,2 2,4"},
    {"board": "5x5", "played": "0,0 1,2 3,3 2,1"},
    {"board": "13x14", "closed": True},
]
TRACE_ALL = """
import json
from solverlab import Count, Tour, solve
from solverlab.solvers.runtime import trace

found = []
for name, keys in {cases}:
    trace.start()
    result = solve(problem := Tour(**keys), name)
    tour = result.answer and result.answer.indexes.tolist()
    found.append([name, len(problem.played) - 1, result.nodes or 0, tour, trace.collect()[0]])
counts = dict()
for name in {counters}:
    trace.start()
    counts[name] = solve(Count("3x4", threads=2), name).nodes, trace.collect()[0]
print(json.dumps(dict(tours=found, counts=counts)))
"""


@pytest.fixture(scope="module")
def noted():
    cases = [
        (name, keys)
        for name in built_in("tour")
        for keys in CASES
        if keys["board"] != "13x14" or name != "warnsdorff-backtrack"
    ]
    code = TRACE_ALL.format(cases=cases, counters=built_in("count"))
    return json.loads(python(code, SOLVERLAB_TRACED=1).out)


def test_each_node_is_one_event(noted):
    for name, _, nodes, _, events in noted["tours"]:
        assert sum(event["kind"] == "node" for event in events) == nodes, name


def test_each_node_of_a_count_is_one_event(noted):
    assert list(noted["counts"]) == built_in("count")
    for name, (nodes, events) in noted["counts"].items():
        assert sum(event["kind"] == "node" for event in events) == nodes, name
        taken_back = sum(event["kind"] == "backtrack" for event in events)
        assert taken_back == nodes * (name in ("iterative", "recursive")), name
        assert name == "frontier" or len(events) == nodes + taken_back, name


def test_a_sweep_pairs_the_squares_of_its_frontier(noted):
    swept, frontier, pairs, paired = [], set(), set(), 0
    for before, event in itertools.pairwise([{"kind": "node"}, *noted["counts"]["frontier"][1]]):
        if event["kind"] == "reached":
            frontier = (frontier if before["kind"] == "reached" else set()) | {event["at"]}
        elif event["kind"] == "node":
            swept += [event["at"]] * (event["at"] not in swept)
            ends = [square for pair in pairs for square in pair]
            assert len(ends) == len(set(ends) & frontier - set(swept))
            paired += len(pairs)
        else:
            assert ((event["at"], event["to"]) in pairs) == (event["kind"] == "wall-closed")
            pairs ^= {(event["at"], event["to"])}
    assert swept == [0, 8, 4, 1, 9, 5, 2, 10, 6, 3, 11, 7]  # a wide board, column by column
    assert paired > 0 == len(pairs)


def test_replaying_gives_the_tour(noted):
    for name, given, _, tour, events in noted["tours"]:
        path, links = [], set()
        for event in events:
            link = frozenset((event.get("at"), event.get("to")))
            if "depth" in event:
                assert event["depth"] == given + len(path), name
                path.append(event["at"])
            elif event["kind"] == "backtrack":
                assert path.pop() == event["at"], name
            elif event["kind"] != "node":
                assert (link in links) == (event["kind"] == "wall-closed")
                links ^= {link}
        if tour and name == "propagate":
            assert links == set(map(frozenset, zip(tour[given:], tour[given + 1 :], strict=False)))
        elif tour:
            assert path == tour[given:], name
