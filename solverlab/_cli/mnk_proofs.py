"""`game --proof` and `game --verify`."""

from pathlib import Path

from rich.text import Text

from solverlab._cli import output
from solverlab._cli.solving import Options
from solverlab.bench.text import counted, one_line
from solverlab.solvers.errors import WrongAnswer
from solverlab.solvers.interface import Result
from solverlab.solvers.mnk.check.proofs import MAX_STEPS, Claim
from solverlab.solvers.mnk.problems.game import Game, board_of
from solverlab.solvers.mnk.proof import files
from solverlab.solvers.mnk.proof.plans import TooLong
from solverlab.solvers.mnk.search.sharing import SharedWorkspace
from solverlab.solvers.mnk.search.workspace import Halted
from solverlab.solvers.runtime.budget import StoppedByCtrlC
from solverlab.solvers.solving import new_budget


def write(
    path: Path, game: Game, result: Result, workspace: SharedWorkspace | None, options: Options
) -> int | None:
    """Prove a result, and mark it as certified or wrong. Returns the steps, if it is written."""
    budget = new_budget(options.time_limit, options.memory_limit)
    workspace = workspace or SharedWorkspace(board_of(game), budget, None, game.threads)
    workspace.go_on_with(budget)
    best_first = result.solver.startswith("proof-number")
    try:
        with StoppedByCtrlC(budget), budget, output.progress() as show:
            show("writing the proof", 0, None)
            steps = files.save(path, game, result.answer, workspace, best_first, show)
    except Halted:
        output.note("the time ran out before the proof was written")
    except TooLong:
        output.note(f"no proof is written: it would be past the limit of {MAX_STEPS:,} steps")
    except WrongAnswer as fault:
        result.status, result.answer, result.verified = "wrong", None, "none"
        result.message = f"the proof was refused, and is not written: {fault}"
    else:
        result.verified = "certificate"
        return steps
    return None


def verify(path: Path, asked: dict[str, str | None], as_json: bool) -> int:
    """Check a proof, which must be of the game that the `asked` keys name, where any are given."""

    def hold_to(claim: Claim) -> None:
        if not any(asked.values()):
            return
        board = asked["board"] or (None if asked["position"] else (claim.rows, claim.cols))
        position = asked["position"] or (None if asked["board"] else claim.position)
        to_move = asked["to_move"] or (
            None if asked["board"] or asked["position"] else claim.to_move
        )
        game = Game(board, asked["k"] or claim.k, position, to_move)
        if (game.rows, game.cols, game.k, game.position, game.to_move) != claim[:5]:
            raise WrongAnswer(f"it is about {_subject(claim)}, and not about {game.name}")

    with output.progress() as show:
        claim, fault = files.verify(path, show, hold_to)
    if as_json:
        names = ("value", "k", "position", "to_move", "steps")
        board = claim and f"{claim.rows}x{claim.cols}"
        verdict = {"task": "game", "status": "wrong" if fault else "solved", "message": fault}
        keys = {name: getattr(claim, name, None) for name in names}
        output.print_json(verdict | {"valid": not fault, "board": board} | keys)
    elif fault or not claim:
        output.say(Text.assemble(("wrong", "bold red"), f" · {one_line(fault)}"))
    else:
        said = f"{_subject(claim)} is a {claim.value} for {claim.to_move}, who is to move"
        output.say(
            Text.assemble(("valid", "bold green"), f" · {said} · {counted(claim.steps, 'step')}")
        )
    return 1 if fault else 0


def _subject(claim: Claim) -> str:
    board = f"{claim.rows}x{claim.cols} k={claim.k}"
    return f"{board} {claim.position}" if claim.position.strip("./") else f"the empty {board}"
