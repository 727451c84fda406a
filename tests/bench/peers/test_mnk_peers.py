import pytest
from hypothesis import given, settings

from solverlab.bench import peers
from solverlab.solvers.mnk.problems.game import Game
from solverlab.solvers.registry import solver_named
from solverlab.solvers.solving import solve
from tests.solvers.mnk import reference

TWINS = ["c:minimax", "c:alphabeta", "python:minimax"]
LIBRARIES = ["easyai:negamax", "openspiel:alphabeta"]


@pytest.fixture
def peer(request):
    peers.load()
    if reason := solver_named("game", request.param).refusal(Game()):
        pytest.skip(reason)
    return request.param


@pytest.mark.parametrize("peer", TWINS, indirect=True)
@settings(max_examples=25)
@given(game=reference.positions())
def test_a_twin_has_its_kernels_answer_and_nodes(peer, game):
    ours, twin = solve(game, peer.partition(":")[2]), solve(game, peer)
    assert (twin.status, twin.answer, twin.nodes) == ("solved", ours.answer, ours.nodes)


@pytest.mark.parametrize("peer", TWINS[:2], indirect=True)
def test_a_c_twin_refuses_a_wide_board(peer):
    assert solve(Game("5x13", 5), peer).status == "unsupported"


@pytest.mark.parametrize("peer", LIBRARIES, indirect=True)
@settings(max_examples=25)
@given(game=reference.positions())
def test_a_library_is_given_the_right_game(peer, game):
    value, moves = reference.solution(game)
    found = solve(game, peer, check=False).answer
    assert found[0] == ["loss", "draw", "win"].index(value) - 1
    assert found[1] in moves


@pytest.mark.parametrize("peer", [*TWINS, "easyai:negamax"], indirect=True)
def test_the_time_limit_stops_it(peer):
    assert solve(Game("8x8", 5), peer, time_limit=0.05).status == "timeout"
