"""Whatever a solver does wrong costs it one row, and the run goes on."""

import signal

import pandas as pd
import psutil
import pytest

from solverlab.bench.sampling import client
from solverlab.bench.sampling.source import Source
from tests.bench.runs import alive, bench, plugin, start, statuses, wait_until, write

ROGUES = """
    @solver("count", "hangs")
    def hangs(problem, budget, seed):
        sum(range(10**15))  # and holds the GIL

    @solver("count", "segfaults")
    def segfaults(problem, budget, seed):
        import ctypes
        ctypes.string_at(0)

    @solver("count", "raises")
    def raises(problem, budget, seed):
        raise KeyError(__file__)

    @solver("count", "exits")
    def exits(problem, budget, seed):
        os._exit(0)

    @solver("count", "hoards")
    def hoards(problem, budget, seed):
        hoard = [b"x" * 2**20 + bytes([n % 256]) for n in range(400)]
        time.sleep(60)

    @solver("count", "lies")
    def lies(problem, budget, seed):
        return 17

    calls = []

    @solver("count", "lies-later")
    def lies_later(problem, budget, seed):
        calls.append(seed)
        return 16 if len(calls) < 3 else 17

    @solver("count", "chats")
    def chats(problem, budget, seed):
        print("{not json")
        os.write(1, b"nor this")
        return 16
"""


def test_each_failure_costs_one_row(tmp_path):
    plugin(tmp_path / "rogues.py", ROGUES)
    suite = '[[case]]\ntask = "count"\nboard = "3x4"\ntime_limit = 2\nmemory_limit = "100M"'
    ran, frame = bench(tmp_path, suite + "\nseeds = 1\nsamples = 2", "--plugin", "rogues.py")
    expected = {"hangs": "timeout", "hoards": "memory", "lies": "wrong", "lies-later": "wrong"}
    expected |= {"segfaults": "error", "raises": "error", "exits": "error"}
    failed = frame[frame.status != "solved"]
    assert sorted(zip(failed.solver, failed.status, strict=True)) == sorted(expected.items())
    assert failed.seconds.isna().all()
    assert statuses(frame)["chats"] == statuses(frame)["iterative"] == {"solved"}
    assert "'rogues.py'" in failed.set_index("solver").message["raises"]
    assert str(tmp_path) not in (tmp_path / "out.csv").read_text()
    assert ran.status == 1
    assert "Traceback" not in ran.err


def test_a_timeout_alone_is_no_failure_of_the_run(tmp_path):
    suite = '[[case]]\ntask = "count"\nboard = "7x7"\nsolvers = "iterative"\ntime_limit = 0.05'
    ran, frame = bench(tmp_path, suite + "\nseeds = 5")
    assert (ran.status, list(frame.status)) == (0, ["timeout"])


def test_a_classs_files_cost_each_other_nothing(tmp_path):
    same = '@solver("count", "mine")\ndef mine(*_): return {}'
    plugin(tmp_path / "class/first.py", same.format(16))
    plugin(tmp_path / "class/second.py", same.format(15))
    plugin(tmp_path / "class/typo.py", "def (")
    write(tmp_path / "class/unmarked.py", "def mine(*_): return 16")
    write(tmp_path / "class/shared.py", "ANSWER = 16")
    plugin(tmp_path / "class/solvers.py", "import shared\n" + same.format("shared.ANSWER"))
    suite = '[[case]]\ntask = "count"\nboard = "3x4"\nsolvers = ["mine", "from-typo"]'
    ran, frame = bench(tmp_path, suite + "\nseeds = 1\nsamples = 1", "--plugin", "class")
    assert statuses(frame) == {
        "mine (first.py)": {"solved"},
        "mine (second.py)": {"wrong"},
        "mine (solvers.py)": {"solved"},
        "typo.py": {"error"},
        "unmarked.py": {"unsupported"},
    }
    assert "No solver is registered in unmarked.py" in (tmp_path / "out.html").read_text()
    assert ran.status == 1


def test_an_import_that_hangs_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(client, "IMPORT_SECONDS", 0.3)
    reply = client.Worker(Source((str(write(tmp_path / "stuck.py", "while True: pass")),))).loaded()
    assert "cannot load stuck.py: still running" in reply["refused"]


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_keeps_its_rows_and_leaves_no_process(tmp_path, blow, jobs):
    plugin(
        tmp_path / "mine.py",
        """
        @solver("count", "mine")
        def mine(problem, budget, seed):
            if problem.cols == 4:
                return 16
            if os.fork():
                open("hanging", "w").close()
            sum(range(10**15))
        """,
    )
    suite = '[[case]]\ntask="count"\nboard=["3x4", "3x7"]\nsolvers="mine"\ntime_limit=100'
    write(tmp_path / "suite.toml", suite)
    out = tmp_path / "out.csv"
    flags = "--plugin", "mine.py", "--out", out, "--jobs", jobs
    with start(tmp_path, "bench", "suite.toml", *flags) as run:
        wait_until(lambda: (tmp_path / "hanging").exists() and "solved" in out.read_text())
        descendants = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(blow)
        assert "Traceback" not in run.communicate(timeout=10)[1]
    wait_until(lambda: not any(map(alive, descendants)), 5)
    assert len(descendants) >= 2
    assert set(pd.read_csv(out).instance) == {"3x4"}
    assert run.returncode == {signal.SIGINT: 130, signal.SIGKILL: -9}[blow]
