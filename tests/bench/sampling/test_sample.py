"""All of a solve is on the clock and under the limits."""

import os
import platform
import sys
from dataclasses import replace

import psutil
import pytest

from solverlab.bench.sampling import client
from solverlab.bench.sampling.pool import WorkerPool
from solverlab.bench.sampling.sampler import (
    ENOUGH_BYTES,
    PEAK_INSTRUMENTS,
    Sampler,
    Trial,
    highest_peak,
)
from solverlab.bench.sampling.source import Source
from tests.bench.runs import alive, plugin, write

MIB = 2**20
SOLVERS = """
    import ctypes, itertools, multiprocessing, subprocess, sys
    from concurrent.futures import ProcessPoolExecutor
    from dataclasses import dataclass
    from solverlab import task
    from solverlab.solvers.knight.count.pruned import pruned

    SPIN = "import time\\nwhile time.process_time() < 0.1: pass"
    calls, pools = itertools.count(), []

    def counts(function):
        return solver("count", function.__name__)(lambda *args: (function(*args), 16)[1])

    def python(code, **options):
        return subprocess.Popen([sys.executable, "-S", "-c", code], **options)

    def spin(seconds):
        until = time.process_time() + seconds
        while time.process_time() < until:
            pass

    @counts
    def child(*_):
        python(SPIN).wait()

    @counts
    def kept_pool(*_):
        pools[:] = pools or [ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))]
        pools[0].submit(spin, 0.1).result()

    @counts
    def big_child(*_):
        python("import time; table = b'x' * (100 * 2**20); time.sleep(0.6)").wait()

    @counts
    def orphans(*_):
        shell = subprocess.Popen(["sh", "-c", "sleep 100 & echo $! > pid"], start_new_session=True)
        shell.wait()
        os._exit(1) if os.path.exists("crash") else time.sleep(100)

    @counts
    def in_c(*_):
        libc = ctypes.CDLL(None)
        libc.malloc.restype = ctypes.c_void_p
        table = ctypes.c_void_p(libc.malloc(24 * 2**20))
        ctypes.memset(table, 1, 24 * 2**20)
        libc.free(table)

    @counts
    def deep(*_):
        sys.setrecursionlimit(10**6)
        down = lambda depth: depth and down(depth - 1)
        down(100_000)

    @counts
    def imports(*_):
        import http.cookiejar

    @counts
    def by_name(problem, *_):
        solve(problem, "iterative")

    @counts
    def by_import(*args):
        pruned(*args)

    @solver("count", "once_wrong")
    def once_wrong(*_):
        return 17 if next(calls) == 5 else 16

    @solver("count", "environment")
    def environment(*_):
        return Result(answer=16, message=f"{hash('a')} {os.environ.get('OMP_NUM_THREADS')}")

    @task("slowly-checked")
    @dataclass(frozen=True)
    class SlowlyChecked:
        def check(self, answer):
            time.sleep(100)

    solver("slowly-checked", "quick")(lambda *_: 1)
"""
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells this")


def request(solver, **more):
    asked = {"task": "count", "solver": solver, "keys": {"board": "3x4"}, "seed": 0}
    asked["params"] = {}
    return asked | {"time_limit": 60.0, "memory_bytes": 2**30} | more


def peak_bytes(pool, source, request):
    trial, sampler = Trial(None, source, request, 0, 0), Sampler(pool, None)
    pool.start(source)
    return highest_peak(sampler.peaks(trial, PEAK_INSTRUMENTS, ENOUGH_BYTES))


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return Source((str(plugin(tmp_path_factory.mktemp("sample") / "various.py", SOLVERS)),))


@pytest.fixture(scope="module")
def pool():
    with WorkerPool() as pool:
        yield pool


@pytest.mark.skipif(os.name != "posix", reason="there the wall clock stands in")
@pytest.mark.parametrize("solver", ["child", "kept_pool"])
def test_a_childs_cpu_time_counts_whether_it_has_ended_or_not(pool, source, solver):
    assert pool.sample(source, request(solver)).status == "solved"
    outcome = pool.sample(source, request(solver))
    assert outcome.cpu_seconds >= 0.09
    assert outcome.threaded
    pool.retire(source)


def test_a_childs_memory_counts(pool, source):
    assert 90 * MIB < peak_bytes(pool, source, request("big_child")) < 150 * MIB
    assert pool.sample(source, request("big_child", memory_bytes=64 * MIB)).status == "memory"


