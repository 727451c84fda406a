"""The `tour` and `count` commands."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter
from rich.text import Text

from solverlab._cli import output
from solverlab._cli.files import Output
from solverlab._cli.solving import Options, finish, solve
from solverlab.bench.text import counted, one_line
from solverlab.solvers.errors import InputError, WrongAnswer
from solverlab.solvers.io import parse

if TYPE_CHECKING:
    from solverlab.solvers.knight.formats.readings import Claim
    from solverlab.solvers.knight.problems import Tour
    from solverlab.solvers.knight.squares import Squares

_BOARD = Parameter(help="Rows x columns, such as 8x8.", allow_leading_hyphen=True)
_SQUARE = "Row,column from the top left, from 0, or a chess square (a1 is bottom left)."
_DEFAULTS = Options()
_SHOWN_ROWS = 100
_SEARCHED_SQUARES = {"recursive": 35, "iterative": 35, "pruned": 48}  # beyond: hours to ages


def tour(
    board: Annotated[str | None, _BOARD] = None,
    *,
    start: Annotated[
        str | None, Parameter(help=f"{_SQUARE} Default: 0,0.", allow_leading_hyphen=True)
    ] = None,
    closed: Annotated[bool, Parameter(help="End one move from the start.")] = False,
    played: Annotated[
        str | None, Parameter(help='Continue these squares, such as "a1 b3 c5" or "0,0 2,1".')
    ] = None,
    out: Annotated[
        Path | None,
        Output(csv=True),
        Parameter(help="Write the tour as .csv, .json, .npy, .svg or .png."),
    ] = None,
    verify: Annotated[
        Path | None,
        Parameter(help="Check a tour made elsewhere: a grid, squares or moves, as printed."),
    ] = None,
    options: Options = _DEFAULTS,
) -> int:
    """Find a knight's tour, on 8x8 unless a board is given.

    Example: `solverlab tour 8x8 --start a1 --closed --out tour.svg`
    """
    from solverlab.solvers.knight.formats import writing
    from solverlab.solvers.knight.problems import Tour

    if verify:
        return _verify(
            verify, board, {"start": start, "closed": closed, "played": played}, out, options
        )
    problem = Tour("8x8" if board is None else board, start, closed, played)
    if out:
        writing.check_target(out, problem)
    result = solve(problem, options)
    squares = result.answer if result.status == "solved" else None
    if out and squares:
        writing.save(out, problem, squares)
    if options.json:
        keys = {} if out else {"tour": list(squares) if squares else None}
        return finish("tour", result, options, **keys)
    if squares:
        _show(problem, squares, saved=bool(out))
        if out:
            output.say(one_line(f"wrote {out}"))
    return finish("tour", result, options)


def count(
    board: Annotated[str, _BOARD],
    *,
    start: Annotated[
        str | None, Parameter(help=f"{_SQUARE} Default: all.", allow_leading_hyphen=True)
    ] = None,
    closed: Annotated[
        bool, Parameter(help="Count closed tours, as cycles without a start or a direction.")
    ] = False,
    threads: Annotated[
        str, Parameter(help="For `pruned` and `frontier`.", allow_leading_hyphen=True)
    ] = "1",
    checkpoint: Annotated[
        Path | None,
        Output(),
        Parameter(help="Save the count here as it goes, and resume from it. For `frontier`."),
    ] = None,
    options: Options = _DEFAULTS,
) -> int:
    """Count knight's tours exactly.

    Example: `solverlab count 6x6 --closed`
    """
    from solverlab.solvers.knight.problems import Count
    from solverlab.solvers.knight.squares import label

    problem = Count(board, start, closed, threads)
    board = f"{problem.rows}x{problem.cols}"
    reach = _SEARCHED_SQUARES.get(options.solver or "", 64)
    if reach < problem.size <= 64 and not options.time_limit:
        output.note(
            f"{board} may be out of reach for {options.solver}, which visits every "
            "tour; Ctrl-C stops it, and the default solver is far quicker"
        )
    if checkpoint:
        if options.trace:
            raise InputError("--trace needs a count from its start, so it takes no --checkpoint")
        param = [*(options.param or []), f"checkpoint={checkpoint}"]
        options = dataclasses.replace(options, solver=options.solver or "frontier", param=param)
    result = solve(problem, options)
    if checkpoint and result.status != "solved" and checkpoint.exists():
        output.note(f"the same command goes on from {checkpoint}")
    total = result.answer if result.status == "solved" else None
    if total is not None and not options.json:
        tours = counted(total, "closed tour" if closed else "open tour")
        origin = f" from {label(problem.start)}" if problem.start else ""
        output.say(Text.assemble((tours, "bold"), f" of the {board} board{origin}"))
    return finish("count", result, options, count=total)


def _verify(
    path: Path, board: str | None, keys: dict[str, object], out: Path | None, options: Options
) -> int:
    """Check a file against what the flags ask of it, and convert it if `out` is given."""
    from solverlab.solvers.knight.formats import reading, writing
    from solverlab.solvers.knight.problems import MAX_SQUARES, Tour
    from solverlab.solvers.knight.squares import is_jump, label

    if options.solver:
        raise InputError("--verify checks a file and solves nothing, so it takes no --solver")
    shape = None if board is None else parse.board(board, MAX_SQUARES)
    fault, closed, claims = "", None, []
    try:
        first = reading.read(path, shape)
        claims, (squares, rows, cols) = [first, *first.more], first[:3]
        shape = rows, cols
        for number, claim in enumerate(claims, 1):
            _hold_to(keys, claim, f"tour {number:,} of {len(claims):,}: " * (len(claims) > 1))
        closed = is_jump(squares[-1], squares[0])
    except WrongAnswer as error:
        fault = str(error)
    if out and not fault:
        if first.more:
            raise InputError(f"--out converts one tour, and {path} holds {len(claims):,}")
        writing.save(out, Tour(shape, squares[0], closed), squares)
    if options.json:
        verdict = {"task": "tour", "status": "wrong" if fault else "solved", "message": fault}
        name = f"{shape[0]}x{shape[1]}" if shape else None
        read = {"reading": first.reading if claims else None, "tours": len(claims) or None}
        output.print_json(verdict | {"valid": not fault, "board": name, "closed": closed} | read)
    elif fault:
        output.say(Text.assemble(("wrong", "bold red"), f" · {fault}"))
    else:
        kind = f"{'a closed' if closed else 'an open'} tour of the {rows}x{cols} board"
        ends = f"from {label(squares[0])} to {label(squares[-1])}"
        which = f"all {len(claims):,} tours; the first is " if first.more else ""
        said = f" · {which}{kind} {ends} · read as {first.reading}"
        output.say(Text.assemble(("valid", "bold green"), said))
    return 1 if fault else 0


def _hold_to(keys: dict[str, object], claim: "Claim", which: str) -> None:
    """Raise WrongAnswer unless a tour starts and ends as the flags ask."""
    from solverlab.solvers.knight.check.tours import check_ends
    from solverlab.solvers.knight.problems import Tour

    if keys["start"] is None and keys["played"] is None:
        keys = keys | {"start": claim.tour[0]}
    try:
        check_ends(Tour((claim.rows, claim.cols), **keys), claim.tour, claim.first_number)
    except WrongAnswer as fault:
        raise WrongAnswer(f"{which}{fault} (read as {claim.reading})") from None


def _show(problem: "Tour", squares: "Squares", saved: bool) -> None:
    """The numbered board, where it fits the terminal."""
    from solverlab.solvers.knight.formats.drawing import numbered
    from solverlab.solvers.knight.squares import label

    width = len(str(problem.size)) + 2
    if problem.cols * width > output.out.width or problem.rows > _SHOWN_ROWS:
        ends = f"from {label(squares[0])} to {label(squares[-1])}"
        hint = "" if saved else "; too large to show here, so use --out FILE"
        output.say(f"a tour of {counted(problem.size, 'square')} {ends}{hint}")
        return
    marked = {1: "bold white on #205ec4", problem.size: "bold white on #c2570c"}
    colours = ("#22252a on #f7f4ec", "#22252a on #d5cdb6")
    for row, numbers in enumerate(numbered(squares, problem.rows, problem.cols).tolist()):
        line = Text()
        for col, number in enumerate(numbers):
            line.append(f"{number:>{width - 1}} ", marked.get(number, colours[(row + col) % 2]))
        output.say(line)


COMMANDS = {"tour": tour, "count": count}
