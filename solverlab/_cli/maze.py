"""The `maze`, `route` and `inspect` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter
from rich.text import Text

from solverlab._cli import maze_output, output
from solverlab._cli.solving import Options, finish, solve, solve_with
from solverlab.bench.text import counted, duration, one_line
from solverlab.solvers.errors import InputError

if TYPE_CHECKING:
    from solverlab.solvers.maze.amazeing.inspection import Facts
    from solverlab.solvers.maze.amazeing.pipeline import Made


def _value(help: str) -> Parameter:
    return Parameter(help=help, allow_leading_hyphen=True)


_File = Annotated[Path, Parameter(help="An A-Maze-ing hex file or a micromouse text file.")]
_Entry = Annotated[str | None, _value("x,y from the top left, in place of the file's.")]
_Exit = Annotated[str | None, _value("x,y, in place of the file's exit or goals.")]
_DEFAULTS = Options()
_SHOWN_MOVES = 2000
_VERDICTS = {"ok": "green", "note": "yellow", "broken": "bold red"}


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
    from solverlab.solvers.solving import new_budget

    budget = new_budget(options.time_limit, options.memory_limit)
    options.load_plugins()
    pictures = [path for path in out or [] if maze_output.is_picture(path)]
    hex_files = [path for path in out or [] if path not in pictures]
    flags: dict[str, object] = {"width": width, "height": height, "entry": entry, "exit": exit}
    flags |= {"pattern": pattern, "perfect": None if pacman is None else not pacman}
    flags |= {"carver": options.solver, "seed": options.seed}
    if config:
        settings, named = read_config(config, flags | {"output_file": next(iter(hex_files), None)})
        hex_files = hex_files or [maze_output.config_target(named)]
    else:
        settings = parse_settings(flags)
    maze_output.check_targets(hex_files, pictures, config, settings.width, settings.height)
    try:
        made = make_maze(
            settings, lambda problem, name, seed: solve_with(problem, name, budget, seed)
        )
    except Unfinished as stop:
        return finish("carve", stop.result, options, **dict.fromkeys((*FACTS, "moves")))
    maze_output.save(pictures, made.scene)
    maze_output.write_each(hex_files, made.write_hex)
    for note in made.notes:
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
    output.say(f"{_summary(kind, facts)}, shortest path {counted(len(made.path), 'move')}")
    later = [result for task, result in made.stages.items() if task != "carve"]
    output.say("after carving: " + ", ".join(f"{r.solver} {duration(r.seconds)}" for r in later))
    maze_output.say_written(written)


def route(
    file: _File,
    *,
    entry: _Entry = None,
    exit: _Exit = None,
    out: Annotated[
        list[Path] | None, Parameter(help="A .svg or .png picture. May be repeated.")
    ] = None,
    options: Options = _DEFAULTS,
) -> int:
    """Find the shortest way through a maze file.

    Example: `solverlab route maze.txt --solver astar`
    """
    from solverlab.solvers.maze.drawing.scene import Scene
    from solverlab.solvers.maze.problems import Route

    pictures = out or []
    for path in pictures:
        if not maze_output.is_picture(path):
            raise InputError(f"cannot write {path}: a route is saved as .svg or .png")
    problem = Route(file=file, entry=entry, exit=exit)
    maze_output.check_targets([], pictures, file, problem.width, problem.height)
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


def inspect(
    file: _File,
    *,
    config: Annotated[
        Path | None,
        Parameter(help='Also hold it to this config: size, entry, exit, "42", perfect or Pac-Man.'),
    ] = None,
    entry: _Entry = None,
    exit: _Exit = None,
    json: output.Json = False,
) -> int:
    """Check a maze file against the rules. The exit status is 1 if one is broken.

    Example: `solverlab inspect maze.txt --config config.txt`
    """
    from solverlab.solvers.maze.amazeing import inspection
    from solverlab.solvers.maze.amazeing.config import read_config
    from solverlab.solvers.maze.formats.reading import read_maze
    from solverlab.solvers.maze.problems import DEFAULT_CARVER

    # Another program made this maze, so the name of its algorithm is none of our business.
    settings = read_config(config, {"carver": DEFAULT_CARVER}).settings if config else None
    read = read_maze(file)
    found = inspection.inspect(read, settings, entry, exit)
    if json:
        checks = [check._asdict() for check in found.checks]
        output.print_json(found.facts | {"moves": found.moves, "checks": checks})
        return 1 if found.broken else 0
    maze_output.draw(found.scene)
    output.say(_summary(f"{read.kind} maze", found.facts))
    for rule, verdict, detail in found.checks:
        said = f" ({one_line(detail)})" if detail else ""
        output.say(Text.assemble((f"{verdict:>8}", _VERDICTS[verdict]), f"  {rule}{said}"))
    if found.broken:
        output.say(Text(f"{counted(len(found.broken), 'rule')} broken", "bold red"))
    else:
        output.say(Text("every rule holds", "bold green"))
    return 1 if found.broken else 0


def _summary(kind: str, facts: "Facts") -> str:
    nouns = {"loops": "loop", "dead_ends": "dead end", "closed_cells": "closed cell"}
    counts = ", ".join(counted(facts[key], noun) for key, noun in nouns.items())
    return f"{facts['width']}x{facts['height']} {kind}: {counts}"


COMMANDS = {"maze": maze, "route": route, "inspect": inspect}
