"""What users' scripts and files rely on. Add to these tables; never change or remove an entry.

The files in tests/stored were written by version 0.1.0, and are never written again.
"""

import inspect
import shutil

import numpy as np
import pandas as pd
import pytest

import solverlab
from solverlab._cli.app import build
from solverlab.bench import suite
from solverlab.bench.store.row import COLUMNS
from solverlab.solvers.registry import task_of
from tests.bench.gate.test_check import commit
from tests.bench.runs import plugin, write
from tests.support import ROOT, built_in, cli, python, spawn

STORED = ROOT / "tests/stored"

SIGNATURES = {
    "solve": "(problem, solver=None, *, seed=None, time_limit=None, memory_limit=None, check=True)",
    "solver": "(task, name, *, limits=None, random=False, unit='')",
    "run": "(suite=None, *, only=None, plugins=(), out=None, resume=False, jobs=1, cluster=None)",
    "load": "(*paths)",
    "stopped": "(flag)",
    "Result": "(status='solved', answer=None, nodes=None, figures=<factory>, message='', "
    "solver='', seed=0, seconds=0.0, verified='none')",
    "Budget": "(seconds=None, memory_bytes=None)",
    "Tour": "(board='8x8', start=None, closed=False, played=None)",
    "Count": "(board='5x5', start=None, closed=False, threads=1)",
    "Carve": "(width=20, height=None, pattern=False)",
    "Braid": "(width=20, height=None, pattern=False, carver='dfs', share=1)",
    "Route": "(width=None, height=None, pattern=None, *, carver=None, share=None, braider=None, "
    "entry=None, exit=None, file=None)",
    "Game": "(board=None, k=3, position=None, to_move=None)",
    "Match": "(board='3x3', k=3, opponent='random', games=100)",
    "Maze": "(width, height=None, pattern=False)",
}
PROBLEM = "task; name; size; "
BOARD = PROBLEM + "width; height; pattern; "
MEMBERS = {
    "Result": "status; answer; nodes; figures; message; solver; seed; seconds; verified",
    "Budget": "expired; seconds; memory_bytes; flag; stop(); reserve(needed_bytes)",
    "Tour": PROBLEM + "rows; cols; start; closed; played",
    "Count": PROBLEM + "rows; cols; start; closed; threads",
    "Carve": BOARD + "blank()",
    "Braid": BOARD + "carver; share; maze",
    "Route": BOARD + "entry; exit; goals; maze; through(maze, entry=None, exit=None)",
    "Game": PROBLEM + "rows; cols; k; to_move; position; cells; moves; winner; after(move)",
    "Match": PROBLEM + "rows; cols; k; opponent; games; play(choose, budget)",
    "Maze": "N; E; S; W; ALL_WALLS; width; height; pattern; cells(); walls(cell); "
    "closed_sides(cell); is_open(cell, side); neighbour(cell, side); passages(cell); "
    "open_wall(cell, side); close_wall(cell, side); dead_ends(); loop_count(); has_open_3x3(); "
    "rows(); from_rows(rows, pattern=False); copy()",
}
SOLVERS = {
    "tour": "construct propagate recursive iterative warnsdorff warnsdorff-pohl warnsdorff-roth "
    "warnsdorff-backtrack",
    "count": "recursive iterative pruned frontier",
    "carve": "dfs dfs-recursive kruskal prim wilson aldous-broder hunt-and-kill growing-tree eller "
    "sidewinder binary-tree division",
    "braid": "pacman partial",
    "route": "bfs bidirectional astar flood dead-end-fill dfs wall-follower",
    "game": "minimax alphabeta table threats pairing proof-number",
    "match": "random max minimax trapper",
}

