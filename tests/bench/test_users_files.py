"""Whole commands, run where they could destroy a user's files."""

import os
import signal
import sys

import psutil
import pytest

from tests.bench.gate.repos import commit
from tests.bench.runs import alive, bench, plugin, start, statuses, wait_until, write
from tests.support import ENVIRONMENT, spawn

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs links and signals")

CASE = '[[case]]\ntask = "count"\nboard = "3x4"\nsolvers = ["mine"]\nsamples = 1\nseeds = [0]\n'
READER = """
    @solver("count", "mine")
    def mine(problem, budget, seed):
        return sum(int(open(name).read()) for name in {names})
"""
QUICKLY = ("--threshold", "90%", "--json")


def contents(*folders):
    """With each file's identity and time, which one that was removed and put back has lost."""
    found = {}
    for folder in folders:
        for path in folder.rglob("*"):
            if ".git" not in path.parts and path.is_file():
                found[path] = path.read_bytes(), path.stat().st_ino, path.stat().st_mtime_ns
    return found


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setitem(ENVIRONMENT, "TMPDIR", str(folder))
    return folder


def test_check_keeps_files_behind_links_and_changes_none(tmp_path):
    repo, outside = tmp_path / "repo", tmp_path / "outside"
    for name, text in {"deep/inputs/n": "1", "deep/beside": "2", "was/n": "0\r\n"}.items():
        write(outside / name, text)
    names = ["data/deep/inputs/n", "data/deep/beside", "near/deep/inputs/n", "now/in/n", "was/n"]
    plugin(repo / "mine.py", READER.format(names=names))
    links = {"data": outside, "near": "../outside", "now": repo / "v2", "was": outside / "was"}
    for name, goal in links.items():
        (repo / name).symlink_to(goal)
    commit(repo, {"suite.toml": 'plugins = ["mine.py"]\n' + CASE, "v2/in/n": "99"})
    write(repo / "v2/in/n", "12")  # only with this edit do the numbers add up to the answer
    (repo / "was").unlink()
    write(repo / "was/n", "0\n")  # a commit's line ends are made to match these
    before = contents(repo, outside)
    kept = ["--keep=data/deep/inputs", "--keep=near/deep/inputs/n", "--keep=now/in"]
    ran = spawn("check", "suite.toml", "--against", "HEAD", *kept, *QUICKLY, cwd=repo)
    assert contents(repo, outside) == before
    assert [case["ratio"] is not None for case in ran.json["cases"]] == [True], ran


def test_history_reads_a_suite_and_a_plugin_behind_a_link_and_changes_neither(tmp_path):
    repo, outside = tmp_path / "repo", tmp_path / "outside"
    write(outside / "deep/s.toml", 'plugins = ["mine.py"]\n' + CASE)
    plugin(outside / "deep/mine.py", READER.format(names=["n"]))
    repo.mkdir()
    (repo / "data").symlink_to(outside)
    commit(repo, {"n": "16"})
    commit(repo, {"n": "16\n"})
    before = contents(outside)
    ran = spawn("history", "data/deep/s.toml", "HEAD~..HEAD", *QUICKLY, cwd=repo)
    assert ran.status == 0, ran
    assert contents(outside) == before


def program(name, output, folder="ann"):
    keys = {"name": name, "task": "count", "folder": folder, "output": output}
    keys["run"] = f"'{sys.executable}' -S main.py {name} '{output}'"
    return "[[program]]\n" + "".join(f'{key} = "{value}"\n' for key, value in keys.items())


def test_a_programs_output_replaces_no_file_of_the_user(tmp_path, temporary):
    work = tmp_path / "work"
    code = """
        import pathlib, sys
        _, name, output = sys.argv
        open("notes.txt", "a").write("scribble")
        if name == "fails":
            sys.exit(1)
        if name != "silent":
            home = pathlib.Path(__file__).resolve().parent
            (home / output).write_text(open("../input.txt").read())
    """
    write(work / "ann/main.py", code)
    for name in ("ann/answer.txt", "ann/notes.txt", "input.txt", "above.txt", "out/a.txt"):
        write(work / name, "16\n")
    (work / "ann/out").symlink_to(work / "out")
    (work / "ann/link.txt").symlink_to("../above.txt")
    outputs = dict.fromkeys(["good", "fails", "silent"], "answer.txt")
    outputs |= {"above": "../above.txt", "below": "out/a.txt", "link": "link.txt"}
    outputs |= {"taken": work / "above.txt", "free": work / "new.txt"}
    tables = "".join(program(name, output, "work/ann") for name, output in outputs.items())
    before = contents(work)
    _, frame = bench(tmp_path, tables + CASE.replace('["mine"]', str(list(outputs))))
    failed = {name: status for name, (status,) in statuses(frame).items() if status != "solved"}
    assert failed == {"fails": "error", "silent": "wrong", "taken": "error"}
    assert "above.txt" in frame.query("solver == 'taken'").message.item()
    assert contents(work) == before
    assert not [path for path in temporary.iterdir() if path.is_dir()]


@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_a_handed_in_answer_outlasts_an_interruption(tmp_path, temporary, how):
    started = tmp_path / "started"
    code = f"import time; open('answer.txt', 'w').close(); open({str(started)!r}, 'w').close()\n"
    write(tmp_path / "ann/main.py", code + "time.sleep(100)")
    write(tmp_path / "ann/answer.txt", "handed in")
    write(tmp_path / "suite.toml", program("mine", "answer.txt") + CASE + "time_limit = 100")
    before = contents(tmp_path / "ann")
    with start(tmp_path, "bench", "suite.toml") as process:
        wait_until(started.exists)
        below = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(getattr(signal, how))
        process.communicate()
    wait_until(lambda: not any(map(alive, below)))
    assert contents(tmp_path / "ann") == before
    if how == "SIGKILL":  # the next run clears up
        bench(tmp_path, CASE.replace("mine", "pruned"))
    assert not [path for path in temporary.iterdir() if path.is_dir()]


@pytest.mark.parametrize("jobs", [1, 2])
def test_under_bench_a_session_fixture_is_torn_down_before_it_is_set_up_again(tmp_path, jobs):
    tests = """
        import os, pathlib, pytest

        @pytest.fixture(scope="session")
        def settings():
            print("up", file=open("log", "a"), flush=True)
            os.replace("settings.ini", "settings.ini.bak")
            pathlib.Path("settings.ini").write_text("for tests")
            yield pathlib.Path("settings.ini")
            os.replace("settings.ini.bak", "settings.ini")
            print("down", file=open("log", "a"), flush=True)

        @pytest.mark.benchmark(group="read")
        def test_text(benchmark, settings):
            assert benchmark(settings.read_text) == "for tests"

        @pytest.mark.benchmark(group="read")
        def test_nothing(benchmark, settings):
            benchmark(int)

        def test_alone(benchmark, settings):
            benchmark(int)
    """
    write(tmp_path / "test_speed.py", tests)
    write(tmp_path / "settings.ini", "mine")
    ran = spawn("bench", "test_speed.py", "--jobs", jobs, cwd=tmp_path)
    assert ran.status == 0, ran
    assert {file.name: file.read_text() for file in tmp_path.glob("settings*")} == {
        "settings.ini": "mine"
    }
    log = (tmp_path / "log").read_text().split()
    assert log == ["up", "down"] * max(1, len(log) // 2)
