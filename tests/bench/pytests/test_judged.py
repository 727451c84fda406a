"""Nothing passes unjudged. Slowdowns here are large, so that no test depends on noise."""

import shutil
import sys

import pytest

from solverlab.bench.gate import duel
from solverlab.bench.sampling import sessions
from tests.bench.gate.repos import checked, commit, untimed, verdicts
from tests.bench.runs import write
from tests.support import DATA, ROOT, needs_data, spawn

WORK = """
    def total():
        return padding() + sum(n for n in range(2_000))

    def padding():
        return sum(n for n in range({}))
"""
FORMS = """
    import asyncio, sys, time
    from unittest import mock
    import pytest
    from work import total

    async def later():
        return total()

    @pytest.mark.benchmark
    def test_marked():
        assert total()

    @pytest.mark.codspeed_benchmark
    class TestMarked:
        def test_in_a_class(self):
            total()

    def test_codspeed(codspeed_benchmark):
        assert codspeed_benchmark(total)

    def test_late(request):
        request.getfixturevalue("benchmark")(total)

    def test_async_target(benchmark):
        benchmark(later)

    def test_awaited(benchmark):
        assert asyncio.run(benchmark(later))

    def test_keyword(benchmark):
        benchmark(lambda fixture: total(), fixture=1)

    def test_patched_time(benchmark, monkeypatch):
        for name in ("perf_counter", "process_time", "thread_time", "monotonic", "time"):
            monkeypatch.setattr(time, name, lambda: 0.0)
        benchmark(total)

    def test_once(benchmark):
        function = mock.Mock(side_effect=total)
        benchmark.pedantic(function, rounds=1)
        assert function.call_count == 1

    def test_with_a_flag(benchmark, pytestconfig):
        assert pytestconfig.getoption("--run-slow")
        benchmark(total)
        assert not {"solverlab", "numpy", "numba", "pandas", "psutil"} & sys.modules.keys()

    @pytest.mark.xfail
    def test_expected_to_fail(benchmark):
        benchmark(total)

    def test_skips(benchmark):
        pytest.skip()

    def test_no_benchmark(request):
        assert False
"""
MOCKS = """
    import freezegun, pytest, time_machine
    from work import total

    @freezegun.freeze_time("2000-01-01")
    def test_freezegun(benchmark):
        benchmark(total)

    @time_machine.travel(0, tick=False)
    def test_time_machine(benchmark):
        benchmark(total)

    def test_pyfakefs(benchmark, fs):
        benchmark(total)

    @pytest.mark.asyncio
    @pytest.mark.benchmark
    async def test_async():
        total()
"""
FLAG = 'def pytest_addoption(parser): parser.addoption("--run-slow", action="store_true")'


@pytest.fixture(autouse=True)
def _brief(monkeypatch):
    monkeypatch.setattr(duel, "QUOTA", duel.Quota(1, 4, 0.02, sample_seconds=0.002))


def slowed(repo, tests, **files):
    commit(repo, {"test_speed.py": tests, "work.py": WORK.format(0), **files})
    write(repo / "work.py", WORK.format(60_000))


@pytest.mark.parametrize("version", [7, 8])
def test_every_form_is_judged_in_an_environment_that_holds_only_pytest(tmp_path, version):
    if not (python := ROOT / f".venv/pytest{version}/bin/python").exists():
        pytest.skip("`make test` makes the environments with an older pytest")
    slowed(tmp_path, FORMS, **{"conftest.py": FLAG})
    _, found = checked(tmp_path, "test_speed.py", python=str(python), arguments=("--run-slow",))
    assert (len(found), set(verdicts(found).values())) == (10, {"slower"}), verdicts(found)
    assert {finding.why[0][:3] for finding in found.values()} == {("padding", "work.py", 5)}