SOLVING = " --solver --seed --time-limit --memory-limit --plugin --json"
FLAGS = {
    "tour": "BOARD --board --start --closed --played --out --verify" + SOLVING,
    "count": "BOARD --board --start --closed --threads" + SOLVING,
    "maze": "CONFIG --config --width --height --entry --exit --pacman --perfect --pattern "
    "--no-pattern --out" + SOLVING,
    "route": "FILE --file --entry --exit --out" + SOLVING,
    "inspect": "FILE --file --config --entry --exit --json",
    "game": "BOARD --board --k --position --to-move --all-moves" + SOLVING,
    "move": "BOARD --board --level --k --position --to-move" + SOLVING,
    "bench": "SUITE --only --plugin --out --resume --jobs --cluster --json",
    "report": "CSV --out --json",
    "compare": "OLD NEW --fail-on-time --json",
    "check": "SUITE --against --only --plugin --threshold --strict --json",
    "list": "--plugin --json",
    "play": "--port --no-browser",
}

# `a.b` is the key b of the objects in the list a.
SOLVED = "task solver seed status seconds nodes verified message "
FACTS = "width height coherent border_closed closed_cells loops dead_ends has_open_3x3 moves "
CASES = "cases cases.task cases.instance cases.solver cases.ratio cases.low cases.high "
CASES += "cases.verdict "
JSON_KEYS = {
    "list": "task name description",
    "tour 5x5": SOLVED + "tour",
    "tour 5x5 --out out.csv": SOLVED,
    "tour --verify tour.csv": "task status message valid board closed",
    "count 3x4": SOLVED + "count",
    "maze": SOLVED + FACTS,
    "inspect maze.txt": FACTS + "checks checks.rule checks.verdict checks.detail",
    "route maze.txt": SOLVED + "moves path",
    "game": SOLVED + "value move to_move",
    "game --all-moves": SOLVED + "value move to_move moves moves.move moves.value",
    "move": SOLVED + "move proved to_move",
    "report results.csv": "report",
    "compare results.csv results.csv": CASES,
}
BENCH_KEYS = "csv rows report"
CHECK_KEYS = CASES + "cases.old_nodes cases.new_nodes cases.note against passed notes"

