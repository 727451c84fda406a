"""The `maze` and `route` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter
from rich.text import Text

from solverlab._cli import maze_output, output
from solverlab._cli.files import Output
from solverlab._cli.maze_inspect import inspect
from solverlab._cli.solving import Options, Stages, finish, solve
from solverlab.bench.text import counted, duration
from solverlab.solvers.errors import InputError
from solverlab.solvers.io import outputs
from solverlab.solvers.io.files import writing

if TYPE_CHECKING:
    from solverlab.solvers.maze.amazeing.inspection import Facts
    from solverlab.solvers.maze.amazeing.pipeline import Made
    from solverlab.solvers.maze.problems import Route


def _value(help: str) -> Parameter:
    return Parameter(help=help, allow_leading_hyphen=True)


_File = Annotated[Path, Parameter(help="An A-Maze-ing hex file, a micromouse file or a drawing.")]
_DEFAULTS = Options()
_SHOWN_MOVES = 2000


def maze(
    config: Annotated[
        Path | None, Parameter(help="An A-Maze-ing config. Flags override its keys.")
    ] = None,
    *,
    width: Annotated[str | None, _value("Default: 20.")] = None,
    height: Annotated[str | None, _value("Default: the width.")] = None,
    entry: Annotated[str | None, _value("x,y from the top left. Default: 0,0.")] = None,
    exit: Annotated[str | None, _value("x,y. Default: the bottom right cell.")] = None,
    pacman: Annotated[
        bool | None,
        Parameter(
            help="A board with loops and no dead ends, or a perfect maze.", negative="--perfect"
        ),
    ] = None,
    pattern: Annotated[
        bool | None,
        Parameter(help='Draw the "42". Default: only with a config.', negative="--no-pattern"),
    ] = None,
    out: Annotated[
        list[Path] | None,
        Output(),
        Parameter(help="A .svg or .png picture, or else the hex file. May be repeated."),
    ] = None,
    options: Options = _DEFAULTS,
) -> int:
    """Make a maze and its shortest path. `--solver` names the carver.

    Example: `solverlab maze --width 19 --height 11 --pacman --pattern --out maze.png`
    """
    from solverlab.solvers.maze.amazeing.config import read_config
    from solverlab.solvers.maze.amazeing.inspection import FACTS, facts_of
    from solverlab.solvers.maze.amazeing.pipeline import Unfinished, make_maze
    from solverlab.solvers.maze.amazeing.settings import parse_settings
    from solverlab.solvers.maze.formats.hexfile import FIRST_LINES

    stages = Stages(options)
    pictures = [path for path in out or [] if maze_output.is_picture(path)]
    hex_files = [path for path in out or [] if path not in pictures]
    flags: dict[str, object] = {"width": width, "height": height, "entry": entry, "exit": exit}
    flags |= {"pattern": pattern, "perfect": None if pacman is None else not pacman}
    flags |= {"carver": options.solver, "seed": options.seed}
    if config:
        flags["output_file"] = next(iter(hex_files), None)
        settings, named, notes = read_config(config, flags)
        if not hex_files:
            hex_files = [maze_output.config_target(named)]
            outputs.declare(outputs=hex_files)
            outputs.check(hex_files[0], FIRST_LINES)
    else:
        settings, notes = parse_settings(flags), ()
    maze_output.check_sizes(pictures, settings.width, settings.height)
    try:
        made = make_maze(settings, stages.solve)
    except Unfinished as stop:
        stages.save_trace()
        return finish("carve", stop.result, options, **dict.fromkeys((*FACTS, "moves")))
    maze_output.save(pictures, made.scene)
    for path in hex_files:
        with writing(path, FIRST_LINES) as file:
            made.write_hex(file)
    stages.save_trace()
    for note in (*notes, *made.notes):
        output.note(note)
    facts = facts_of(
        made.maze, int(made.stages["braid"].figures["loops"]) if not settings.perfect else 0
    )
    if not options.json:
        _describe(made, facts, hex_files + pictures)
    return finish("carve", made.stages["carve"], options, **facts, moves=len(made.path))


def _describe(made: "Made", facts: "Facts", written: list[Path]) -> None:
    maze_output.draw(made.scene, hint="" if written else "use --out FILE")
    kind = "perfect maze" if made.settings.perfect else "Pac-Man board"
    output.say(
        f"{maze_output.summary(kind, facts)}, shortest path {counted(len(made.path), 'move')}"
    )
    later = [result for task, result in made.stages.items() if task != "carve"]
    output.say("after carving: " + ", ".join(f"{r.solver} {duration(r.seconds)}" for r in later))
    maze_output.say_written(written)


def route(
    file: _File,
    *,
    entry: maze_output.Entry = None,
    exit: maze_output.Exits = None,
    shortest: Annotated[
        bool, Parameter(help="Whether only a shortest way will do.", negative="--no-shortest")
    ] = True,
    out: Annotated[
        list[Path] | None, Output(), Parameter(help="A .svg or .png picture. May be repeated.")
    ] = None,
    options: Options = _DEFAULTS,
) -> int:
    """Find the shortest way through a maze file.

    Example: `solverlab route maze.txt --solver astar`
    """
    from solverlab.solvers.maze.drawing.scene import Scene

    pictures = out or []
    for path in pictures:
        if not maze_output.is_picture(path):
            raise InputError(f"cannot write {path}: a route is saved as .svg or .png")
    problem = _problem(file, entry, exit, shortest)
    maze_output.check_sizes(pictures, problem.width, problem.height)
    result = solve(problem, options)
    letters = result.answer if result.status == "solved" else None
    if result.status in ("solved", "impossible"):
        scene = Scene(problem.maze, problem.entry, problem.goals, letters)
        maze_output.save(pictures, scene)
        if not options.json:
            maze_output.draw(scene)
            maze_output.say_written(pictures)
    if letters is not None and not options.json:
        more = "… (--json prints them all)" if len(letters) > _SHOWN_MOVES else ""
        moves = counted(len(letters), "move")
        output.say(Text.assemble((moves, "bold"), f" {letters[:_SHOWN_MOVES]}{more}"))
    keys = {"moves": None if letters is None else len(letters), "path": letters}
    return finish("route", result, options, **keys)


def _problem(file: Path, entry: str | None, exit: list[str] | None, shortest: bool) -> "Route":
    """The route through a file, with notes on what its reader assumed or found odd."""
    from solverlab.solvers.maze.amazeing.misreadings import explained, misreading
    from solverlab.solvers.maze.formats.reading import read_maze
    from solverlab.solvers.maze.problems import route_between

    read = read_maze(file)
    maze, notes = read.maze(), list(read.notes)
    hint = None if entry and exit else misreading(read, maze)
    try:
        problem = route_between(maze, *read.ends(entry, exit), shortest)
    except InputError as error:
        raise InputError(explained(str(error), hint)) from None
    if hint:
        notes.append(f"its stated path does not lead from its entry to its exit; {hint}")
    for note in notes:
        output.note(note)
    return problem


COMMANDS = {"maze": maze, "route": route, "inspect": inspect}
