"""What users' scripts and files rely on. Add to these tables; never change or remove an entry.

The files in tests/stored are never written again. Version 0.2.0 wrote those in its folder
`format-2`, and version 0.1.0 the others.
"""

import inspect
import json
import shutil

import numpy as np
import pandas as pd
import pytest

import solverlab
from solverlab._cli.app import build
from solverlab.bench import suite
from solverlab.bench.store.row import COLUMNS
from solverlab.solvers.parameters import declared
from solverlab.solvers.registry import solver_named, task_of
from tests.bench.gate.test_check import commit
from tests.bench.runs import plugin, write
from tests.support import ROOT, built_in, cli, python, spawn

STORED = ROOT / "tests/stored"

SIGNATURES = {
    "solve": "(problem, solver=None, *, seed=None, time_limit=None, memory_limit=None, check=True"
    ", params=None)",
    "solver": "(task, name, *, limits=None, random=False, unit='')",
    "run": "(suite=None, *, only=None, plugins=(), out=None, resume=False, jobs=1, cluster=None)",
    "load": "(*paths)",
    "race": "(*functions, args=(), check=True, time_limit=60, out=None)",
    "report": "(source=None, *, out=None, baseline=None)",
    "task": "(name, *, reference=None)",
    "note": "(kind, at=None, to=None, depth=None, value=None, alpha=None, beta=None)",
    "stopped": "(flag)",
    "Result": "(status='solved', answer=None, nodes=None, figures=<factory>, message='', "
    "solver='', seed=0, seconds=0.0, verified='none')",
    "Budget": "(seconds=None, memory_bytes=None)",
    "Tour": "(board='8x8', start=None, closed=False, played=None)",
    "Count": "(board='5x5', start=None, closed=False, threads=1)",
    "Carve": "(width=20, height=None, pattern=False)",
    "Braid": "(width=20, height=None, pattern=False, carver='dfs', share=1)",
    "Route": "(width=None, height=None, pattern=None, *, carver=None, share=None, braider=None, "
    "entry=None, exit=None, file=None, shortest=True)",
    "Game": "(board=None, k=3, position=None, to_move=None, threads=1)",
    "Match": "(board='3x3', k=3, opponent='random', games=100)",
    "Pathfind": "(grid=None, start=None, goal=None, queries=None, *, moves=8, shortest=True, "
    "file=None, terrain=None, width=None, height=None, scale=None, costs=None, near=None)",
    "Map": "(grid=None, costs=None, moves=8, *, file=None)",
    "Maze": "(width, height=None, pattern=False)",
}
ERRORS = ("InputError", "WrongAnswer")
PROBLEM = "task; name; size; "
BOARD = PROBLEM + "width; height; pattern; "
MEMBERS = {
    "Result": "status; answer; nodes; figures; message; solver; seed; seconds; verified",
    "Budget": "expired; seconds; memory_bytes; flag; stop(); offer(answer); reserve(needed_bytes)",
    "Tour": PROBLEM + "rows; cols; start; closed; played",
    "Count": PROBLEM + "rows; cols; start; closed; threads",
    "Carve": BOARD + "blank()",
    "Braid": BOARD + "carver; share; maze",
    "Route": BOARD + "entry; exit; goals; maze; through(maze, entry=None, exit=None, *, "
    "shortest=True); shortest",
    "Game": PROBLEM + "rows; cols; k; to_move; position; cells; moves; winner; after(move); "
    "threads",
    "Match": PROBLEM + "rows; cols; k; opponent; games; play(choose, budget)",
    "Pathfind": PROBLEM + "width; height; moves; shortest; grid; queries; costs",
    "Map": "path(start, goal); distances(start); block(tile); clear(tile)",
    "Maze": "N; E; S; W; ALL_WALLS; width; height; pattern; cells(); walls(cell); "
    "closed_sides(cell); is_open(cell, side); neighbour(cell, side); passages(cell); "
    "open_wall(cell, side); close_wall(cell, side); dead_ends(); loop_count(); has_open_3x3(); "
    "rows(); from_rows(rows, pattern=False); copy(); save(path, entry=None, exit=None); load(path)",
}
SOLVERS = {
    "tour": "construct propagate recursive iterative warnsdorff warnsdorff-pohl warnsdorff-roth "
    "warnsdorff-backtrack",
    "count": "recursive iterative pruned frontier",
    "carve": "dfs dfs-recursive kruskal prim wilson aldous-broder hunt-and-kill growing-tree eller "
    "sidewinder binary-tree division",
    "braid": "pacman partial",
    "route": "bfs bfs-plain bidirectional astar astar-plain flood dead-end-fill dfs wall-follower",
    "game": "minimax alphabeta table threats pairing proof-number zones",
    "match": "random max minimax trapper",
    "pathfind": "dijkstra astar jps jps-plain hierarchy buckets",
}
PARAMETERS = {
    "carve/growing-tree": "newest",
    "route/astar": "weight",
    "pathfind/astar": "weight",
    **{
        f"game/{name}": "table" for name in ("table", "threats", "pairing", "proof-number", "zones")
    },
}

