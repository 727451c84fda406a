"""The usual ways in which a program misreads the output format, found from the file it wrote."""

from itertools import permutations, product

from ..check.answers import path_fault
from ..formats.mazefile import MazeFile
from ..maze import Maze
from ..sides import LETTERS, SIDES, STEPS, Cell


def misreading(read: MazeFile, maze: Maze) -> str | None:
    """How the entry, the exit and the path fit the maze, if they do not as they stand."""
    if read.kind != "hex" or read.entry is None or not read.goals:
        return None
    path, fitting = read.path or "", dict[int, list[str]]()
    alphabet = LETTERS if set(path) & set(LETTERS) or not path else "URDL"
    counts = [path.count(letter) for letter in alphabet]
    for swapped, first, order in product((False, True), (0, 1), permutations(range(4))):
        changes = ["as row,column (the format has x,y)"] * swapped
        changes += ["when counted from 1 (the format counts from 0)"] * first
        meant = [LETTERS[place] for place in order]
        moved = [(a, b) for a, b, n in zip(alphabet, meant, counts, strict=True) if n and a != b]
        if moved:
            changes.append(f"with its letters exchanged ({', '.join(map(' for '.join, moved))})")
        start, goal = (_cell(cell, swapped, first) for cell in (read.entry, read.goals[0]))
        if start not in maze or goal not in maze:
            continue
        if path:
            steps = [STEPS[SIDES[place]] for place in order]
            x, y = (sum(n * s[axis] for n, s in zip(counts, steps, strict=True)) for axis in (0, 1))
            letters = str.maketrans(alphabet, "".join(meant))
            if (start[0] + x, start[1] + y) != goal:  # spares most readings the walk
                continue
            if path_fault(maze, start, (goal,), path.translate(letters)):
                continue
        if not changes:
            return None
        fitting.setdefault(len(changes), []).append(" and ".join(changes))
    if not fitting:
        return None
    return "the file fits " + ", or ".join(list(dict.fromkeys(fitting[min(fitting)]))[:2])


def explained(fault: str, hint: str | None) -> str:
    """A hint that rests on the whole file takes the place of a guess from one cell."""
    return f"{fault.partition('; x comes first')[0]}; {hint}" if hint else fault


def _cell(cell: Cell, swapped: bool, first: int) -> Cell:
    x, y = cell[::-1] if swapped else cell
    return x - first, y - first
