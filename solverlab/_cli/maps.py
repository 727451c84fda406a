"""The `pathfind` command."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter
from rich.text import Text

from solverlab._cli import output
from solverlab._cli.files import Output
from solverlab._cli.solving import Options, finish, solve
from solverlab.bench.text import counted, one_line
from solverlab.solvers.errors import InputError
from solverlab.solvers.io.files import writing

if TYPE_CHECKING:
    from solverlab.solvers.maps.paths import Paths
    from solverlab.solvers.maps.problems import Pathfind

_DEFAULTS = Options()
_TILE = "X,Y from the top left, from 0."
_SUFFIXES = (".svg", ".png", ".json")
_STYLES = {
    "wall": "",
    "cost": "#b07d2b",
    "water": "#3a9bc4",
    "path": "bold #4385e8",
    "start": "bold green",
    "goal": "bold red",
}
_LISTED_QUERIES = 20


def _flag(text: str) -> Parameter:
    return Parameter(help=text, allow_leading_hyphen=True)


def pathfind(
    file: Annotated[
        Path,
        Parameter(help="A Moving AI .scen or .map, a typed grid, a picture, or a ROS .yaml."),
    ],
    *,
    start: Annotated[str | None, _flag(f"{_TILE} Default: the grid's S.")] = None,
    goal: Annotated[str | None, _flag(f"{_TILE} Default: the grid's E.")] = None,
    moves: Annotated[str, _flag("4, or 8 with diagonals, which may not cut a corner.")] = "8",
    costs: Annotated[
        Path | None, Parameter(help="What it costs to enter each tile, as .npy or .csv.")
    ] = None,
    queries: Annotated[
        str | None, _flag("This many, spread evenly over a scenario, or at random on a map.")
    ] = None,
    shortest: Annotated[
        bool, Parameter(help="Whether only a shortest path will do.", negative="--no-shortest")
    ] = True,
    out: Annotated[
        Path | None, Output(), Parameter(help="Write the paths as .svg, .png or .json.")
    ] = None,
    options: Options = _DEFAULTS,
) -> int:
    """Find shortest paths on a tile map.

    Example: `solverlab pathfind city.map --start 4,222 --goal 360,138 --out path.png`
    """
    from solverlab.solvers.maps.problems import Pathfind, origin_of

    if out and out.suffix.lower() not in _SUFFIXES:
        raise InputError(f"--out takes a {', '.join(_SUFFIXES)} file, not {out.name}")
    problem = Pathfind(
        None, start, goal, queries, moves=moves, shortest=shortest, file=file, costs=costs
    )
    for note in origin_of(problem).notes:
        output.note(note)
    result = solve(problem, options)
    paths = result.answer if result.status == "solved" else None
    if result.status == "impossible":  # random queries all have paths, so these are given
        paths = _no_paths(problem)
    if paths is None:
        return finish("pathfind", result, options, lengths=None)
    if out:
        _save(out, paths)
    if not options.json:
        (_show_path if len(paths) == 1 else _list_lengths)(paths)
        if out:
            output.say(one_line(f"wrote {out}"))
    keys = {"path": paths[0]} if len(paths) == 1 and not out else {}
    return finish("pathfind", result, options, lengths=paths.lengths, **keys)


def _no_paths(problem: "Pathfind") -> "Paths":
    from solverlab.solvers.maps.formats.values import paths_of
    from solverlab.solvers.maps.problems import scenario_of

    return paths_of(scenario_of(problem), [None] * len(scenario_of(problem).posed))


def _save(out: Path, paths: "Paths") -> None:
    from solverlab.solvers.maps.formats import pictures
    from solverlab.solvers.registry import task_named

    if out.suffix.lower() == ".json":
        content = {"lengths": paths.lengths, "paths": task_named("pathfind").plain(paths)}
        data = json.dumps(content).encode() + b"\n"
    elif out.suffix.lower() == ".svg":
        data = pictures.svg(pictures.drawing(paths.scenario, paths)).encode()
    else:
        data = pictures.png(pictures.drawing(paths.scenario, paths))
    with writing(out) as file:
        file.write(data)


def _show_path(paths: "Paths") -> None:
    from solverlab.solvers.maps.formats import terminal
    from solverlab.solvers.maps.scenario import ends_on_sheet

    sheet, (start, goal) = paths.scenario.sheet, ends_on_sheet(paths.scenario.asked)[0].tolist()
    found = paths[0] or []
    path = [(x - found[0][0] + start[0], y - found[0][1] + start[1]) for x, y in found]
    columns, ascii_only = output.out.width, not output.out.encoding.startswith("utf")
    for line in terminal.lines(sheet, (start, goal), path, columns, ascii_only):
        output.say(Text.assemble(*((text, _STYLES[kind]) for text, kind in line)))
    if terminal.tiles_a_row(sheet.walls, columns) > 1:
        output.say("the map is scaled down to fit; --out FILE.png draws every tile")
    if costs := paths.scenario.prices:
        output.say(terminal.legend(costs.least, costs.most))
    verdict = "no path"
    if path:
        measure = "cost" if costs else "length"
        verdict = f"{counted(len(path) - 1, 'move')}, {measure} {paths.lengths[0]:.10g}"
    output.say(Text.assemble((verdict, "bold"), f" {_between(paths, 0)}"))


def _list_lengths(paths: "Paths") -> None:
    if len(paths) <= _LISTED_QUERIES:
        for query, length in enumerate(paths.lengths):
            found = "no path" if length is None else f"{length:.3f}"
            output.say(f"{found:>10}  {_between(paths, query)}")
    lengths = [length for length in paths.lengths if length is not None]
    facts = [f"{len(paths) - len(lengths):,} with no path"] * (len(lengths) < len(paths))
    if lengths:
        measure, most = ("cost", "dearest") if paths.scenario.prices else ("length", "longest")
        facts += [f"mean {measure} {sum(lengths) / len(lengths):,.1f}"]
        facts += [f"{most} {max(lengths):,.1f}"]
    if len(paths) > _LISTED_QUERIES:
        facts.append("--json lists every length")
    output.say(Text.assemble((f"{len(paths):,} queries", "bold"), *(f" · {f}" for f in facts)))


def _between(paths: "Paths", query: int) -> str:
    return "from {},{} to {},{}".format(*paths.scenario.asked.ends[query].ravel())


COMMANDS = {"pathfind": pathfind}
