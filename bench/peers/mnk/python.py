"""Minimax in plain Python, node for node the same as our kernel. It shows what numba buys."""

from solverlab.solvers.interface import Result
from solverlab.solvers.mnk.problems.game import Game, board_of
from solverlab.solvers.mnk.search.answers import answer, finished
from solverlab.solvers.mnk.search.board import DRAW, LOSS, POSITION, WIN
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime.budget import Budget


@solver("game", "python:minimax", unit=POSITION)
def minimax(game: Game, budget: Budget, seed: int) -> Result:
    """Our minimax in plain Python, position for position."""
    board = board_of(game)
    if not board.free:
        return finished(game)
    through = {1 << i: [line for line in board.lines if line >> i & 1] for i in range(game.size)}
    flag = budget.flag.data

    def search(mine: int, theirs: int, free: int) -> tuple[int, int, int]:
        best, best_move, nodes = LOSS - 1, 0, 0
        untried = free
        while untried:
            move = untried & -untried
            marks = mine | move
            for line in through[move]:
                if line & marks == line:
                    value = WIN
                    break
            else:
                if move == free or flag[0]:
                    value = DRAW
                else:
                    reply, _, below = search(theirs, marks, free ^ move)
                    value = -reply
                    nodes += below
            nodes += 1
            if value > best:
                best, best_move = value, move
            untried ^= move
        return best, best_move, nodes

    value, move, nodes = search(board.mine, board.theirs, board.free)
    return answer(board, value, move.bit_length() - 1, 1 + nodes)
