"""Files that the maze page opens and downloads. They pass through memory, never the disk."""

import base64
import io
import re
from itertools import chain

from solverlab._play.forms import Form, Reply
from solverlab._play.jobs import Job
from solverlab._play.limits import MAX_FILE_BYTES
from solverlab._play.maze import Built, build, check_size, hex_rows
from solverlab.solvers.errors import InputError, shown, unknown
from solverlab.solvers.io import parse
from solverlab.solvers.io.files import decode
from solverlab.solvers.maze.amazeing.config import parse_config
from solverlab.solvers.maze.amazeing.inspection import Check, inspect
from solverlab.solvers.maze.drawing import pictures
from solverlab.solvers.maze.drawing.scene import COLOURS, WALL
from solverlab.solvers.maze.formats.hexfile import write_hex
from solverlab.solvers.maze.formats.reading import parse_maze
from solverlab.solvers.maze.sides import cell_text

_CONFIG_KEY = re.compile(rb"^[^#\n]{0,20}\b(width|height|perfect)\W{0,20}[=:]", re.I | re.M)
# A rule says what should hold. Where it does not, the page says what is so instead.
BREACHES = {
    "neighbours agree on their walls": "neighbours disagree on a wall",
    "the border is closed": "the border has a gap",
    "the maze is carved": "the maze is not carved",
    "every open cell can be reached": "some open cells cannot be reached",
    "no 3x3 block is open": "a 3x3 block is open",
    "the entry and the exit are two open cells": "the entry and the exit are not two open cells",
    "a route exists": "there is no route",
    "the stated path is legal and shortest": "the stated path is wrong or missing",
    'the closed cells draw the "42"': 'the usual "42" is not there',
    "it has no loop, as a perfect maze must": "it has a loop, so it is not perfect",
    "Pac-Man: there are two loops or more": "it has too few loops for Pac-Man",
    "Pac-Man: the corners and the centre are corridors": "Pac-Man: a corner or the centre is shut",
    "Pac-Man, at best: no dead end could be opened": "Pac-Man: some dead ends could be opened",
    "the text is exactly in the format": "the text strays from the format",
}


def open_file(form: Form, job: Job) -> Reply:
    """The page's state for a config or a maze file, and notes on what was mended."""
    name = form.get("name", "the file")[:80]
    try:
        data = base64.b64decode(form.get("data", ""), validate=True)
    except ValueError:
        raise InputError(f"{name} did not arrive as base64") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_FILE_BYTES // 2**10} KiB")
    if _CONFIG_KEY.search(data.replace(b"\0", b"")):  # in any encoding: a maze may be binary
        return _from_config(decode(data), name)
    try:
        return _from_maze(data, name)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _from_config(text: str, name: str) -> Reply:
    settings, _, notes = parse_config(text, {"output_file": "unused"}, name)
    check_size(settings.width, settings.height)
    state = {
        "width": str(settings.width),
        "height": str(settings.height),
        "entry": cell_text(settings.entry),
        "exit": cell_text(settings.exit),
        "perfect": str(int(settings.perfect)),
        "pattern": str(int(settings.pattern)),
        "carver": settings.carver,
        "seed": str(settings.seed),
    }
    return {"state": state, "notes": list(notes)}


def _from_maze(data: bytes, name: str) -> Reply:
    read = parse_maze(data)
    check_size(read.width, read.height)
    found, maze = inspect(read), read.maze()
    corners = [(0, 0), (read.width - 1, read.height - 1)]
    entry = read.entry or corners[corners[0] in read.goals]
    goals = read.goals or (corners[entry != corners[1]],)
    if found.broken and not all(cell in maze for cell in (entry, *goals)):
        raise InputError("; ".join(map(_said, found.broken)))
    notes = list(read.faults)
    if fault := next(chain(read.walls.disagreements(), read.walls.border_gaps()), None):
        notes.append(f"{fault}; such walls are taken as closed")
    if read.entry is None or not read.goals:
        notes.append("the file lacks an entry or an exit, so a corner stands in")
    state = {
        "file": name,
        "walls": "-".join(hex_rows(maze)),
        "entry": cell_text(entry),
        "exit": ";".join(map(cell_text, goals)),
        "findings": "\n".join(f"{check.verdict}:{_said(check)}" for check in found.checks),
    }
    return {"state": state, "notes": notes}


def _said(check: Check) -> str:
    words = check.rule if check.verdict == "ok" else BREACHES.get(check.rule, check.rule)
    return " ".join(f"{words} ({check.detail})".removesuffix(" ()").split())


def _hex_file(built: Built) -> bytes:
    """The format has one exit: of several, the one that the path reaches."""
    file, route = io.BytesIO(), built.route
    x, y = built.scene(True).path_cells()[-1].tolist() if built.path else route.exit
    write_hex(file, route.maze, route.entry, (x, y), built.path or "")
    return file.getvalue()


def broken_rules(form: Form, job: Job) -> Reply:
    """What `solverlab inspect` would hold against the hex download."""
    found = inspect(parse_maze(_hex_file(build(form, job))))
    return {"broken": [_said(check) for check in found.broken]}


def download(form: Form, job: Job) -> bytes:
    """The hex file, or a picture with the page's wall colour and with its path if that shows."""
    kind, colour = form.get("format", "hex"), form.get("colour", COLOURS[WALL]).removeprefix("#")
    if kind not in ("hex", "svg", "png"):
        raise unknown("format", kind, ("hex", "svg", "png"))
    if not re.fullmatch(r"[0-9a-fA-F]{6}", colour):
        raise InputError(f"the wall colour must be six hex digits, not {shown(colour)}")
    built = build(form, job)
    if kind == "hex":
        return _hex_file(built)
    scene = built.scene(parse.boolean("path", form.get("path", False)))
    if kind == "svg":
        return pictures.svg(scene, f"#{colour}").encode()
    return pictures.png(scene, f"#{colour}")
