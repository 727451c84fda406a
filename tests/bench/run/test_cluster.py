"""A real Dask scheduler and two worker processes, on loopback."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys

import pandas as pd
import pytest

from solverlab.bench import suite
from solverlab.bench.run import rivals
from solverlab.bench.run.cluster import pack
from tests.bench.runs import bench, plugin, start, wait_until, write
from tests.support import ENVIRONMENT, ROOT, Ran, cli

distributed = pytest.importorskip("distributed", reason="the `cluster` extra is not installed")

SUITE = """
    [[case]]
    task = "count"
    board = ["3x4", "3x5", "3x6", "3x7", "3x8", "4x4", "4x5"]
    solvers = ["iterative", "mine"]
    seeds = 1
    samples = 2

    [[case]]
    task = "route"
    file = "tiny.txt"
    solvers = "bfs"
    samples = 2
"""
MINE = """
    import psutil
    from neighbour import RIVAL

    @solver("count", "mine")
    def mine(problem, budget, seed):
        if problem.name == "3x7" and (trap := os.environ.get("TRAP")) and not os.path.exists(trap):
            with open(trap, "w") as file:
                file.write(str(psutil.Process(os.getppid()).ppid()))  # the Dask worker
            time.sleep(8)
        return solve(problem, RIVAL, check=False)
"""
EXACT = ["task", "instance", "solver", "seed", "sample", "status", "answer", "nodes"]


@contextlib.contextmanager
def dask(folder, *arguments, **environment):
    command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
    command += ["--dashboard-address", "127.0.0.1:0"]
    folder.mkdir(exist_ok=True)
    variables = ENVIRONMENT | environment
    with subprocess.Popen(command, cwd=folder, env=variables, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def cluster(folder, workers, **environment):
    card = folder / "scheduler.json"
    with contextlib.ExitStack() as stack:
        flags = "--port", "0", "--scheduler-file", str(card)
        stack.enter_context(dask(folder, "scheduler", *flags, **environment))
        wait_until(lambda: card.exists() and card.read_text().strip().endswith("}"))
        address = json.loads(card.read_text())["address"]
        flags = "--nthreads", "1", "--no-nanny", "--local-directory", str(folder)
        for _ in range(workers):
            stack.enter_context(dask(folder, "worker", address, *flags, **environment))
        with distributed.Client(address) as client:
            client.wait_for_workers(workers, timeout=120)
        yield address


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    plugin(folder / "mine.py", MINE)
    write(folder / "neighbour.py", "RIVAL = 'recursive'")
    write(folder / "tiny.txt", "B\nE\n\n0,0\n0,1\nS\n")
    write(folder / "suite.toml", SUITE)
    return folder


def test_a_cluster_equals_a_local_run_though_a_worker_is_killed(project, tmp_path):
    _, local = bench(project, SUITE, "--plugin", "mine.py")
    trap, out = tmp_path / "trap", tmp_path / "cluster.csv"
    with cluster(tmp_path / "dask", 2, TRAP=str(trap)) as address:
        flags = "--plugin", "mine.py", "--cluster", address, "--out", out
        with start(project, "bench", "suite.toml", *flags) as run:
            wait_until(lambda: (trap.exists() and trap.read_text()) or run.poll() is not None)
            assert run.poll() is None, run.stderr.read()
            os.kill(int(trap.read_text()), signal.SIGKILL)
            said = run.communicate(timeout=300)[1].splitlines()
    # Dask warns if the worker died holding a result that was not fetched yet.
    assert ([line for line in said if "Couldn't gather" not in line], run.returncode) == ([], 0)
    remote = pd.read_csv(out)
    assert sorted(remote[EXACT].values.tolist()) == sorted(local[EXACT].values.tolist())
    assert set(remote.status) == {"solved"}
    assert 2 in set(remote.jobs) <= {1, 2}


def test_files_travel_with_their_case(project):
    mine = rivals.Rival("route", "mine", "mine", False, rivals.Source((f"{project}/mine.py",)))
    parcel = pack(rivals.Contest(suite.load(project / "suite.toml").cases[-1], (mine,)), "", "")
    assert sorted(map(os.path.basename, parcel.files)) == ["mine.py", "neighbour.py", "tiny.txt"]


def test_a_worker_with_other_code_is_refused(project, tmp_path):
    other = tmp_path / "other"
    for package in ("solvers", "bench", "solverlab"):
        shutil.copytree(ROOT / package, other / package)
    with open(other / "solvers/core/bits.py", "a") as file:
        file.write("# edited\n")
    with cluster(tmp_path / "dask", 1, PYTHONPATH=str(other)) as address:
        ran, frame = bench(project, SUITE, "--plugin", "mine.py", "--cluster", address)
    assert ran.refused("other solver code")
    assert frame is None


def test_an_unreachable_scheduler_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("solverlab.bench.run.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as ours:  # bound, so nobody else has the port, but not listening
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        ran = cli("bench", "--cluster", address, "--out", tmp_path / "out.csv")
    assert ran.refused("no Dask scheduler answers")
    assert not list(tmp_path.iterdir())


KILLER = """
    import psutil
    from dataclasses import dataclass
    from solverlab import task

    @task("echo")
    @dataclass(frozen=True)
    class Echo:
        n: int

        def check(self, answer):
            return answer == self.n

    @solver("echo", "mine")
    def mine(problem, budget, seed):
        if problem.n == 2:
            os.kill(psutil.Process(os.getppid()).ppid(), 9)
        return problem.n
"""
ECHOES = """
    plugins = ["echo.py"]

    [[program]]
    name = "copied"
    task = "echo"
    build = "cp main.sh built.sh"
    run = "sh built.sh {n}"

    [[case]]
    task = "echo"
    n = [1, 2]
    seeds = 1
    samples = 1
"""


def test_a_users_task_travels_and_a_case_that_kills_its_worker_costs_one_row(project, tmp_path):
    plugin(project / "echo.py", KILLER)
    write(project / "main.sh", "echo $1")
    settings = {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}
    with cluster(tmp_path / "dask", 2, **settings) as address:
        ran, frame = bench(project, ECHOES, "--cluster", address)
    assert (ran.status, ran.err) == (1, "")
    assert sorted(frame[["instance", "solver", "status"]].values.tolist()) == [
        ["n=1", "copied", "solved"],
        ["n=1", "mine", "solved"],
        ["n=2", "all 2 solvers", "error"],
    ]


def test_a_lost_scheduler_is_one_line(project, tmp_path):
    trap = tmp_path / "trap"
    with cluster(tmp_path / "dask", 1, TRAP=str(trap)) as address:
        flags = "--plugin", "mine.py", "--cluster", address, "--only", "*/3x7/mine"
        with start(project, "bench", "suite.toml", *flags) as run:
            wait_until(lambda: trap.exists() or run.poll() is not None)
            with distributed.Client(address) as client:
                pid = client.run_on_scheduler(os.getpid)
            os.kill(pid, signal.SIGKILL)
            said = run.communicate(timeout=300)[1]
    assert Ran(run.returncode, "", said).refused("the scheduler is gone"), said
