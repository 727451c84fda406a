"""The `game` and `move` commands."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter
from rich.text import Text

from solverlab._cli import output
from solverlab._cli.files import Output
from solverlab._cli.solving import Options, finish, solve
from solverlab.bench.text import counted, duration, one_line
from solverlab.solvers.errors import InputError

if TYPE_CHECKING:
    from solverlab.solvers.interface import Result
    from solverlab.solvers.mnk.kept import KeptSearch
    from solverlab.solvers.mnk.problems.game import Game

Board = Annotated[
    str | None, Parameter(help="Rows x columns, up to 128 cells. Default: the position's, or 3x3.")
]
K = Annotated[
    str | None,
    Parameter(name="--k", help="How many in a row win. Default: 3.", allow_leading_hyphen=True),
]
Position = Annotated[
    str | None,
    Parameter(
        help="Rows of x, o and . with / or new lines between. Default: empty.",
        allow_leading_hyphen=True,
    ),
]
ToMove = Annotated[str | None, Parameter(help="x or o. Default: x when the counts are equal.")]

_USUAL_K = 3
_MOVE_SECONDS = 1.0
_STYLES = {"x": "bold blue", "o": "bold dark_orange", ".": "dim"}
_VALUE_STYLES = {"win": "green", "draw": "yellow", "loss": "red", "?": "dim"}
_OUTCOMES = {"win": "wins", "draw": "draws", "loss": "loses"}


def game(
    board: Board = None,
    *,
    k: K = None,
    position: Position = None,
    to_move: ToMove = None,
    all_moves: Annotated[bool, Parameter(help="Show every move's value on the board.")] = False,
    threads: Annotated[
        str, Parameter(help="How many cores the solver `zones` uses.", allow_leading_hyphen=True)
    ] = "1",
    proof: Annotated[
        Path | None,
        Output(),
        Parameter(help="Write a proof of the value, and check it. May be .gz."),
    ] = None,
    verify: Annotated[Path | None, Parameter(help="Check a proof, and search nothing.")] = None,
    checkpoint: Annotated[
        Path | None, Output(), Parameter(help="Keep a long search here, and go on from it.")
    ] = None,
    options: Options = Options(),
) -> int:
    """Find the value and a best move of an m,n,k position, such as tic-tac-toe.

    Example: `solverlab game 3x3 --k 3 --position x../.o./...`
    """
    from solverlab.solvers.mnk.problems.game import Game

    if verify:
        from solverlab._cli import mnk_proofs

        if proof or checkpoint or all_moves or options.solver or options.trace:
            raise InputError("--verify checks a file and searches nothing, so give it no such flag")
        asked = {"board": board, "k": k, "position": position, "to_move": to_move}
        return mnk_proofs.verify(verify, asked, options.json)
    problem = Game(board, _USUAL_K if k is None else k, position, to_move, threads)
    if proof or checkpoint:
        result, keys = _solve_and_keep(problem, proof, checkpoint, options)
    else:
        result, keys = solve(problem, options), {}
    value, best = result.answer or (None, None)
    keys = {"value": value, "move": best, "to_move": problem.to_move} | keys
    values = _every_value(problem, options) if all_moves else {}
    if all_moves:
        keys["moves"] = [{"move": cell, "value": its} for cell, its in values.items()]
    if not options.json:
        _draw(problem, best, values)
        if value and best is not None:
            side = problem.to_move
            output.say(f"{side} to move {_OUTCOMES[value]}; best move: {_place(problem, best)}")
        elif value:
            output.say(_ending(problem))
        if (steps := keys.get("steps")) is not None:
            output.say(one_line(f"wrote {proof}, a proof of {counted(steps, 'step')}"))
    status = finish("game", result, options, **keys)
    if None in values.values():
        output.note("the time ran out before every move had its value")
        return 1
    return 1 if proof and keys["steps"] is None else status


def move(
    board: Board = None,
    *,
    level: Annotated[
        str | None, Parameter(help="random, max, minimax, trapper (the default), or a plug-in's.")
    ] = None,
    k: K = None,
    position: Position = None,
    to_move: ToMove = None,
    options: Options = Options(),
) -> int:
    """Make one move as a playing level. It thinks for at most a second, or `--time-limit`.

    Example: `solverlab move 3x3 --position xo./.x./... --level minimax`
    """
    from solverlab.solvers.mnk.match.players import level_named
    from solverlab.solvers.mnk.problems.game import Game
    from solverlab.solvers.mnk.problems.match import Turn
    from solverlab.solvers.solving import new_budget

    if level and options.solver and level != options.solver:
        raise InputError("--level and --solver both name the level; give one of them")
    problem = Game(board, _USUAL_K if k is None else k, position, to_move)
    turn = Turn(problem, new_budget(options.time_limit, None).seconds or _MOVE_SECONDS)
    options.load_plugins()
    name = level_named(level or options.solver or "trapper").name
    seconds = turn.time_limit_for(name)
    result = solve(turn, replace(options, time_limit=str(seconds) if seconds else None), name)
    cell, _, proved = result.answer or (None, None, None)
    if cell is not None and not options.json:
        _draw(problem, cell, {})
        standing = "proved best" if proved else "not proved best"
        output.say(f"{problem.to_move} plays {_place(problem, cell)}, {standing}")
        if not problem.after(cell).moves:
            output.say(_ending(problem.after(cell)))
    return finish("match", result, options, move=cell, proved=proved, to_move=problem.to_move)


def _solve_and_keep(
    problem: "Game", proof: Path | None, checkpoint: Path | None, options: Options
) -> tuple["Result", dict[str, Any]]:
    """Solve for a proof or with a checkpoint, and give the keys that they add to the JSON."""
    from solverlab._cli import mnk_proofs
    from solverlab.solvers.mnk.kept import KeptSearch
    from solverlab.solvers.registry import task_of

    name = options.solver or ("zones" if checkpoint else task_of(problem).best(problem))
    if checkpoint and name != "zones":
        raise InputError("only the solver zones keeps a --checkpoint")
    kept, keys = KeptSearch(problem, checkpoint), dict[str, Any]()
    try:
        result = solve(problem, options, kept.solver if name == "zones" else name)
    finally:
        if checkpoint:
            keys["checkpoint"] = _save(kept, checkpoint)
    if proof:
        written = result.answer and mnk_proofs.write(
            proof, problem, result, kept.workspace, options
        )
        keys["steps"] = written
    return result, keys


def _save(kept: "KeptSearch", checkpoint: Path) -> dict[str, float]:
    if kept.save():
        nodes, seconds, refuted = kept.totals
        far = "ended" if refuted == 1 else f"refuted {refuted:.1%} of the attacker's moves"
        output.note(
            f"{checkpoint} holds a search that has {far}, "
            f"in {counted(nodes, 'node')} and {duration(seconds)} of CPU time"
        )
    return kept.totals._asdict()


def _every_value(position: "Game", options: Options) -> dict[int, str | None]:
    from solverlab.solvers.mnk.analysis import move_values
    from solverlab.solvers.runtime.budget import StoppedByCtrlC
    from solverlab.solvers.solving import new_budget

    budget = new_budget(options.time_limit, options.memory_limit)
    with StoppedByCtrlC(budget), output.progress() as show:
        show("every move", 0, None)
        return move_values(position, budget)


def _draw(position: "Game", chosen: int | None, values: Mapping[int, str | None]) -> None:
    """Print the board with the chosen move in brackets: with its value, or else as played."""
    from solverlab.solvers.mnk.problems.game import board_of

    shown = position if chosen is None or values else position.after(chosen)
    cells, line, width = shown.cells, board_of(shown).winning_cells, 4 if values else 1
    for start in range(0, position.size, position.cols):
        row = Text()
        for cell in range(start, start + position.cols):
            word = (values[cell] or "?") if cell in values else cells[cell]
            style = (_STYLES | _VALUE_STYLES)[word] + (" reverse" if cell in line else "")
            row.append((f"[{word}]" if cell == chosen else word).center(width + 2), style)
        output.say(row)
    output.say()


def _place(position: "Game", cell: int) -> str:
    return f"{cell} (row {cell // position.cols}, column {cell % position.cols})"


def _ending(position: "Game") -> str:
    return "the game is over: " + (f"{position.winner} has won" if position.winner else "a draw")


COMMANDS = {"game": game, "move": move}
