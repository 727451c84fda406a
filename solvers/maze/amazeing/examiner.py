"""Trying somebody's A-Maze-ing program on many configs, and grouping its failures by rule."""

import contextlib
import re
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...core.planes import cells_of
from ...errors import InputError
from ..formats.reading import read_maze
from ..sides import Cell
from .config import read_config
from .inspection import PATTERN_RULE, inspect
from .settings import Settings
from .trials import OUTPUT, TRIALS, Trial

_SURE_ROOM = 15, 11  # a "42" of any usual shape fits in this
_SETTLED_SECONDS = 0.5
_TRACEBACK = re.compile(
    r"^ *(?:\| )?(?:Traceback \(most recent call last\)|File \".*\", line \d)", re.M
)


class Ending(NamedTuple):
    """How one run ended."""

    hung: bool  # it had to be stopped
    crash: str  # the signal that ended it by itself, if any
    output: str  # the end of its standard output, and of its standard error


class Failure(NamedTuple):
    """A rule, and the smallest of the configs on which it was broken."""

    rule: str
    times: int
    config: Path
    about: str
    detail: str


class Report(NamedTuple):
    configs: int
    passed: int
    failures: list[Failure]


# Runs the program on a config until it ends, its time is up, or the function says that it may stop.
Run = Callable[[Path, Callable[[], bool]], Ending]


def examine(run: Run, folder: Path, progress: Callable[[str, int, int], None]) -> Report:
    """`folder` keeps a folder for each failure's config, with the maze that was written for it."""
    broken: dict[str, list[tuple[Trial, Path, str]]] = {}
    their_42: dict[Cell, set[Cell]] = {}
    passed = 0
    for number, trial in enumerate(TRIALS, 1):
        progress(trial.about, number - 1, len(TRIALS))
        config, maze = (folder / str(number) / name for name in ("config.txt", "maze.txt"))
        config.parent.mkdir()
        config.write_bytes(trial.text.replace(OUTPUT, str(maze)).encode())
        ending = run(config, _Written(maze))
        faults = dict(_faults(trial, config, maze, ending, their_42))
        passed += not faults
        for rule, detail in faults.items():
            broken.setdefault(rule, []).append((trial, config, detail))
    failures = []
    for rule, cases in sorted(broken.items(), key=lambda item: -len(item[1])):
        trial, config, detail = min(cases, key=lambda case: case[0].cells)
        failures.append(Failure(rule, len(cases), config, trial.about, detail))
    for spare in set(folder.iterdir()) - {failure.config.parent for failure in failures}:
        shutil.rmtree(spare, ignore_errors=True)
    return Report(len(TRIALS), passed, failures)


class _Written:
    """Says whether a maze file is whole and has been left alone, as by a program at its menu."""

    def __init__(self, maze: Path) -> None:
        self.maze, self.state, self.since, self.is_read = maze, (0, 0), 0.0, False

    def __call__(self) -> bool:
        with contextlib.suppress(OSError, InputError):
            status = self.maze.stat()
            if (state := (status.st_size, status.st_mtime_ns)) != self.state:
                self.state, self.since, self.is_read = state, time.monotonic(), False
            elif time.monotonic() - self.since > _SETTLED_SECONDS and not self.is_read:
                self.is_read = True
                return read_maze(self.maze).path is not None
        return False


def _faults(
    trial: Trial, config: Path, maze: Path, ending: Ending, their_42: dict[Cell, set[Cell]]
) -> Iterator[tuple[str, str]]:
    """Each broken rule, with what broke it."""
    is_written = maze.is_file() and maze.stat().st_size > 0
    last_words = next(reversed(ending.output.strip().splitlines()), "")[:200]
    if is_written and trial.expects == "maze":
        yield from _maze_faults(trial, _settings(config), maze, their_42)
    elif is_written:
        if trial.expects == "refusal":
            yield "an invalid config is refused", "it wrote a maze"
    elif ending.hung:
        yield "it does not hang", "it was stopped with no maze written"
    elif ending.crash or _TRACEBACK.search(ending.output):
        yield "it ends without a traceback or a crash", ending.crash or last_words
    elif trial.expects == "maze" and not (trial.near_42 and _may_refuse(config, their_42)):
        yield "a valid config gives a maze", last_words or "it wrote no OUTPUT_FILE"


def _settings(config: Path) -> Settings:
    return read_config(config, {"output_file": "unused"}).settings


def _may_refuse(config: Path, their_42: dict[Cell, set[Cell]]) -> bool:
    """Does an end lie where the program has drawn its "42" in a maze of this size?"""
    settings = _settings(config)
    closed = their_42.get((settings.width, settings.height))
    return closed is None or bool(closed & {settings.entry, settings.exit})


def _maze_faults(
    trial: Trial, settings: Settings, maze: Path, their_42: dict[Cell, set[Cell]]
) -> Iterator[tuple[str, str]]:
    try:
        read = read_maze(maze)
        if read.kind != "hex":
            raise InputError("it is not plain rows of hex digits")
    except InputError as error:
        yield "the maze file can be read", str(error).removeprefix(f"{maze}: ")
        return
    size = settings.width, settings.height
    closed = (
        set(cells_of(read.walls.closed_cells())) if (read.width, read.height) == size else set()
    )
    their_42.setdefault(size, set()).update(closed)
    may_omit = trial.near_42 or size[0] < _SURE_ROOM[0] or size[1] < _SURE_ROOM[1]
    for rule, _, detail in inspect(read, settings).broken:
        if not (rule == PATTERN_RULE and may_omit and not closed):
            yield rule, detail
