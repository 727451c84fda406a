"""The steps that the ladder notes for a trace."""

import json
from collections import Counter

import pytest

from tests.support import built_in, python

TRACE = """
import json
from solverlab import Game, Match, solve
from solverlab.solvers.registry import solvers_for
from solverlab.solvers.runtime import trace

found = {}
for name in solvers_for("game"):
    games = [Game(position="x../.../..."), Game(position="xxx/oo./...")]
    if name not in ("minimax", "alphabeta", "table"):
        games.append(Game("5x5", 4, "...../.o.../..x../...../....."))
    for game in games:
        trace.start()
        nodes = solve(game, name, check=False).nodes
        found.setdefault(name, []).append((nodes, trace.collect()[0]))
for opponent in ("random", "minimax"):
    trace.start()
    nodes = solve(Match(opponent=opponent, games=6), seed=1).nodes
    found.setdefault("match", []).append((nodes, trace.collect()[0]))
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def traces():
    return json.loads(python(TRACE, SOLVERLAB_TRACED="1").out)


def test_every_node_is_one_event_and_the_events_make_a_tree(traces):
    for name in built_in("game"):
        for nodes, events in traces[name]:
            assert Counter(event["kind"] for event in events)["node"] == nodes, name
            depth = -1
            for event in events:
                if event["kind"] == "node":
                    assert event["depth"] in (0, depth + 1), name
                    depth = event["depth"]
                else:
                    assert event["depth"] == depth + (event["kind"] == "cutoff"), name
                    depth -= event["kind"] == "backtrack"
            assert depth == -1, name
        assert traces[name][0][1][-1] == {"kind": "backtrack", "depth": 0, "value": 0}


def test_a_match_notes_each_node_of_the_level_and_none_of_its_opponent(traces):
    for nodes, events in traces["match"]:
        assert Counter(event["kind"] for event in events)["node"] == nodes


def test_alpha_beta_enters_or_cuts_off_every_move(traces):
    path = []
    for event in traces["alphabeta"][0][1]:
        if event["kind"] == "backtrack":
            assert len(path.pop()) in (0, 8 - event["depth"])
        elif path:
            path[-1].add(event["at"])
        if event["kind"] == "node":
            path.append(set())
    assert "cutoff" not in {event["kind"] for event in traces["minimax"][0][1]}
    assert "table-hit" in {event["kind"] for event in traces["table"][0][1]}
