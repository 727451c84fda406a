"""What the maze commands share: the flags for the ends, the terminal, and files."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter
from rich.text import Text

from solverlab._cli import output
from solverlab.bench.text import counted, one_line
from solverlab.solvers.errors import InputError
from solverlab.solvers.io.files import writing

if TYPE_CHECKING:
    from solverlab.solvers.maze.amazeing.inspection import Facts
    from solverlab.solvers.maze.drawing.scene import Scene

Entry = Annotated[
    str | None,
    Parameter(help="x,y from the top left, in place of the file's.", allow_leading_hyphen=True),
]
Exits = Annotated[
    list[str] | None,
    Parameter(
        help="x,y, in place of the file's exit or goals. May be repeated: the nearest counts.",
        allow_leading_hyphen=True,
    ),
]

_PICTURES = (".svg", ".png")
_NOT_HEX = (".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".pdf", ".html", ".json", ".csv")
_SHOWN_ROWS = 100
_PIPE_COLUMNS = 201  # a file or a pager does not wrap lines as a terminal does


def draw(scene: "Scene", hint: str = "") -> None:
    """The maze and its legend, as wide as fits."""
    from solverlab.solvers.maze.drawing import terminal
    from solverlab.solvers.maze.drawing.scene import CLOSED, COLOURS, ENTRY, GOAL, PATH
    from solverlab.solvers.maze.sides import cell_text

    console, width = output.out, scene.maze.width
    fitting = [n for n in (3, 1) if terminal.columns_needed(width, n) <= console.width]
    if not console.is_terminal and terminal.columns_needed(width, 1) <= _PIPE_COLUMNS:
        fitting.append(1)
    if not fitting or scene.maze.height > _SHOWN_ROWS:
        output.say("; ".join(filter(None, ["the maze is too large to draw here", hint])))
        return
    styles = {kind: f"bold {COLOURS[kind]}" for kind in (CLOSED, PATH, ENTRY, GOAL)}
    for line in terminal.lines(scene, fitting[0], console.options.ascii_only):
        output.say(Text.assemble(*((text, styles.get(kind, "")) for text, kind in line)))
    if scene.entry:
        goal = f"exit {cell_text(scene.goals[0])}" if len(scene.goals) == 1 else "goals"
        entry = f" entry {cell_text(scene.entry)}   "
        output.say(Text.assemble(("S", styles[ENTRY]), entry, ("G", styles[GOAL]), f" {goal}"))


def summary(kind: str, facts: "Facts") -> str:
    nouns = {"loops": "loop", "dead_ends": "dead end", "closed_cells": "closed cell"}
    counts = ", ".join(counted(facts[key], noun) for key, noun in nouns.items())
    return f"{facts['width']}x{facts['height']} {kind}: {counts}"


def is_picture(path: Path) -> bool:
    if path.suffix.lower() in _NOT_HEX:
        raise InputError(f"cannot write {path}: a picture is .svg or .png, and a maze is hex text")
    return path.suffix.lower() in _PICTURES


def config_target(name: str) -> Path:
    """OUTPUT_FILE, which no shell has seen."""
    if name.endswith(("/", os.sep)):
        raise InputError(f"cannot write {name}: OUTPUT_FILE must name a file, not a folder")
    return Path(os.path.expanduser(name))


def check_sizes(pictures: list[Path], width: int, height: int) -> None:
    """Refuse before the work what could not be drawn after it."""
    from solverlab.solvers.maze.drawing.pictures import check_size

    for path in pictures:
        check_size(path.suffix.lower(), width, height)


def save(pictures: list[Path], scene: "Scene") -> None:
    from solverlab.solvers.maze.drawing.pictures import png, svg

    for path in pictures:
        content = svg(scene).encode() if path.suffix.lower() == ".svg" else png(scene)
        with writing(path) as file:
            file.write(content)


def say_written(paths: list[Path]) -> None:
    for path in paths:
        output.say(one_line(f"wrote {path}"))