@linux
@pytest.mark.parametrize("end", ["timeout", "error"])
def test_an_orphan_in_its_own_session_ends_with_the_worker(source, tmp_path, monkeypatch, end):
    monkeypatch.chdir(tmp_path)
    if end == "error":
        (tmp_path / "crash").touch()
    with WorkerPool() as pool:
        limit = 1.0 if end == "timeout" else 60.0
        assert pool.sample(source, request("orphans", time_limit=limit)).status == end
        pid = int((tmp_path / "pid").read_text())
        assert not (psutil.pid_exists(pid) and alive(psutil.Process(pid)))


@pytest.mark.parametrize(
    ("solver", "least", "most"),
    [
        pytest.param("in_c", 22 * MIB, 26 * MIB, marks=linux),
        pytest.param("deep", 5 * MIB, 60 * MIB, marks=linux),
        ("imports", 1, 20_000),
    ],
)
def test_the_peak_sees_malloc_and_stacks_and_no_first_import(pool, source, solver, least, most):
    pool.sample(source, request(solver))
    assert least <= peak_bytes(pool, source, request(solver)) <= most


def test_one_wrong_solve_in_a_batch_is_found(pool, source):
    outcome = pool.sample(source, request("once_wrong", min_seconds=0.3))
    assert (outcome.status, "17" in outcome.message) == ("wrong", True)


@pytest.mark.parametrize("solver", ["by_name", "by_import", "imports"])
def test_a_call_of_one_of_our_solvers_is_marked(pool, source, solver):
    pool.sample(source, request(solver))
    marked = pool.sample(source, request(solver, instrument="resident")).calls_lab
    assert marked == (solver != "imports")


def test_checking_has_a_limit(pool, source, monkeypatch):
    monkeypatch.setattr(client, "CHECK_SECONDS", 0.0)
    outcome = pool.sample(source, request("quick", task="slowly-checked", keys={}, time_limit=0.1))
    assert (outcome.status, outcome.message[:19]) == ("timeout", "checking its answer")


def test_the_environment_follows_the_seed_and_not_the_parent(source, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    sources = [source, replace(source, copy=1), replace(source, hash_seed=1)]
    with WorkerPool() as pool:
        pool.reserve(sources)
        first, same, other = (pool.sample(each, request("environment")).message for each in sources)
    assert first == same != other
    assert first.endswith("None")


def test_a_coarse_cpu_clock_is_not_used(pool, source, tmp_path):
    coarse = """
        import time
        for name in ("process_time", "thread_time"):
            setattr(time, name, lambda fine=getattr(time, name): fine() // 0.0156 * 0.0156)
    """
    write(tmp_path / "sitecustomize.py", coarse)
    source = replace(source, environment=(("PYTHONPATH", str(tmp_path)),))
    outcome = pool.sample(source, request("environment"))
    assert outcome.cpu_seconds == outcome.seconds > 0


def test_a_plain_solver_is_spared_numba(pool, tmp_path):
    code = "solver('count', 'a')(lambda *_: Result(answer=16, message=str([*os.sys.modules])))"
    outcome = pool.sample(Source((str(plugin(tmp_path / "plain.py", code)),)), request("a"))
    assert "'solverlab'" in outcome.message
    assert not any(f"'{name}'" in outcome.message for name in ("numba", "pandas", "psutil"))


def test_the_labs_thread_and_those_that_an_import_left_spinning_are_not_the_solvers(tmp_path):
    code = """
        import threading

        def spin(seconds):
            until = time.monotonic() + seconds
            while time.monotonic() < until:
                pass

        threading.Thread(target=spin, args=(0.04,)).start()

        @solver("count", "alone")
        def alone(*_):
            time.sleep(0.01)
            return 16
    """
    with WorkerPool() as pool:
        first = pool.sample(Source((str(plugin(tmp_path / "alone.py", code)),)), request("alone"))
    assert first.status == "solved"
    assert not first.threaded


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it is glibc's allocator")
def test_a_repeat_does_not_fault_in_again_what_the_call_before_it_freed(tmp_path):
    code = """
        from resource import RUSAGE_SELF, getrusage
        from solverlab.solvers.interface import Result

        @solver("count", "blocks")
        def blocks(*_):
            before = getrusage(RUSAGE_SELF).ru_minflt
            [b"x" * 2**20 for _ in range(16)]
            return Result(answer=16, nodes=getrusage(RUSAGE_SELF).ru_minflt - before + 1)
    """
    with WorkerPool() as pool:
        source = Source((str(plugin(tmp_path / "blocks.py", code)),))
        first, *_, last = (pool.sample(source, request("blocks")) for _ in range(3))
    assert last.nodes < first.nodes / 10
