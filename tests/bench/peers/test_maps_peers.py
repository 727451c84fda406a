"""The pathfind peers play by our rules: the checker accepts their paths."""

import pytest

from solverlab import Pathfind, solve
from solverlab.bench import peers
from solverlab.solvers.registry import solvers_for
from tests.solvers.maps.reference import random_maps

peers.load()
PEERS = [name for name, solver in solvers_for("pathfind").items() if peers.is_peer(solver)]


@pytest.mark.parametrize("name", PEERS)
@pytest.mark.parametrize("moves", [4, 8])
def test_a_peer_finds_the_shortest_paths(name, moves):
    for grid, queries in random_maps(8, [2, 9, 30]):
        result = solve(Pathfind(grid, queries=queries, moves=moves), name)
        if result.status == "unsupported":
            assert "not installed" in result.message or (name, moves) == ("pyastar2d:astar", 8)
            pytest.skip(result.message)
        assert result.verified == "certificate", result.message
