"""pytest-benchmark files as suites."""

import sys
from pathlib import Path

import pandas as pd
import pytest

from solverlab import InputError
from solverlab.bench import pytests
from solverlab.bench.run import runner
from solverlab.bench.run.plan import Plan
from tests.bench.gate.repos import checked, commit, untimed, verdicts
from tests.bench.runs import write

TESTS = """
    import time
    import pytest

    made = []

    @pytest.fixture(scope="module")
    def shared():
        made.append(1)
        return made

    @pytest.mark.parametrize("n", [10, 20])
    @pytest.mark.benchmark(group="sort")
    def test_sorted(benchmark, n, shared):
        assert benchmark(sorted, range(n), reverse=True)[0] == n - 1
        assert len(shared) == 1

    @pytest.mark.parametrize("n", [10])
    def test_list(benchmark, n):
        benchmark.group = "sort"
        benchmark(list, range(n))
        assert benchmark.stats.stats.mean > 0

    class TestRounds:
        def test_used_up(self, benchmark):
            def setup():
                time.sleep(0.02)
                return ([1],), {}
            assert benchmark.pedantic(list.pop, setup=setup, rounds=10) == 1

        def test_counted(self, benchmark):
            calls = []
            benchmark.pedantic(calls.append, (1,), rounds=3, iterations=2, warmup_rounds=1)
            assert len(calls) == 9

    def test_lazy(benchmark):
        def naps():
            time.sleep(0.01)
            yield 1
        assert list(benchmark(naps)) == [1]

    def test_wrong(benchmark):
        assert benchmark(abs, -1) == -1

    def test_raises(benchmark):
        benchmark(lambda: 1 / 0)

    def test_skipped(benchmark):
        pytest.skip()

    def test_plain():
        assert False
"""


def test_tests_run_as_under_pytest_and_only_the_benchmark_is_timed(tmp_path):
    write(tmp_path / "pytest.ini", "[pytest]\naddopts = --benchmark-skip -m 'not benchmark'")
    plan = Plan(str(write(tmp_path / "test_speed.py", TESTS)))
    rows = pd.read_csv(runner.run(plan, out=tmp_path / "out.csv").csv)
    assert [*rows.groupby("instance", sort=False).solver.unique().map(list).items()][:3] == [
        ("sort[10]", ["test_sorted", "test_list"]),
        ("sort[20]", ["test_sorted"]),
        ("test_speed.py::TestRounds::test_used_up", ["test_used_up"]),
    ]
    ran = {row.solver: row for row in rows.itertuples()}
    failed = {row.solver: row.status for row in rows.itertuples() if row.status != "solved"}
    assert failed == {"test_wrong": "wrong", "test_raises": "error"}
    assert "assert 1 == -1" in ran["test_wrong"].message
    assert "ZeroDivisionError" in ran["test_raises"].message
    assert ran["test_used_up"].seconds < 0.02
    assert ran["test_lazy"].seconds >= 0.009
    assert not {"test_skipped", "test_plain"} & ran.keys()


def test_check_runs_each_sides_code_and_keep_shares_a_newer_benchmark(tmp_path, monkeypatch):
    untimed(monkeypatch)
    commit(tmp_path, {"src/lib/__init__.py": "def f(): return 1"})
    tests = """
        from lib import f
        def test_any(benchmark): benchmark(f)
        def test_one(benchmark): assert benchmark(f) == 1
    """
    write(tmp_path / "tests/test_speed.py", tests)
    result, _ = checked(tmp_path, "tests")
    assert result.status(strict=False) == 2
    assert "--keep" in result.failure(strict=False)
    write(tmp_path / "src/lib/__init__.py", "def f(): return 2")
    _, found = checked(tmp_path, "tests", keep=(Path("tests"),))
    assert verdicts(found) == {"test_any": "same", "test_one": "broken"}
    assert "so is" not in found["test_one"].note


def test_a_file_that_cannot_run_gets_one_line(tmp_path):
    plan = Plan(str(write(tmp_path / "test_a.py", "import nowhere")))
    with pytest.raises(InputError, match=r"test_a\.py: ModuleNotFoundError.*nowhere"):
        runner.run(plan, out=tmp_path / "out.csv")


def test_the_python_is_the_first_that_has_pytest(tmp_path, monkeypatch):
    def environment(name, has_pytest):
        write(tmp_path / name / "bin/python", f"#!/bin/sh\nexit {int(not has_pytest)}").chmod(0o755)
        return str(tmp_path / name / "bin/python")

    (tmp_path / ".git").mkdir()
    tests = tmp_path / "deep/tests/test_speed.py"
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "active"))
    monkeypatch.setenv("CONDA_PREFIX", str(tmp_path / "conda"))
    assert pytests.interpreter(tests, None) == sys.executable
    for name in ("conda", ".venv", "active"):
        before, python = pytests.interpreter(tests, None), environment(name, has_pytest=False)
        assert pytests.interpreter(tests, None) == before
        with pytest.raises(InputError, match="that has pytest"):
            pytests.interpreter(tests, python)
        assert environment(name, has_pytest=True) == pytests.interpreter(tests, None)
    assert pytests.interpreter(tests, str(tmp_path / "conda")) == str(tmp_path / "conda/bin/python")
    with pytest.raises(InputError, match="no such program"):
        pytests.interpreter(tests, "no-such-python")
