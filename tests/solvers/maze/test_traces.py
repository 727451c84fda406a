"""Every maze solver's trace, taken in one traced process."""

import json
from collections import Counter

import pytest

from solverlab.solvers.registry import solver_named, task_named
from solverlab.solvers.solving import solve
from tests.solvers.maze import reference
from tests.support import built_in, python

CASES = {
    "carve": [{"width": 1}, {"width": 7, "height": 4}, {"width": 66, "height": 8, "pattern": True}],
    "braid": [
        {"width": 3, "height": 2},
        {"width": 3, "carver": "wilson"},
        {"width": 66, "height": 8, "pattern": True},
    ],
    "route": [
        {"width": 1},
        {"width": 66, "height": 8, "pattern": True},
        {"width": 9, "braider": "pacman", "shortest": False},
    ],
}
EVERY = [(task, name) for task in CASES for name in built_in(task)]
SEED = 7  # with it, braiding the 3x3 maze has to close a wall

RECORD = f"""
import json
from solverlab.solvers.registry import solvers_for, task_named
from solverlab.solvers.runtime import trace
from solverlab.solvers.runtime.budget import Budget

found = {{}}
for task, cases in {CASES}.items():
    kind, solvers = task_named(task), list(solvers_for(task).values())
    solvers += [s.with_params({{"weight": 0.5}}) for s in solvers if s.name == "astar"]
    for keys in cases:
        problem = kind.prepare(kind.from_keys(keys), {SEED})
        for solver in solvers:
            trace.start()
            nodes = solver.solve(problem, Budget(), {SEED}).nodes
            found.setdefault(f"{{task}}/{{solver.label}}", []).append([nodes, trace.collect()[0]])
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def traces():
    ran = python(RECORD, SOLVERLAB_TRACED=1)
    assert ran.out, ran.err
    return json.loads(ran.out)


def passages(maze):
    graph = reference.graph_of(maze.rows())
    return {
        frozenset(y * maze.width + x for x, y in (cell, other))
        for cell in graph
        for other in graph[cell]
    }


def replay(opened, events):
    for event in events:
        if event["kind"] in ("wall", "wall-closed"):
            wall = frozenset((event["at"], event["to"]))
            assert (wall in opened) == (event["kind"] == "wall-closed")
            opened ^= {wall}
    return opened


def test_a_trace_holds_the_nodes_and_the_walls_of_the_untraced_solve(traces):
    kinds = Counter()
    for task, name in EVERY:
        assert solver_named(task, name).unit
        kind = task_named(task)
        for keys, (_, events) in zip(CASES[task], traces[f"{task}/{name}"], strict=True):
            problem = kind.prepare(kind.from_keys(keys), SEED)
            result = solve(problem, name, seed=SEED)
            nodes = [event for event in events if event["kind"] == "node"]
            kinds.update((task, event["kind"]) for event in events)
            assert len(nodes) == (result.nodes or 0), (name, keys)
            assert all(0 <= node["at"] < problem.size for node in nodes), (name, keys)
            before = set() if task == "carve" else passages(problem.maze)
            if task == "route":
                assert {frozenset((n["at"], n["to"])) for n in nodes if "to" in n} <= before
            else:
                assert replay(before, events) == passages(result.answer), (name, keys)
    assert kinds["carve", "wall-closed"]
    assert kinds["braid", "wall-closed"]
    for nodes, events in traces["route/astar(weight=0.5)"]:
        assert len(events) == nodes
    assert traces["carve/dfs"] == traces["carve/dfs-recursive"]
