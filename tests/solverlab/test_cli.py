"""What all commands have in common."""

import pytest

from solverlab._cli.app import build
from tests.bench.runs import plugin, write
from tests.support import ROOT, cli, python, spawn

COMMANDS = [name for name in build() if not name.startswith("-")]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(command):
    ran = cli(command, "--help")
    assert ran.status == 0
    assert f"solverlab {command}" in ran.out.partition("Example")[2]


def test_help_loads_neither_numba_nor_pandas():
    code = f"""if True:
        import sys
        from solverlab._cli.app import run
        for command in {[[], *([name] for name in COMMANDS)]}:
            run([*command, "--help"])
        sys.exit(str({{"numba", "pandas", "numpy"}} & set(sys.modules)))
    """
    assert python(code).err == "set()\n"


def test_list_names_every_solver():
    listed = cli("list", "--json").json
    assert {"task": "carve", "name": "kruskal"}.items() < next(
        solver for solver in listed if solver["name"] == "kruskal"
    ).items()
    assert all(solver["name"] in cli("list").out for solver in listed[:3])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["tuor"], "tour"),
        (["count", "5x5", "--solver", "iterativ"], "did you mean 'iterative'"),
        (["count", "5x5", "--time-limit", "soon"], "must be a number"),
        (["count", "5x5", "--time-limit", "-1"], "must be from"),
        (["count", "5x5", "--memory-limit", "3"], "at least 1M"),
        (["count", "5x5", "--frobnicate"], "--frobnicate"),
    ],
)
def test_bad_input_gets_one_line(arguments, words):
    assert cli(*arguments).refused(words)


MINE = """
    import helper

    @solver("count", "mine")
    def mine(problem, budget, seed):
        "Asks a neighbour."
        print("thinking")
        return helper.answer()

    @solver("count", "hangs")
    def hangs(problem, budget, seed):
        sum(range(10**15))  # and holds the GIL

    @solver("count", "segfaults")
    def segfaults(problem, budget, seed):
        import ctypes
        ctypes.string_at(0)

    @solver("count", "raises")
    def raises(problem, budget, seed):
        return 1 / 0
"""


@pytest.fixture
def project(tmp_path):
    plugin(tmp_path / "solvers.py", MINE)
    write(tmp_path / "bench.py", "raise SystemExit('the wrong bench')")
    write(tmp_path / "helper.py", "def answer(): return 16")
    return tmp_path


def count(project, solver, *flags, **environment):
    arguments = "count", "3x4", "--plugin", "solvers.py", "--solver", solver, "--json", *flags
    return spawn(*arguments, cwd=project, PYTHONPATH=f"{project}:{ROOT}", **environment)


def test_a_plug_in_named_like_our_packages_solves(project):
    ran = count(project, "mine")
    assert (ran.status, ran.json["count"], ran.json["nodes"]) == (0, 16, None)
    assert "thinking" in ran.err


def test_a_plug_in_that_ignores_its_budget_still_times_out(project):
    ran = count(project, "hangs", "--time-limit", "0.2")
    assert (ran.status, ran.json["status"]) == (1, "timeout")


def test_a_plug_in_that_crashes_is_an_error(project):
    ran = count(project, "segfaults")
    assert (ran.status, ran.json["status"]) == (1, "error")


def test_a_plug_in_that_raises_is_told_where(project):
    ran = count(project, "raises")
    assert (ran.status, ran.json["status"]) == (1, "error")
    assert "ZeroDivisionError: division by zero (solvers.py, line" in ran.json["message"]


def test_a_cached_plug_in_follows_an_edit_to_its_neighbour(project):
    kernel = "import numba\n{}\n@numba.njit(cache=True)\ndef {}(): return {}\n"
    write(project / "helper.py", kernel.format("from deep import value", "answer", "value()"))
    for value, status in ((16, "solved"), (170, "wrong")):
        write(project / "deep.py", kernel.format("", "value", value))
        assert count(project, "mine").json["status"] == status


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def (", "SyntaxError"),
        ("solver('cuont', 'mine')(print)", "did you mean 'count'"),
        ("solver('count', 'iterative')(print)", "built-in"),
    ],
)
def test_a_plug_in_that_does_not_load_is_bad_input(tmp_path, text, words):
    assert spawn("list", "--plugin", plugin(tmp_path / "mine.py", text)).refused("mine.py", words)


def test_a_script_keeps_its_own_solvers_py_beside_ours(project):
    code = "import solverlab as lab, solvers; print(lab.solve(lab.Count('3x4'), 'mine').answer)"
    assert python(code, project).out.split()[-1] == "16"


@pytest.mark.parametrize("module", ["cyclopts", "numba"])
def test_ctrl_c_during_an_import_prints_no_traceback(module):
    code = f"""if True:
        import runpy, signal, sys
        def hook(event, arguments):
            if event == "import" and arguments[0] == {module!r}:
                try:
                    signal.raise_signal(signal.SIGINT)
                except KeyboardInterrupt:
                    raise ImportError("initialization failed")
        sys.addaudithook(hook)
        sys.argv[1:] = ["count", "3x4"]
        runpy.run_module("solverlab", run_name="__main__")
    """
    ran = python(code)
    assert (ran.status, ran.err) == (130, "interrupted\n")