SOLVING = " --solver --seed --time-limit --memory-limit --plugin --json --param --trace"
CHECKING = " --build --keep --instructions --memory-threshold --python --install"
FLAGS = {
    "tour": "BOARD --board --start --closed --played --out --verify" + SOLVING,
    "count": "BOARD --board --start --closed --threads --checkpoint" + SOLVING,
    "maze": "CONFIG --config --width --height --entry --exit --pacman --perfect --pattern "
    "--no-pattern --out" + SOLVING,
    "route": "FILE --file --entry --exit --out --shortest --no-shortest" + SOLVING,
    "inspect": "FILE --file --config --entry --exit --json --program --time-limit",
    "game": "BOARD --board --k --position --to-move --all-moves --threads --proof --verify"
    " --checkpoint" + SOLVING,
    "move": "BOARD --board --level --k --position --to-move" + SOLVING,
    "bench": "SUITE ARGUMENTS --only --plugin --out --resume --jobs --cluster --json --baseline"
    " --dry-run --python --verbose",
    "race": "COMMANDS --shell --no-check --time-limit --out --json",
    "report": "CSV --out --json --baseline",
    "compare": "OLD NEW --fail-on-time --json",
    "check": "SUITE ARGUMENTS --against --only --plugin --threshold --strict --json --accept"
    " --markdown" + CHECKING,
    "history": "SUITE COMMITS ARGUMENTS --only --plugin --threshold --strict --out --json"
    + CHECKING,
    "list": "--plugin --json",
    "play": "--port --no-browser --plugin",
    "solve": "TASK KEYS" + SOLVING,
    "pathfind": "FILE --file --start --goal --moves --queries --shortest --no-shortest --out"
    " --costs" + SOLVING,
}

# `a.b` is the key b of the objects in the list a.
SOLVED = "task solver seed status seconds nodes verified message "
FACTS = "width height coherent border_closed closed_cells loops dead_ends has_open_3x3 moves "
CASES = "cases cases.task cases.instance cases.solver cases.ratio cases.low cases.high "
CASES += "cases.verdict cases.memory_ratio "
INSPECTED = FACTS + "checks checks.rule checks.verdict checks.detail file "


def within(name, inner):
    return " ".join([name, *(f"{name}.{key}" for key in inner.split()), ""])


STANDINGS = within(
    "standings", "race task solver rank ratio low high success cost verified first_failure"
)
JSON_KEYS = {
    "list": "task name description",
    "tour 5x5": SOLVED + "tour",
    "tour 5x5 --out out.csv": SOLVED,
    "tour --verify tour.csv": "task status message valid board closed reading tours",
    "count 3x4": SOLVED + "count",
    "maze": SOLVED + FACTS,
    "inspect maze.txt": INSPECTED + within("files", INSPECTED),
    "route maze.txt": SOLVED + "moves path",
    "game": SOLVED + "value move to_move",
    "game --all-moves": SOLVED + "value move to_move moves moves.move moves.value",
    "move": SOLVED + "move proved to_move",
    "report results.csv": STANDINGS + "report",
    "compare results.csv results.csv": CASES,
    "solve count board=3x4": SOLVED + "answer figures",
    "pathfind format-2/tiles.txt": SOLVED + "lengths path",
    "bench suite.toml --dry-run": within("cases", "task instance solver"),
}
BENCH_KEYS = STANDINGS + "csv rows report"
CHECK_KEYS = CASES + "cases.old_nodes cases.new_nodes cases.note against passed notes "
CHECK_KEYS += "cases.old_seconds cases.new_seconds cases.accepted cases.why cases.command"
HISTORY_KEYS = within("commits", "commit cases note") + "steps against notes report"
EXAMINER_KEYS = within("failures", "rule count config") + "configs passed"
TRACE_KEYS = "task instance seed solver status unit nodes truncated events"

HEADER = (
    "format,run,started,suite,race,case,case_rows,task,instance,size,keys,solver,seed,sample,"
    "status,seconds,iterations,nodes,peak_bytes,warmup_seconds,time_limit,threads,answer,verified,"
    "remembers,message,figures,picture,command,commit,dirty,cpu,cores,system,jobs,python,numba,"
    "numpy,solverlab"
)
ADDED = (
    ",params,plugin,submission,calls_lab,worker,round,startup_seconds,unit,description,"
    "task_description,random,suite_digest,code_digest"
)
LATEST = ",varies,curve"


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
    assert set(solverlab.__all__) == set(dir(solverlab)) == {*SIGNATURES, *ERRORS}
    assert issubclass(solverlab.InputError, ValueError)
    assert solverlab.__version__ == cli("--version").out.strip()


