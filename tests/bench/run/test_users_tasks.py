"""Users' tasks and parameters, through the commands."""

import json

import pytest

from tests.bench.runs import bench, plugin, statuses, write
from tests.support import cli, python, spawn

TASK = """
    from dataclasses import dataclass
    from solverlab import task

    @task("double"{options})
    @dataclass(frozen=True)
    class Double:
        '''Double a number.'''
        n: int = 2
        {check}

    @solver("double", "add")
    def add(problem, budget, seed, *, times=2):
        return sum([problem.n] * times)
"""
CHECK = "def check(self, answer): return answer == 2 * self.n"
SUITE = 'plugins = ["double.py"]\n[[case]]\ntask = "double"\nn = 3\nseeds = 1\nsamples = 1\n'


def double(folder, options="", check=CHECK):
    return plugin(folder / "double.py", TASK.format(options=options, check=check))


def test_a_class_solves_the_teachers_task_under_a_sweep(tmp_path):
    double(tmp_path)
    plugin(
        tmp_path / "class/ann.py",
        """
        from double import Double
        solver("double", "add")(lambda problem, *_: 2 * problem.n * isinstance(problem, Double))
        """,
    )
    plugin(tmp_path / "class/bob.py", TASK.format(options="", check="").replace("double", "mine"))
    suite = SUITE + "params = { times = [2, 3] }"
    ran, frame = bench(tmp_path, suite, "--plugin", "class", "--jobs", "2")
    assert statuses(frame) == {
        "add(times=2) (double.py)": {"solved"},
        "add(times=3) (double.py)": {"wrong"},
        "add (ann.py)": {"solved"},
        "bob.py": {"error"},
    }, ran.err
    assert "not one found through a folder" in frame.set_index("solver").message["bob.py"]
    row = frame[frame.solver.str.contains("times=2")].iloc[0]
    assert json.loads(row.params) == {"times": 2}
    assert [row.instance, row["size"], row.task_description] == ["n=3", 3, "Double a number."]


def test_answers_are_held_to_a_reference_that_does_not_race(tmp_path):
    double(tmp_path, ', reference="add"', check="")
    plugin(
        tmp_path / "mine.py",
        """
        solver("double", "right")(lambda *_: 6.0)
        solver("double", "off")(lambda *_: 7)
        solver("double", "off too")(lambda *_: 7)
        """,
    )
    suite = SUITE + 'solvers = ["right", "off", "off too"]'
    _, frame = bench(tmp_path, suite, "--plugin", "mine.py")
    assert statuses(frame) == {"right": {"solved"}, "off": {"wrong"}, "off too": {"wrong"}}


def test_solve_takes_keys_and_parameters(tmp_path):
    double(tmp_path)
    ran = spawn("solve", "double", "n=21", "--plugin", "double.py", "--json", cwd=tmp_path)
    assert [ran.json[key] for key in ("status", "answer", "solver")] == ["solved", 42, "add"]
    flags = "--plugin", "double.py", "--param", "times=3", "--json"
    ran = spawn("solve", "double", *flags, cwd=tmp_path)
    assert [ran.status, ran.json["status"], ran.json["solver"]] == [1, "wrong", "add(times=3)"]
    assert cli("solve", "count", "board=3x4", "--json").json["answer"] == 16


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("solve count 3x4", "NAME=VALUE"),
        ("solve count bord=3x4", "did you mean 'board'"),
        ("solve queens", "unknown task"),
        ("count 3x4 --param width=2", "takes no parameters"),
        ("game --solver table --param tabel=1M", "did you mean 'table'"),
    ],
)
def test_bad_keys_and_parameters_are_refused(arguments, words):
    assert cli(*arguments.split()).refused(words)


@pytest.mark.parametrize(
    ("params", "words"),
    [("{ widht = 1 }", "none of the case's solvers"), ("{ table = 'x' }", "table"), ("3", "table")],
)
def test_a_parameter_that_cannot_be_used_is_refused(tmp_path, params, words):
    suite = write(tmp_path / "suite.toml", f'[[case]]\ntask = "game"\nparams = {params}')
    assert cli("bench", suite, "--dry-run").refused(words)


def test_a_dry_run_lists_the_cases_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    case = (
        '[[case]]\ntask = "game"\nsolvers = ["minimax", "table"]\nparams = { table = [4096, 8192] }'
    )
    ran = cli("bench", write(tmp_path / "suite.toml", case), "--dry-run", "--json")
    labels = ["minimax", "table(table=4096)", "table(table=8192)"]
    assert ran.json["cases"] == [
        {"task": "game", "instance": "3x3 k=3", "solver": s} for s in labels
    ]
    assert [path.name for path in tmp_path.iterdir()] == ["suite.toml"]


def test_two_files_cannot_define_one_task(tmp_path):
    write(tmp_path / "other.py", double(tmp_path).read_text())
    ran = spawn("list", "--plugin", "double.py", "--plugin", "other.py", cwd=tmp_path)
    assert ran.refused("other.py", "taken in double.py")


def test_a_script_runs_its_own_task_from_a_dict(tmp_path):
    code = double(tmp_path).read_text() + (
        "import solverlab\n"
        "case = {'task': 'double', 'n': range(1, 3), 'seeds': 1, 'samples': 1}\n"
        "frame = solverlab.run({'case': [case]})\n"
        "print(frame[['n', 'answer', 'status']].drop_duplicates().values.tolist())"
    )
    ran = python(code, tmp_path)
    assert ran.out == "[[1, '2', 'solved'], [2, '4', 'solved']]\n", ran.err
