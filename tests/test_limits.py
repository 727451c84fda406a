"""docs/limits.md states the limits that the code has, and input past one is refused."""

import os
import re
import sys

import pytest

from solverlab import Count
from solverlab.bench import suite, suite_file
from solverlab.bench.peers.knight import ortools
from solverlab.bench.peers.maps import tcod
from solverlab.bench.programs import process
from solverlab.bench.run import cluster, runner
from solverlab.bench.store import reader
from solverlab.solvers import registry
from solverlab.solvers.core import grid
from solverlab.solvers.knight import problems as knight
from solverlab.solvers.knight.count import frontier
from solverlab.solvers.knight.formats import drawing
from solverlab.solvers.knight.formats import reading as tour_files
from solverlab.solvers.knight.tour import propagate
from solverlab.solvers.maps import scenario
from solverlab.solvers.maps.formats import reading as map_files
from solverlab.solvers.maze import sizes
from solverlab.solvers.maze.amazeing import config
from solverlab.solvers.maze.carve import dfs_recursive
from solverlab.solvers.maze.drawing import pictures
from solverlab.solvers.maze.formats import micromouse
from solverlab.solvers.maze.formats import reading as maze_files
from solverlab.solvers.mnk.problems import board, match, position
from solverlab.solvers.mnk.search import width
from solverlab.solvers.runtime import trace
from tests.support import ROOT, python