HEADER = (
    "format,run,started,suite,race,case,case_rows,task,instance,size,keys,solver,seed,sample,"
    "status,seconds,iterations,nodes,peak_bytes,warmup_seconds,time_limit,threads,answer,verified,"
    "remembers,message,figures,picture,command,commit,dirty,cpu,cores,system,jobs,python,numba,"
    "numpy,solverlab"
)
ADDED = (
    ",params,plugin,submission,calls_lab,worker,round,startup_seconds,unit,description,"
    "task_description"
)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A copy of the stored files, as the current folder."""
    monkeypatch.chdir(copy := shutil.copytree(STORED, tmp_path / "stored"))
    return copy


def signature(function):
    """Without annotations, which may be sharpened freely."""
    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters]))


def members(value):
    public = {name: getattr(value, name) for name in dir(value) if not name.startswith("_")}
    return {name + (signature(it) if callable(it) else "") for name, it in public.items()}


def keys(value):
    if isinstance(value, list):
        return set().union(*map(keys, value))
    if not isinstance(value, dict):
        return set()
    return {*value, *(f"{key}.{inner}" for key in value for inner in keys(value[key]))}


def test_the_exported_names():
    assert set(solverlab.__all__) == set(dir(solverlab)) == {*SIGNATURES, "InputError"}
    assert issubclass(solverlab.InputError, ValueError)


def test_their_signatures():
    assert {name: signature(getattr(solverlab, name)) for name in SIGNATURES} == SIGNATURES


@pytest.mark.parametrize("name", MEMBERS)
def test_their_public_members(name):
    value = solverlab.Maze(2) if name == "Maze" else getattr(solverlab, name)()
    if name in ("Braid", "Route"):
        value = task_of(value).prepare(value, 1)  # as a solver gets it
    assert members(value) == set(MEMBERS[name].split("; "))


def test_the_forms_of_answers():
    tour = solverlab.solve(solverlab.Tour("5x5")).answer
    assert (tour[0], len(tour), np.asarray(tour).shape) == ((0, 0), 25, (25, 2))
    assert solverlab.solve(solverlab.Game()).answer._fields == ("value", "move")
    games = solverlab.solve(solverlab.Match(games=1), "random").answer
    assert games[0]._fields == ("first", "moves", "result")


def test_the_manual_names_all_of_them_and_its_examples_hold(tmp_path):
    page = ROOT / "docs/api.md"
    text = page.read_text(encoding="utf-8") + (ROOT / "docs/maze.md").read_text(encoding="utf-8")
    names = {member.partition("(")[0] for line in MEMBERS.values() for member in line.split("; ")}
    for name in names | set(solverlab.__all__):
        assert any(f"{a}{name}{b}" in text for a in "`." for b in "`("), name
    test = f"doctest.testfile({str(page)!r}, module_relative=False, encoding='utf-8')"
    ran = python(f"import doctest; print(*{test})", tmp_path)
    failed, tried = map(int, ran.out.split()[-2:])
    assert (failed, tried > 15) == (0, True), ran.out


@pytest.mark.parametrize("task", SOLVERS)
def test_no_solver_is_gone(task):
    assert set(SOLVERS[task].split()) <= set(built_in(task))


def test_the_commands_and_their_flags():
    app, found = build(), {}
    for command in (name for name in app if not name.startswith("-")):
        arguments = app[command].assemble_argument_collection(
            default_parameter=app.default_parameter
        )
        places = [a.field_info for a in arguments if a.field_info.kind.name != "KEYWORD_ONLY"]
        flags = {name for a in arguments for name in a.names if name.startswith("--")}
        found[command] = [place.name.upper() for place in places], flags
    assert found == {
        command: ([w for w in line.split() if w.isupper()], {w for w in line.split() if "-" in w})
        for command, line in FLAGS.items()
    }


@pytest.mark.parametrize("command", JSON_KEYS)
def test_json_keys(command, folder):
    assert keys(cli(*command.split(), "--json").json) == set(JSON_KEYS[command].split())


def test_the_json_keys_of_check(folder):
    plugin(folder / "mine.py", 'solver("count", "mine")(lambda *_: 16)')
    write(folder / "suite.toml", '[[case]]\ntask = "count"\nboard = "3x4"\nsolvers = ["mine"]')
    commit(folder)
    flags = "--against", "HEAD", "--plugin", "mine.py", "--json"
    assert keys(spawn("check", "suite.toml", *flags, cwd=folder).json) == set(CHECK_KEYS.split())


def test_the_columns():
    assert ",".join(COLUMNS) == HEADER + ADDED


def test_a_stored_results_file_loads():
    frame = solverlab.load(STORED / "results.csv")
    assert set(HEADER.split(",")) - {"figures"} <= set(frame.columns)
    assert frame["status"].value_counts().to_dict() == {
        "solved": 10,
        "gave-up": 1,
        "unsupported": 1,
    }
    first = frame.loc[0, ["instance", "solver", "answer", "nodes", "seconds"]]
    assert first.tolist() == ["3x4", "recursive", "16", 760, 2.85003e-05]
    assert frame["dead_ends"].dropna().tolist() == [19, 14]


def test_a_stored_suite_still_means_the_same_cases(folder):
    old = pd.read_csv("results.csv").drop_duplicates("case")
    assert [case.instance for case in suite.load("suite.toml").cases] == old["instance"].tolist()
    ran = spawn(
        "bench", "suite.toml", "--only", "count/*", "--out", "new.csv", "--json", cwd=folder
    )
    assert keys(ran.json) == set(BENCH_KEYS.split())
    assert (folder / "new.csv").read_text(encoding="utf-8").splitlines()[0] == HEADER + ADDED
    assert pd.read_csv("new.csv")["answer"].tolist() == [16, 16, 104, 104]


def test_a_stored_maze_config_and_tour_still_read(folder):
    found = cli("inspect", "maze.txt", "--config", "config.txt", "--json").json
    assert {check["verdict"] for check in found["checks"]} == {"ok"}
    assert (found["width"], found["height"], found["moves"]) == (11, 9, 20)
    assert cli("tour", "5x5", "--verify", "tour.csv", "--json").json["valid"]
