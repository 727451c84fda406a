"""The games' kernels in C, and one in plain Python, which shows what compiling buys.

Each twin searches node for node as its kernel does, under the same wrapper.
"""

from solverlab.solvers.interface import Result
from solverlab.solvers.mnk.problems.game import Game, board_of
from solverlab.solvers.mnk.search.answers import answer, finished
from solverlab.solvers.mnk.search.board import DRAW, LOSS, POSITION, WIN, lines_through
from solverlab.solvers.mnk.search.width import CELLS
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime.budget import Budget

from .. import native


def _limits(game: Game) -> str | None:
    return f"it takes boards of up to {CELLS} cells" if game.size > CELLS else native.no_compiler()


def _search(function: str, game: Game, budget: Budget) -> Result:
    board = board_of(game)
    if not board.free:
        return finished(game)
    through = lines_through(game.rows, game.cols, game.k)
    packed = native.call(
        "mnk/twins.c", function, through, budget.flag, board.mine, board.theirs, board.free
    )
    return answer(board, (packed & 3) - 1, packed >> 2 & 63, 1 + (packed >> 8))


@solver("game", "c:minimax", limits=_limits, unit=POSITION)
@native.fastest_on("game", board="3x3")
def minimax(game: Game, budget: Budget, seed: int) -> Result:
    """Our minimax written in C, position for position."""
    return _search("minimax", game, budget)


@solver("game", "c:alphabeta", limits=_limits, unit=POSITION)
@native.fastest_on("game", board="4x4")
def alphabeta(game: Game, budget: Budget, seed: int) -> Result:
    """Our alpha-beta written in C, position for position."""
    return _search("alphabeta", game, budget)


@solver("game", "python:minimax", unit=POSITION)
def minimax_in_python(game: Game, budget: Budget, seed: int) -> Result:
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