LIMITS = {
    "A knight's board": knight.MAX_SQUARES,
    "A knight's board with `played` squares": knight.MAX_PLAYED_BOARD,
    "A maze": sizes.MAX_CELLS,
    "A side of a maze": sizes.MAX_SIDE,
    "An m,n,k board, and its `k`": board.MAX_CELLS,
    "`c:minimax`, `c:alphabeta`": width.CELLS,
    "The text of a position": position.MAX_TEXT,
    "A match": match.MAX_GAMES,
    "`recursive` and `iterative` for tours and counts, and `pruned`": grid.MAX_SQUARES,
    "`propagate`": propagate.MAX_SQUARES,
    "`dfs-recursive`": dfs_recursive.MAX_CELLS,
    "`ortools:cp-sat`": ortools.MAX_SQUARES,
    "A config": config.MAX_BYTES,
    "A maze file in ASCII": maze_files.MAX_FILE_BYTES,
    "A maze file in UTF-16, or with other characters": maze_files.MAX_DECODED_BYTES,
    "A micromouse maze": micromouse.MAX_CELLS,
    "A tour as text, for `--verify`": tour_files.MAX_TEXT_BYTES,
    "A suite file": suite_file.MAX_BYTES,
    "A results file": reader.MAX_BYTES,
    "A line of a results file": reader.MAX_LINE_LENGTH,
    "A picture of a tour": drawing.MAX_SQUARES,
    "A side of a picture of a tour": drawing.MAX_SIDE,
    "A maze as SVG": pictures.MAX_CELLS[".svg"],
    "A maze as PNG": pictures.MAX_CELLS[".png"],
    "A suite, with its sweeps expanded": suite.MAX_CASES,
    "The seeds of a case, or the samples of a seed": suite.MAX_REPEATS,
    "A race's title": suite.MAX_RACE_LENGTH,
    "A solver's name": registry.MAX_NAME_LENGTH,
    "The figures of the results that are loaded together": reader.MAX_FIGURES,
    "A tile map": scenario.MAX_TILES,
    "A side of a tile map": scenario.MAX_SIDE,
    "The queries of a tile map": scenario.MAX_QUERIES,
    "`tcod:astar`": tcod.MAX_TILES,
    "A tour among labels and other text, for `--verify`": tour_files.MAX_PRINTOUT_BYTES,
    "A tile map or a scenario": map_files.MAX_BYTES,
    "The sets of parameter values of a case": suite.MAX_PARAMETER_SETS,
    "A program's output": process.MAX_OUTPUT_BYTES,
    "A program's build": process.BUILD_SECONDS,
    "A program's folder, on a cluster": cluster.MAX_PROGRAM_BYTES,
    "A trace": trace.MAX_EVENTS,
    "The keys, or the parameters, that `load` makes columns of": reader.MAX_NAMES,
    "`--threads`": knight.MAX_THREADS,
    "`--jobs`": runner.MAX_JOBS,
}
HUGE = "1000000000x1000000000"
REFUSALS = {
    f"tour {HUGE}": knight.MAX_SQUARES,
    f"tour {HUGE} --verify line.txt": knight.MAX_SQUARES,
    f"count {HUGE}": knight.MAX_SQUARES,
    f"game {HUGE}": board.MAX_CELLS,
    f"move {HUGE}": board.MAX_CELLS,
    "count 5x5 --threads 1000000000": knight.MAX_THREADS,
    "tour 2000x2000 --out tour.png": drawing.MAX_SQUARES,
    "maze --width 1000000": sizes.MAX_CELLS,
    "maze wide.txt": sizes.MAX_SIDE,
    "inspect line.txt --config wide.txt": sizes.MAX_SIDE,
    "maze line.txt": config.MAX_BYTES // 2**20,
    "inspect line.txt": maze_files.MAX_FILE_BYTES // 2**20,
    "route line.txt": maze_files.MAX_FILE_BYTES // 2**20,
    "route binary.txt": maze_files.MAX_DECODED_BYTES // 2**20,
    "tour --verify line.txt": tour_files.MAX_TEXT_BYTES // 2**20,
    "bench sweep.toml": suite.MAX_CASES,
}
UNDER_A_CAP = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
from solverlab._cli.app import run
print(*(run(command.split()) for command in {commands!r}))
"""

needs_cap = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")


def stated():
    page = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"^- (.+): ([\d,]+)( MiB)?", page, re.MULTILINE)
    limits = {what: int(n.replace(",", "")) * (2**20 if mib else 1) for what, n, mib in rows}
    assert len(limits) == len(rows)
    return limits


def test_the_page_states_the_constants():
    counters = ("`frontier`", "`graphillion:cycles`")
    assert {what: n for what, n in stated().items() if not what.startswith(counters)} == LIMITS


@pytest.mark.parametrize("kind", ["open", "closed"])
def test_the_page_states_how_far_the_counters_go(kind):
    from solverlab.bench.peers.knight import graphillion

    side, closed = stated()[f"`frontier`, {kind} tours"], kind == "closed"
    assert frontier._limits(Count((side, side), closed=closed)) is None
    assert f"at most {side}" in frontier._limits(Count((side + 1, side + 2), closed=closed))
    squares = stated()[f"`graphillion:cycles`, {kind} tours"]
    assert f"to {squares} squares" in graphillion._limits(Count("8x8", closed=closed))


@needs_cap
def test_input_past_a_limit_is_refused_by_that_limit_within_2_gib(tmp_path):
    for name, size in (("line.txt", 10**9), ("binary.txt", 10**8)):
        (tmp_path / name).touch()
        os.truncate(tmp_path / name, size)
    example = (ROOT / "examples/config.txt").read_text()
    (tmp_path / "wide.txt").write_text(re.sub("WIDTH=.*", "WIDTH=99999999999", example))
    sides, shares = list(range(3, 1003)), [n / 1000 for n in range(1000)]
    sweep = f'[[case]]\ntask = "braid"\nwidth = {sides}\nheight = {sides}\nshare = {shares}\n'
    (tmp_path / "sweep.toml").write_text(sweep)
    ran = python(UNDER_A_CAP.format(commands=list(REFUSALS)), tmp_path, OPENBLAS_NUM_THREADS=1)
    assert ran.out.split() == ["2"] * len(REFUSALS), ran.err
    for line, limit in zip(ran.err.splitlines(), REFUSALS.values(), strict=True):
        assert re.match(rf"error: .* {limit:,}\b", line)


@needs_cap
def test_a_size_within_the_limits_that_does_not_fit_says_what_it_needs():
    commands = ["tour 20000x20000", "maze --width 14000 --solver kruskal"]
    ran = python(UNDER_A_CAP.format(commands=commands), OPENBLAS_NUM_THREADS=1)
    assert len(re.findall(r"it needs [\d,]+ MiB and may use .*\nmemory", ran.out)) == 2
    assert ran.out.endswith("1 1\n")
