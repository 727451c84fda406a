"""What the harness cannot time: whole commands, and its own cost. Each runs in a new process."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

from bench import text
from solvers.budget import Budget
from solvers.interface import Solver
from solvers.knight.problems import Count
from tools.targets import table

_COMMANDS = (
    "--help",
    "tour 8x8",
    "tour 10000x10000",
    "count 7x8 --closed",
    "maze --width 1000 --pacman --pattern --seed 1 --out maze.txt",
    "maze --width 10000 --pacman --pattern --seed 1 --out maze.txt",
    "game 7x7 --k 5",
)
_PIPELINE = """
import sys, time
from solverlab._cli.app import run
for _ in range(int(sys.argv[2])):
    started = time.perf_counter()
    assert not run(f"maze --width {sys.argv[1]} --pacman --pattern --seed 1 --out maze.txt".split())
    print(time.perf_counter() - started, file=sys.stderr)
"""
_CALLS = 100_000


class Spent(NamedTuple):
    seconds: float
    peak_bytes: int


def spend(command: str, folder: str, **variables: str) -> Spent:
    started = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, "-m", "solverlab", *command.split()],
        cwd=folder,
        env=os.environ | variables,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"solverlab {command} ended with status {child.returncode}")
    unit_bytes = 1 if sys.platform == "darwin" else 1024
    return Spent(time.perf_counter() - started, usage.ru_maxrss * unit_bytes)


def pipeline_seconds_a_cell(width: int, repeats: int, folder: str) -> float:
    """The median of the `maze` command inside one process, after a first run that loads it."""
    command = [sys.executable, "-c", _PIPELINE, str(width), str(1 + repeats)]
    said = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stderr
    return statistics.median(map(float, said.split()[1:])) / width**2


def interface_seconds() -> float:
    """A solve that does nothing, with a new budget and a time limit."""
    nothing, problem = Solver("count", "nothing", "", lambda *_: 0), Count("3x3")
    started = time.perf_counter()
    for seed in range(_CALLS):
        nothing.solve(problem, Budget(10), seed)
    return (time.perf_counter() - started) / _CALLS


def section() -> str:
    with tempfile.TemporaryDirectory() as folder:
        empty = {"SOLVERLAB_CACHE": os.path.join(folder, "cache")}
        body = [
            [f"`solverlab bench`, {when}", text.duration(spend("bench", folder, **empty)[0]), ""]
            for when in ("with nothing compiled", "again")
        ]
        for command in _COMMANDS:
            spend(command, folder)  # compiles
            seconds, peak_bytes = spend(command, folder)
            shown = f"`solverlab {command}`"
            body.append([shown, text.duration(seconds), text.byte_count(peak_bytes)])
        small, large = (pipeline_seconds_a_cell(*run, folder) for run in ((1000, 9), (10_000, 1)))
    return (
        "## Whole commands\n\nOne run of each, with start-up, the check and the output.\n\n"
        f"{table(['Command', 'Wall time', 'Peak resident memory'], body)}\n"
        f"Without start-up, that Pac-Man board takes {text.duration(small)} a cell at 1000x1000 "
        f"and {text.duration(large)} at 10000x10000: {text.factor(large / small)} as much.\n"
        f"The interface adds {text.duration(interface_seconds())} to a solve.\n"
    )


if __name__ == "__main__":
    print(section())
