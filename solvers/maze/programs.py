"""What a program in another language is given, and how its output is read."""

import re
from itertools import chain, takewhile
from pathlib import Path

from ..errors import InputError, WrongAnswer, shown
from ..interface import Result
from .check.answers import fewest_moves
from .formats.hexfile import write_hex
from .formats.reading import parse_maze
from .maze import Maze
from .problems import Braid, Carve, Route
from .sides import Cell, cell_text

_WORD = re.compile(r"\w+")
_NO_ROUTE = re.compile(r"\b(impossible|no (route|path|solution))\b", re.IGNORECASE)


def config_file(problem: Carve | Braid, seed: int, folder: Path) -> Path:
    """An A-Maze-ing config with the keys that every such program knows, and no others."""
    entry, exit = map(cell_text, _far_ends(problem))
    keys = {"WIDTH": problem.width, "HEIGHT": problem.height, "ENTRY": entry, "EXIT": exit}
    keys |= {"OUTPUT_FILE": folder / "answer", "PERFECT": isinstance(problem, Carve), "SEED": seed}
    path = folder / "config.txt"
    path.write_bytes("".join(f"{key}={value}\n" for key, value in keys.items()).encode())
    return path


def maze_file(problem: Carve | Braid | Route, folder: Path) -> Path:
    """The input as a hex file with no path. A carver's has every wall closed."""
    maze = problem.blank() if isinstance(problem, Carve) else problem.maze
    ends = _route_ends(problem) if isinstance(problem, Route) else _far_ends(problem)
    path = folder / "maze.txt"
    with open(path, "wb") as file:
        write_hex(file, maze, *ends, "")
    return path


def read_maze_answer(problem: Carve | Braid, text: str) -> Maze:
    """The last block of hex rows that has the problem's size, whatever is printed around it."""
    blocks = re.findall(rf"(?m)(?:^[ \t]*[0-9A-Fa-f]{{{problem.width}}}[ \t\r]*$\n?)++", text)
    fitting = [block for block in blocks if len(block.split()) == problem.height]
    try:
        read = parse_maze(fitting[-1] if fitting else text)
    except InputError as fault:
        raise WrongAnswer(f"the output is no hex maze: {fault}") from None
    for broken in chain(read.walls.disagreements(), read.walls.border_gaps()):
        raise WrongAnswer(broken)
    return read.maze()


def read_route_answer(problem: Route, text: str) -> str | Result:
    """The moves that end the output, with or without spaces, commas or arrows between them."""
    words = _WORD.findall(text)
    letters = "nesw" if words and words[-1].islower() else "NESW"
    moves = list(takewhile(lambda word: not word.strip(letters), reversed(words)))
    if moves or problem.entry in problem.goals:
        return "".join(reversed(moves)).upper()
    last_line = text.rstrip().rpartition("\n")[2]
    if _NO_ROUTE.search(last_line):
        return Result("impossible")
    raise WrongAnswer(f"the output must end with the letters N, E, S, W, not {shown(last_line)}")


def _far_ends(problem: Carve | Braid) -> tuple[Cell, Cell]:
    """The first and the last cell outside the "42"."""

    def free(indexes: range) -> Cell:
        cells = ((index % problem.width, index // problem.width) for index in indexes)
        return next(cell for cell in cells if cell not in problem.pattern)

    return free(range(problem.size)), free(range(problem.size)[::-1])


def _route_ends(problem: Route) -> tuple[Cell, Cell]:
    """A hex file has one exit, so of several goals it gets the nearest."""

    def distance(goal: Cell) -> int:
        moves = fewest_moves(problem.maze, problem.entry, [goal])
        return problem.size if moves is None else moves

    return problem.entry, min(problem.goals, key=distance) if problem.goals[1:] else problem.exit
