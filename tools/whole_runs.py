"""What the harness cannot time: whole commands, the maze pipeline, threads, and its own cost."""

import os
import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable

from solverlab import Budget, Count, solve, solver
from solverlab.bench import text
from solverlab.solvers.io.files import writing
from solverlab.solvers.maze.amazeing.pipeline import make_maze
from solverlab.solvers.maze.amazeing.settings import parse_settings
from solverlab.solvers.registry import solver_named
from tools.targets import table

_COMMANDS = (
    "--help",
    "tour 8x8",
    "tour 10000x10000",
    "count 7x8 --closed",
    "maze --width 1000 --pacman --pattern --seed 1 --out maze.txt",
    "maze --width 10000 --pacman --pattern --seed 1 --out maze.txt",
    "game 7x7 --k 5",
    "game 7x8 --k 5",
    "game 7x8 --k 5 --threads 2",
)
_FIRST_COMMANDS = ("game 3x3", "tour 8x8", "maze")
# A process starts with its parent's peak memory as its own, so a small one launches each command.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
_RSS_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024
_CALLS = 10_000
_THREAD_PAIRS = 41


def spend(command: str, folder: str, **variables: str) -> tuple[float, int]:
    """The seconds and the peak resident bytes of a `solverlab` command."""
    launch = [sys.executable, "-c", _LAUNCHER, sys.executable, "-m", "solverlab", *command.split()]
    said = subprocess.check_output(launch, cwd=folder, env=os.environ | variables, text=True)
    seconds, peak = said.split()
    return float(seconds), int(peak) * _RSS_UNIT_BYTES


def _median_seconds(work: Callable[[], object], repeats: int, calls: int = 1) -> float:
    return statistics.median(timeit.repeat(work, number=calls, repeat=repeats)) / calls


def pipeline_seconds_a_cell(width: int, repeats: int, folder: str) -> float:
    """Carving, braiding, routing, checking and writing a Pac-Man board."""
    keys = {"width": str(width), "perfect": "false", "pattern": "true", "seed": "1"}

    def make() -> None:
        with writing(os.path.join(folder, "maze.txt")) as file:
            make_maze(parse_settings(keys)).write_hex(file)

    return _median_seconds(make, repeats) / width**2


def thread_speedups() -> list[float]:
    """One thread's time ÷ two threads', in turns. A suite's separate instances take none."""

    def seconds(threads: int) -> float:
        problem = Count("6x6", threads=threads)
        return timeit.timeit(lambda: solve(problem, "pruned"), number=1)

    seconds(2)  # compiles
    return [seconds(1) / seconds(2) for _ in range(_THREAD_PAIRS)]


def interface_seconds() -> tuple[float, float]:
    """A solve that does nothing: as the harness calls it, and through the public function."""
    solver("count", "nothing")(lambda *_: 0)
    nothing, problem = solver_named("count", "nothing"), Count("3x3")
    return (
        _median_seconds(lambda: nothing.solve(problem, Budget(10), 0), 51, _CALLS),
        _median_seconds(lambda: solve(problem, "nothing", seed=0, check=False), 51, _CALLS),
    )


def section() -> str:
    with tempfile.TemporaryDirectory() as folder:
        empty = {"SOLVERLAB_CACHE": os.path.join(folder, "cache")}
        body = [
            [f"`solverlab bench`, {when}", text.duration(spend("bench", folder, **empty)[0]), ""]
            for when in ("with nothing compiled", "again")
        ]
        for index, command in enumerate(_FIRST_COMMANDS):
            seconds, _ = spend(command, folder, SOLVERLAB_CACHE=os.path.join(folder, str(index)))
            body.append(
                [f"`solverlab {command}`, with nothing compiled", text.duration(seconds), ""]
            )
        for command in _COMMANDS:
            spend(command.replace("7x8 --k", "7x7 --k"), folder)  # compiles
            seconds, peak_bytes = spend(command, folder)
            shown = f"`solverlab {command}`"
            body.append([shown, text.duration(seconds), text.byte_count(peak_bytes)])
        small, large = (pipeline_seconds_a_cell(*run, folder) for run in ((1000, 15), (10_000, 3)))
    low, middle, high = map(text.factor, statistics.quantiles(thread_speedups()))
    inner, public = map(text.duration, interface_seconds())
    return (
        "## Whole commands\n\nOne run of each, with start-up, the check and the output.\n\n"
        f"{table(['Command', 'Wall time', 'Peak resident memory'], body)}\n"
        f"Without start-up, that Pac-Man board takes {text.duration(small)} a cell at 1000x1000 "
        f"and {text.duration(large)} at 10000x10000: **{text.factor(large / small)}** as much, "
        "where the target is at most 2×.\n\n"
        f"`pruned` counts the open tours of 6x6 **{middle}** as fast on two threads as on one, "
        f"where the target is at least 1.7×. That is the median of {_THREAD_PAIRS} pairs of "
        f"solves, of which half lie between {low} and {high}.\n\n"
        f"The interface adds **{inner}** to a solve with a time limit, where the target is at most "
        f"10 µs. A whole call of `solverlab.solve` with a seed and no check takes {public}.\n"
    )


if __name__ == "__main__":
    print(section())
