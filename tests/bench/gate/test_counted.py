import os
import shutil

import pytest

from solverlab import InputError
from tests.bench.gate.repos import checked, commit, untimed, verdicts
from tests.bench.runs import write

TESTS = """
    import subprocess
    from version import STEPS

    def work(steps):
        for _ in range(steps):
            pass

    def test_steady(benchmark):
        benchmark(work, 20_000)
        work(STEPS * 2)

    def test_heavier(benchmark):
        benchmark(work, STEPS)

    def test_child(benchmark):
        benchmark(subprocess.run, ["git", "--version"])
"""


@pytest.mark.skipif(
    not (shutil.which("valgrind") or os.environ.get("SOLVERLAB_REQUIRE_VALGRIND")),
    reason="valgrind is not installed",
)
def test_one_per_cent_more_work_is_seen_and_equal_work_is_not(tmp_path, monkeypatch):
    untimed(monkeypatch)
    commit(tmp_path, {"test_speed.py": TESTS, "version.py": "STEPS = 20_000"})
    write(tmp_path / "version.py", "STEPS = 20_200")
    write(tmp_path / ".valgrindrc", "--leak-check=full")  # which callgrind does not know
    monkeypatch.setenv("VALGRIND_OPTS", "--track-origins=yes")
    _, found = checked(tmp_path, "test_speed.py", instructions=True, threshold=0.005)
    assert verdicts(found) == {
        "test_steady": "same",
        "test_heavier": "slower",
        "test_child": "same",
    }
    assert found["test_heavier"].ratio == pytest.approx(1.01, abs=0.002)
    assert found["test_steady"].ratio == pytest.approx(1, abs=0.002)
    assert found["test_child"].note.startswith("timed, not counted: it runs other processes")


def test_without_valgrind_it_says_so(tmp_path, monkeypatch):
    commit(tmp_path, {"test_speed.py": ""})
    monkeypatch.setattr(shutil, "which", lambda _: None)
    with pytest.raises(InputError, match="needs valgrind"):
        checked(tmp_path, "test_speed.py", instructions=True)
