"""The pathfind peers play by our rules: the checker accepts their paths."""

import numpy as np
import pytest

from solverlab import Pathfind, solve
from solverlab.bench import peers
from solverlab.solvers.registry import solvers_for
from tests.solvers.maps.reference import random_maps

peers.load()
PEERS = [name for name, solver in solvers_for("pathfind").items() if peers.is_peer(solver)]


@pytest.mark.parametrize("name", PEERS)
@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("has_costs", [False, True])
def test_a_peer_finds_the_shortest_paths(name, moves, has_costs):
    for grid, queries in random_maps(8, [2, 9, 30]):
        costs = np.random.default_rng(1).integers(1, 11, grid.shape) if has_costs else None
        result = solve(Pathfind(grid, queries=queries, moves=moves, costs=costs), name)
        if result.status == "unsupported":
            assert "not installed" in result.message or (moves == 8 and "4-way" in result.message)
            if "4-way" in result.message:
                return
            pytest.skip(result.message)
        assert result.verified == "certificate", result.message
