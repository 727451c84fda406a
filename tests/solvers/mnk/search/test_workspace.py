import pytest

from solverlab import Budget, Game
from solverlab.solvers.mnk.game.pairing import evaluate
from solverlab.solvers.mnk.problems.game import board_of
from solverlab.solvers.mnk.search.board import WIN
from solverlab.solvers.mnk.search.workspace import Halted, Workspace


def test_a_halted_search_goes_on_under_another_budget():
    board, spent = board_of(Game("5x6", 4)), Budget()
    workspace = Workspace(board, spent)
    spent.stop()
    with pytest.raises(Halted):
        evaluate(workspace, board)
    workspace.go_on_with(Budget())
    assert evaluate(workspace, board)[0] == WIN