def test_their_signatures():
    assert {name: signature(getattr(solverlab, name)) for name in SIGNATURES} == SIGNATURES


@pytest.mark.parametrize("name", MEMBERS)
def test_their_public_members(name):
    arguments = {"Maze": [2], "Map": [[[0]]], "Pathfind": [[[0, 0]], (0, 0), (1, 0)]}.get(name, [])
    value = getattr(solverlab, name)(*arguments)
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
    text = "".join(page.with_stem(n).read_text(encoding="utf-8") for n in ("api", "maze", "maps"))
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


def test_no_parameter_is_gone():
    for name, parameter in PARAMETERS.items():
        assert parameter in declared(solver_named(*name.split("/")).function)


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
    plugin(folder / "mine.py", 'solver("count", "mine")(lambda *_: sum(range(20_000)) and 16)')
    write(folder / "suite.toml", '[[case]]\ntask = "count"\nboard = "3x4"\nsolvers = ["mine"]')
    commit(folder)
    flags = "--against", "HEAD", "--plugin", "mine.py", "--threshold", "90%", "--json"
    assert keys(spawn("check", "suite.toml", *flags, cwd=folder).json) == set(CHECK_KEYS.split())
    write(folder / "notes.txt", "a later commit")
    commit(folder)
    found = spawn("history", "suite.toml", "HEAD~1..HEAD", *flags[2:], cwd=folder).json
    assert set(HISTORY_KEYS.split()) <= keys(found)


def test_the_json_keys_of_the_examiner_and_a_trace(folder):
    examined = spawn("inspect", "--program", "echo {config}", "--json", TMPDIR=folder)
    assert keys(examined.json) == set(EXAMINER_KEYS.split())
    assert spawn("game", "--position", "xo./xo./...", "--trace", "steps.json").status == 0
    assert {*TRACE_KEYS.split(), "events.kind"} <= keys(
        json.loads((folder / "steps.json").read_text())
    )


def test_the_columns():
    assert ",".join(COLUMNS) == HEADER + ADDED + LATEST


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


def test_a_stored_results_file_of_format_2_loads_and_ranks():
    frame = solverlab.load(STORED / "format-2/results.csv")
    assert set((HEADER + ADDED).split(",")) - {"figures"} <= set(frame.columns)
    assert set(frame["format"]) == {2}
    lines = frame.drop_duplicates("solver").set_index("solver")
    assert lines.loc[["guess(tries=1)", "guess(tries=9)"], "cost"].tolist() == [8, 0]
    assert lines.loc["guess(tries=9)", ["n", "tries", "plugin"]].tolist() == [9, 9, "task.py"]
    assert lines.loc["ann", "submission"] == "ann"
    assert lines.loc["shell", "startup_seconds"] > 0
    standings = solverlab.report(frame).standings.drop_duplicates("solver").set_index("solver")
    assert standings["rank"]["guess(tries=9)"] < standings["rank"]["guess(tries=1)"]


def test_a_stored_suite_of_a_users_task_still_means_the_same_cases(folder):
    ran = spawn("bench", "format-2/suite.toml", "--dry-run", "--json", cwd=folder)
    old = pd.read_csv("format-2/results.csv").query("task != 'plug-in'")
    assert {tuple(case.values()) for case in ran.json["cases"]} == set(
        old[["task", "instance", "solver"]].itertuples(index=False, name=None)
    )


def test_a_stored_suite_still_means_the_same_cases(folder):
    old = pd.read_csv("results.csv").drop_duplicates("case")
    assert [case.instance for case in suite.load("suite.toml").cases] == old["instance"].tolist()
    ran = spawn(
        "bench", "suite.toml", "--only", "count/*", "--out", "new.csv", "--json", cwd=folder
    )
    assert keys(ran.json) == set(BENCH_KEYS.split())
    assert (folder / "new.csv").read_text(encoding="utf-8").splitlines()[0] == ",".join(COLUMNS)
    assert pd.read_csv("new.csv")["answer"].tolist() == [16, 16, 104, 104]


def test_a_stored_maze_config_and_tour_still_read(folder):
    found = cli("inspect", "maze.txt", "--config", "config.txt", "--json").json
    assert {check["verdict"] for check in found["checks"]} == {"ok"}
    assert (found["width"], found["height"], found["moves"]) == (11, 9, 20)
    assert cli("tour", "5x5", "--verify", "tour.csv", "--json").json["valid"]
