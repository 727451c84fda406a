"""What the knight's solvers note, in a traced process of their own."""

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
from solverlab import Tour, solve
from solverlab.solvers.runtime import trace

found = []
for name, keys in {cases}:
    trace.start()
    result = solve(problem := Tour(**keys), name)
    tour = result.answer and result.answer.indexes.tolist()
    found.append([name, len(problem.played) - 1, result.nodes or 0, tour, trace.collect()[0]])
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def traces():
    cases = [
        (name, keys)
        for name in built_in("tour")
        for keys in CASES
        if keys["board"] != "13x14" or name != "warnsdorff-backtrack"
    ]
    return json.loads(python(TRACE_ALL.format(cases=cases), SOLVERLAB_TRACED=1).out)


def test_each_node_is_one_event(traces):
    for name, _, nodes, _, events in traces:
        assert sum(event["kind"] == "node" for event in events) == nodes, name


def test_each_node_of_a_count_is_one_event():
    code = f"""if True:
        from solverlab import Count, solve
        from solverlab.solvers.runtime import trace

        for name in {built_in("count")}:
            trace.start()
            print(solve(Count("3x4", threads=2), name).nodes == len(trace.collect()[0]))
    """
    assert python(code, SOLVERLAB_TRACED=1).out.split() == ["True"] * len(built_in("count"))


def test_replaying_gives_the_tour(traces):
    for name, given, _, tour, events in traces:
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