def test_no_mock_reaches_the_measuring(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD")
    slowed(tmp_path, MOCKS)
    _, found = checked(tmp_path, "test_speed.py", python=sys.executable)
    assert [*verdicts(found).values()] == ["slower"] * 4


def test_it_says_why_and_a_slowdown_can_be_accepted(tmp_path):
    slowed(tmp_path, "from work import total\ndef test_a_b(benchmark): benchmark(total)")
    flags = "--against", "HEAD", "--markdown", "comment.md", "--accept", "*test_a_b", "--json"
    ran = spawn("check", "test_speed.py", *flags, cwd=tmp_path, GITHUB_STEP_SUMMARY=tmp_path)
    [case] = ran.json["cases"]
    assert (ran.status, case["verdict"], case["accepted"]) == (0, "slower", True)
    assert case["new_seconds"] > 5 * case["old_seconds"]
    assert case["why"][0].items() >= {"function": "padding", "file": "work.py", "line": 5}.items()
    assert "--only pytest/test_speed.py::test_a_b/test_a_b" in case["command"]
    comment = (tmp_path / "comment.md").read_text()
    assert "- padding (work.py:5): " in comment
    assert f"\n    {case['command']}\n" in comment


def test_what_skips_only_in_the_copy_is_named(tmp_path, monkeypatch):
    untimed(monkeypatch)
    tests = """
        import glob, os, pytest

        @pytest.mark.skipif(not os.path.exists("big.dat"), reason="no data")
        def test_by_mark(benchmark): benchmark(int)

        @pytest.mark.parametrize("file", glob.glob("*.dat"))
        def test_by_file(benchmark, file): benchmark(int)

        def test_as_it_runs(benchmark):
            open("ran", "w").close()
            benchmark(int) if os.path.exists("big.dat") else pytest.skip()

        def test_always(benchmark): pytest.skip()

        def test_steady(benchmark): benchmark(int)
    """
    commit(tmp_path, {"test_speed.py": tests, ".gitignore": "*.dat", "big.dat": ""})
    before = {*tmp_path.iterdir()}
    result, found = checked(tmp_path, "test_speed.py")
    unjudged = dict.fromkeys(["test_by_mark", "test_by_file", "test_as_it_runs"], "unsure")
    assert verdicts(found) == unjudged | {"test_steady": "same"}
    assert (result.status(False), "--keep" in result.failure(False)) == (2, True)
    assert {*tmp_path.iterdir()} == before


@pytest.mark.skipif(sys.platform == "win32", reason="it takes a lock with fcntl")
def test_sessions_that_wait_for_each_other_run_one_at_a_time(tmp_path, monkeypatch):
    untimed(monkeypatch)
    monkeypatch.setattr(sessions, "PATIENCE_SECONDS", 0.5)
    tests = f"""
        import fcntl

        def test_locked(benchmark):
            with open({str(tmp_path / "lock")!r}, "w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                benchmark(int)
    """
    commit(tmp_path / "repo", {"test_speed.py": tests})
    assert verdicts(checked(tmp_path / "repo", "test_speed.py")[1]) == {"test_locked": "same"}


CHANGES = {  # those that the tests above do not cover
    **dict.fromkeys(["needs_a_flag", "compiles_each_call", "slow_first_query"], "slower"),
    **dict.fromkeys(["fixed_port", "disabled_in_addopts"], "slower"),
    **{"gains_threads": "faster", "teardown_asserts": "broken"},
    **{"runs_once": "same", "paths_in_ids": "same"},
}


@needs_data
@pytest.mark.parametrize(("name", "verdict"), CHANGES.items())
def test_edits_that_mislead_a_check(tmp_path, monkeypatch, name, verdict):
    if verdict == "same":
        untimed(monkeypatch)
    copy = {"dirs_exist_ok": True, "copy_function": shutil.copyfile}
    for version in ("old", "new"):
        shutil.copytree(DATA / "changes" / name / version, tmp_path, **copy)
        tmp_path.chmod(0o700)
        if version == "old":
            commit(tmp_path)
    arguments = "-k", "not steady"
    _, found = checked(tmp_path, "test_speed.py", threshold=0.1, arguments=arguments)
    assert {*verdicts(found).values()} == {verdict}
