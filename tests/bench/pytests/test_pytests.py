"""pytest-benchmark files as suites."""

import importlib.util
from pathlib import Path

import pytest

from solverlab import InputError
from solverlab.bench import pytests
from solverlab.bench.worker.pool import WorkerPool
from solverlab.bench.worker.source import Source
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
                time.sleep(0.2)
                return ([1],), {}
            assert benchmark.pedantic(list.pop, setup=setup, rounds=1000) == 1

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
    suite, _ = pytests.suite(write(tmp_path / "test_speed.py", TESTS))
    assert {case.instance: case.settings.solvers for case in suite.cases[:3]} == {
        "sort[10]": ("test_sorted", "test_list"),
        "sort[20]": ("test_sorted",),
        "test_speed.py::TestRounds::test_used_up": ("test_used_up",),
    }
    limits = {"task": "pytest", "seed": 0, "time_limit": 60, "memory_bytes": 2**30}
    with WorkerPool() as pool:
        ran = {
            name: pool.solve(
                Source(), limits | {"keys": c.keys, "solver": name, "min_seconds": 1e-3}
            )
            for c in suite.cases
            for name in c.settings.solvers
        }
    failed = {name: outcome.status for name, outcome in ran.items() if outcome.status != "solved"}
    assert failed == {"test_wrong": "wrong", "test_raises": "error"}
    assert "assert 1 == -1" in ran["test_wrong"].message
    assert "ZeroDivisionError" in ran["test_raises"].message
    assert ran["test_used_up"].seconds < 0.2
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


def test_a_file_that_cannot_run_gets_one_line(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"test_a\.py: ModuleNotFoundError.*nowhere"):
        pytests.suite(file := write(tmp_path / "test_a.py", "import nowhere"))
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    with pytest.raises(InputError, match="pip install pytest-benchmark"):
        pytests.is_suite(file)
