"""What the check finds with no timing, on users' own tasks, programs and libraries."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from solverlab import InputError
from tests.bench.gate.repos import checked, commit, untimed, verdicts
from tests.bench.runs import write

TASK = """
    import functools
    from dataclasses import dataclass
    from solverlab import Result, solver, task
    from version import NEW

    @task("pick")
    @dataclass(frozen=True)
    class Pick:
        n: int = 5

        def check(self, answer):
            assert answer >= self.n

        def cost(self, answer):
            return answer

    @solver("pick", "dear")
    def dear(problem, budget, seed):
        return problem.n + NEW

    @solver("pick", "strings")
    def strings(problem, budget, seed):
        return Result(answer=problem.n, nodes=1 + [*{str(n) for n in range(999)}].index("7"))

    @solver("pick", "wide")
    def wide(problem, budget, seed, *, width=1):
        return Result(answer=problem.n, nodes=100 + NEW * width)

    @solver("pick", "hungry")
    def hungry(problem, budget, seed):
        return problem.n + 0 * len(b"x" * (NEW * 2**24))

    @solver("pick", "memo")
    def memo(problem, budget, seed):
        return (kept if NEW else kept.__wrapped__)(problem.n)

    @functools.cache
    def kept(n):
        return n + 0 * sum(range(500_000))
"""
SUITE = """
    plugins = ["pick.py"]

    [[case]]
    task = "pick"
    seeds = 1
    params = { width = [1, 8, 50] }
    threshold = "10%"
"""


@pytest.fixture(autouse=True)
def _untimed(monkeypatch):
    untimed(monkeypatch)


def test_a_users_task_with_costs_parameters_memory_and_a_threshold_of_its_own(tmp_path):
    commit(tmp_path, {"pick.py": TASK, "suite.toml": SUITE, "version.py": "NEW = 0"})
    write(tmp_path / "version.py", "NEW = 1")
    _, found = checked(tmp_path, memory_threshold=0.2)
    assert verdicts(found) == {
        "dear": "broken",
        "strings": "same",
        "wide(width=1)": "same",
        "wide(width=8)": "same",
        "wide(width=50)": "slower",
        "hungry": "larger",
        "memo": "broken",
    }
    assert found["dear"].note == "its cost is worse: 5 before, 6 now"
    assert "remembers" in found["memo"].note
    assert found["strings"].node_ratio == 1
    assert found["hungry"].memory_ratio > 10


def test_a_program_is_built_in_each_sides_copy(tmp_path):
    python = Path(sys.executable).as_posix()
    programs = "".join(
        f"""
        [[program]]
        name = "{name}"
        task = "count"
        build = '"{python}" {name}.py > {name}.txt'
        run = '''"{python}" -S -c "print(open('{name}.txt').read())"'''
        """
        for name in ("steady", "liar", "unbuilt")
    )
    suite = programs + '[[case]]\ntask="count"\nboard="3x4"\nseeds=1'
    sources = dict.fromkeys(["steady.py", "liar.py", "unbuilt.py"], "print(16)")
    commit(tmp_path, {"suite.toml": suite, **sources})
    write(tmp_path / "liar.py", "print(17)")
    write(tmp_path / "unbuilt.py", "print(")
    _, found = checked(tmp_path)
    assert verdicts(found) == {"steady": "same", "liar": "broken", "unbuilt": "broken"}
    assert "the build of unbuilt" in found["unbuilt"].note
    assert not list(tmp_path.glob("*.txt"))


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="needs cc on Linux")
def test_a_library_from_the_checkout_is_refused_and_a_built_one_is_compared(tmp_path, monkeypatch):
    plugin = """
        import ctypes
        from solverlab import Result, solver
        steps = ctypes.CDLL("libsteps.so").steps
        solver("count", "in-c")(lambda *_: Result(answer=16, nodes=steps()))
    """
    suite = '[[case]]\ntask="count"\nboard="3x4"\nseeds=1'
    files = {"mine.py": plugin, "suite.toml": suite, "steps.c": "int steps() { return 1; }"}
    commit(tmp_path, files | {".gitignore": "*.so"})
    build, plugins = "cc -shared -o libsteps.so steps.c", (Path("mine.py"),)
    subprocess.run(build.split(), cwd=tmp_path, check=True)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    with pytest.raises(InputError, match=r"libsteps\.so from outside its own copy"):
        checked(tmp_path, plugins=plugins)
    write(tmp_path / "steps.c", "int steps() { return 20; }")
    assert checked(tmp_path, plugins=plugins, build=build)[1]["in-c"].node_ratio == 20


def test_an_installed_copy_of_the_changed_code_is_refused(tmp_path):
    plugin = "import psutil, solverlab; solverlab.solver('count', 'a')(lambda *_: 16)"
    commit(tmp_path, {"mine.py": plugin, "lib/psutil/__init__.py": ""})
    write(tmp_path / "lib/psutil/__init__.py", "slower = True")
    with pytest.raises(InputError, match=r"the installed .*name lib in PYTHONPATH"):
        checked(tmp_path, "gate", plugins=(Path("mine.py"),))
