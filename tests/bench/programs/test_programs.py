"""Programs as rivals. Most tests share one worker."""

import sys
from dataclasses import asdict
from types import SimpleNamespace

import pytest

from solverlab import Carve, Count, Game, InputError, Route, Tour, solve
from solverlab.bench import programs, suite
from solverlab.bench.run import planning
from solverlab.bench.run.plan import Plan
from solverlab.bench.sampling.pool import WorkerPool
from solverlab.bench.sampling.source import Source
from solverlab.bench.worker.stopwatch import Sample
from solverlab.solvers.registry import task_of
from solverlab.solvers.runtime.clock import Clock
from tests.bench.runs import bench, statuses, write

PYTHON = f"'{sys.executable}' -S"
POOL = WorkerPool()


def teardown_module():
    POOL.retire()


def run(folder, code, problem=None, arguments="", seconds=60, **keys):
    problem = problem or Count("3x4")
    write(folder / "main.py", "import os, sys, time\n" + code)
    table = {"name": "mine", "task": problem.task, "run": f"{PYTHON} main.py {arguments}"}
    [program], _ = programs.programs_of(table | keys, folder)
    request = {"task": problem.task, "keys": task_of(problem).keys(problem), "seed": 1}
    request |= {"program": asdict(program), "time_limit": seconds, "memory_bytes": 2**30}
    return POOL.sample(Source(), request)


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        ("print('tours:', 16)", "solved", ""),
        ("print(17)", "wrong", "16"),
        ("print('sixteen')", "wrong", "cannot be read"),
        ("pass", "wrong", "no answer"),
        ("print('gave-up')", "gave-up", ""),
        ("print(16); 1 / 0", "error", "status 1 (ZeroDivisionError"),
        ("sys.exit('panicked at a.rs:1:\\nno five\\nnote: x')", "error", "a.rs:1: no five)"),
        ("os.abort()", "error", "the program"),
        ("while True: os.write(1, bytes(2**20))", "error", "64.0 MiB of output"),
        ("while True: os.write(2, bytes(2**20))", "error", "64.0 MiB of output"),
    ],
)
def test_each_ending_has_its_status_and_cause(tmp_path, code, status, words):
    result = run(tmp_path, code)
    assert (result.status, words in result.message) == (status, True), result.message
    assert result.startup_seconds or status != "solved"


def test_a_hang_is_a_timeout(tmp_path):
    assert run(tmp_path, "time.sleep(100)", seconds=0.2).status == "timeout"


def test_the_whole_process_is_timed(tmp_path):
    assert run(tmp_path, "print(16, flush=True); time.sleep(0.1)").seconds >= 0.1


def test_values_stay_one_word_of_text(tmp_path):
    code = "open('given', 'a').write(repr(sys.argv[1:]) + input() + '\\n'); print('gave-up')"
    arguments = "{played} 'a {rows};x' {{rows}} $HOME"
    run(tmp_path, code, Tour("5x5", played="0,0 1,2"), arguments, stdin='{"seed": {seed}}\n')
    given = """['0,0 1,2', 'a 5;x', '{rows}', '$HOME']{"seed": 1}\n"""
    assert (tmp_path / "given").read_text() == given


def test_an_old_output_file_is_no_answer(tmp_path):
    code = "if sys.argv[1] == '3': open('n.txt', 'w').write('16')"
    assert run(tmp_path, code, Count("3x4"), "{rows}", output="n.txt").status == "solved"
    assert "did not write" in run(tmp_path, code, Count("4x3"), "{rows}", output="n.txt").message


def test_every_family_can_be_answered(tmp_path):
    squares = list(solve(Tour("5x5")).answer)
    assert run(tmp_path, f"print({squares})", Tour("5x5")).status == "solved"
    assert run(tmp_path, "print('draw 4')", Game(), "{position} {to_move}").status == "solved"
    assert run(tmp_path, "print('EE')", Route(3, 1), "{maze}").status == "solved"
    config = "dict(line.strip().split('=') for line in open(sys.argv[1]) if '=' in line)"
    code = f"open({config}['OUTPUT_FILE'], 'w').write('D7\\n\\n0,0\\n1,0\\nE\\n'); print('done')"
    assert run(tmp_path, code, Carve(2, 1), "{config}").status == "solved"


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ('name = "a"', "no `run`"),
        ('run = "a"', "no `name`"),
        ('name = "a"\nrun = "a {row}"', "did you mean 'rows'"),
        ('name = "a"\nrun = "a \'b"', "closing quotation"),
        ('name = "a"\nrun = ["a"]', "must be text"),
        ('name = "a"\nrun = "a"\nbuidl = ""', "did you mean 'build'"),
        ('name = "pruned"\nrun = "a"', "built-in"),
        ('name = "a"\nrun = "a"\nrandom = "yes"', "true or false"),
        ('name = "a"\nrun = "a {w}"\nparams = { w = [1, 2] }', "sweep in a"),
        ('folder = "none/*"\nrun = "a"', "no folder matches"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, table, words):
    text = f'[[program]]\ntask = "count"\n{table}\n[[case]]\ntask = "count"'
    with pytest.raises(InputError, match=f"program 1: .*{words}"):
        suite.load(write(tmp_path / "suite.toml", text))


def test_a_case_sweeps_a_programs_parameters():
    program = {"task": "count", "name": "a", "run": "a {width}", "random": True}
    case = {"task": "count", "solvers": "a"}
    swept = case | {"params": {"width": [1, 2]}}
    [contest] = planning.schedule(Plan({"program": program, "case": swept}), POOL).contests
    assert {rival.label for rival in contest.rivals if rival.random} == {"a(width=1)", "a(width=2)"}
    assert contest.request(contest.rivals[1])["params"] == {"width": 2}
    with pytest.raises(InputError, match=r"gives a no \{width}"):
        planning.schedule(Plan({"program": program, "case": [swept, case]}), POOL)


def test_a_build_runs_once_and_a_failed_one_is_one_row(tmp_path):
    write(tmp_path / "main.py", "print(16 if 'x4' in __import__('sys').argv[1] else 0)")
    table = f'[[program]]\ntask = "count"\nrun = "{PYTHON} main.py {{board}}"\n'
    text = f"""{table}name = "good"\nbuild = "echo built >> log"
        {table}name = "bad"\nbuild = "echo main.c:1: error: no semicolon && exit 3"
        [[program]]\ntask = "count"\nname = "lost"\nrun = "./nowhere"
        [[case]]\ntask = "count"\nboard = ["3x4", "3x5"]\nsolvers = ["good", "bad", "lost"]
        samples = 1"""
    ran, frame = bench(tmp_path, text)
    assert statuses(frame) == {"good": {"solved"}, "bad": {"error"}, "lost": {"error"}}
    [cause] = frame.query("solver == 'bad'").message
    assert "status 3 (main.c:1: error: no semicolon)" in cause
    assert (ran.status, (tmp_path / "log").read_text().split()) == (1, ["built"])
    assert frame.query("solver == 'good'").startup_seconds.gt(0).all()


def test_a_programs_wait_for_a_core_is_taken_out_of_its_time():
    """A made-up second, of which its process ran for 0.2 and waited for the rest."""
    children, clock = iter([(0.0, 0.0), (0.2, 0.8)]), Clock()
    watch = SimpleNamespace(clock=clock, of_children=children.__next__, is_coarse=False)
    sample = Sample(watch, 0.0, SimpleNamespace(found=lambda _: {}))
    sample.calls, sample.seconds = 1, 1.0
    assert sample.reading()["seconds"] == pytest.approx(0.2)
