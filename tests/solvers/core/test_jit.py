"""Numba's traps, each sprung on the one decorator."""

import functools
import gc
import platform
import shutil
import threading
import time
import tracemalloc
from typing import NamedTuple

import numpy as np
import pytest

from solverlab.solvers.core.bits import ONE
from solverlab.solvers.core.jit import jit
from solverlab.solvers.core.stop import Flag, poll
from solverlab.solvers.core.types import Bits, I64s, U8s
from solverlab.solvers.runtime import caches, clock
from solverlab.solvers.runtime.budget import Budget
from tests.support import ROOT, python


class Pair(NamedTuple):
    values: I64s
    count: int


@jit
def spin(flag: Flag) -> int:
    nodes = 1
    while not poll(flag, nodes):
        nodes += 1
    return nodes


@jit
def below_top(word: Bits) -> Bits:
    return (word - ONE) >> 1


@jit
def signed_by_mistake(word: Bits) -> Bits:
    return (word - 1) >> 1


@jit
def float_by_mistake(word: Bits, count: int) -> Bits:
    last = 0
    for _ in range(count):
        last = word
    return last


@jit
def calls_a_mistake(word: Bits) -> Bits:
    return signed_by_mistake(word)


@jit
def total(pair: Pair) -> int:
    if pair.count == 0:
        return 0
    return pair.values[0] + total(Pair(pair.values[1:], pair.count - 1))


@jit
def first_byte(data: U8s) -> int:
    return data[0]


def test_typed_constants_keep_bit_63():
    assert below_top(2**64 - 1) == 2**63 - 1


def test_mixing_bits_and_int_does_not_compile():
    with pytest.raises(TypeError, match="Bits and int are mixed"):
        signed_by_mistake(1)
    with pytest.raises(TypeError, match="Bits and int are mixed"):
        float_by_mistake(1, 1)
    with pytest.raises(TypeError, match="signed_by_mistake"):
        calls_a_mistake(1)
    assert gc.isenabled()


def test_a_kernel_has_one_form_whatever_it_is_called_with():
    assert [below_top(word) for word in (3, 2**63 + 1, np.uint8(3))] == [1, 2**62, 1]
    assert len(below_top.dispatcher.signatures) == 1


def test_recursion_takes_named_tuples_of_arrays():
    assert total(Pair(np.arange(6).reshape(2, 3), 6)) == 15


@pytest.mark.parametrize("array", [np.zeros(4, np.int64), np.zeros(8, np.uint8)[::2]])
def test_an_array_that_is_no_such_pointer_is_refused(array):
    with pytest.raises(TypeError):
        first_byte(array)


def test_a_running_kernel_sees_its_flag():
    spin(np.ones(1, np.int64))
    with Budget(0.05) as budget:
        thread = threading.Thread(target=spin, args=(budget.flag,), daemon=True)
        thread.start()
        thread.join(60)
    assert not thread.is_alive()


def test_a_time_limit_leaves_out_set_up():
    with Budget(0.3) as budget:
        with clock.untimed():
            time.sleep(0.6)
            assert not budget.expired
        spin(budget.flag)
        assert budget.expired


def test_tracing_sees_a_kernels_memory():
    first_byte(np.zeros(1, np.uint8))
    tracemalloc.start()
    first_byte(np.zeros(50_000_000, np.uint8))
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 50_000_000 <= peak_bytes < 50_100_000


FAMILY = """
from solverlab.solvers.core.bits import popcount
from solverlab.solvers.core.jit import jit
from solverlab.solvers.core.types import Bits, U8s
from solverlab.solvers.toy.helper import noted, step

@jit
def visit() -> None:
    noted(7)

@jit
def descend(word: Bits, depth: int) -> int:
    if depth == 0:
        return popcount(word) + step()
    return descend(7, 0)  # other types than the outer call's

@jit
def peek(data: U8s, index: int) -> int:
    return data[index]
"""
HELPER = """
from solverlab.solvers.core.jit import jit
from solverlab.solvers.core.trace import note

@jit
def step() -> int:
    return 100

@jit
def noted(cell: int) -> None:
    note("node", cell)
"""
PROBE = """
from solverlab.solvers.toy.kernel import descend, peek, step, visit
visit()
print(descend(2**63, 1), len(descend.dispatcher.stats.cache_hits), len(peek.dispatcher.signatures))
"""
AFTERWARDS = """
import sys, numba, numpy as np
print(len(step.dispatcher.signatures))
print("numba.np.linalg" in sys.modules)
print(numba.njit(lambda ones: ones.sum() * step())(np.ones(1, int)))
"""


class Lab:
    """A copy of the core with a toy family, which tests may edit and run in new processes."""

    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        families = shutil.ignore_patterns("knight", "maze", "mnk", "maps", "__pycache__")
        shutil.copytree(ROOT / "solvers", folder / "solvers", ignore=families)
        shutil.copytree(ROOT / "solverlab", folder / "solverlab", ignore=families)
        (folder / "solvers/toy").mkdir()
        (folder / "solvers/toy/kernel.py").write_text(FAMILY)
        (folder / "solvers/toy/helper.py").write_text(HELPER)

    def run(self, code=PROBE, **environment):
        settings = {"SOLVERLAB_CACHE": self.cache, "PYTHONDONTWRITEBYTECODE": 1} | environment
        return python(code, self.folder, **settings)

    def edit(self, name, old, new):
        path = self.folder / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """A lab whose cache was empty, and the lines that its first process printed."""
    lab = Lab(tmp_path_factory.mktemp("lab"))
    ran = lab.run(PROBE + AFTERWARDS)
    assert not ran.err
    return lab, ran.out.splitlines()


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)


@pytest.fixture
def used_lab(lab, first_run):
    shutil.copytree(first_run[0].cache, lab.cache)
    return lab


def test_only_what_is_called_is_compiled_and_a_helper_gets_no_entry(first_run):
    assert first_run[1][:2] == ["103 0 0", "0"]


def test_a_kernel_loads_little_of_numba_and_a_users_function_gets_the_rest(first_run):
    assert first_run[1][2:] == ["False", "100"]


def test_the_cache_follows_every_edit(used_lab):
    used_lab.edit("solvers/toy/helper.py", "100", "200")
    assert used_lab.run().out == "203 0 0\n"
    used_lab.edit("solvers/core/bits.py", "return _ctpop(bits)", "return _ctpop(bits) + 1")
    assert used_lab.run().out == "204 0 0\n"


def test_a_helpers_stored_body_serves_another_caller(used_lab):
    (body,) = used_lab.cache.rglob("*.step.*")
    written = body.stat().st_mtime_ns
    next(used_lab.cache.rglob("*.descend.entry.*")).unlink()
    assert used_lab.run().out == "103 0 0\n"
    assert body.stat().st_mtime_ns == written


def test_a_damaged_cache_is_compiled_again_and_serves_the_next_process(used_lab):
    for file in used_lab.cache.rglob("solverlab.*"):
        data = file.read_bytes()
        file.write_bytes(data[:3000] + b"?" * 500 + data[3500:])
    assert used_lab.run().out == "103 0 0\n"
    assert used_lab.run().out == "103 1 0\n"


def test_a_traced_process_compiles_again_only_what_may_note(used_lab):
    code = "from solverlab.solvers.runtime import trace\nprint(trace.collect()[0])"
    ran = used_lab.run(PROBE + code, SOLVERLAB_TRACED=1)
    assert ran.out == "103 1 0\n[{'kind': 'node', 'at': 7}]\n"


def test_a_cache_that_cannot_be_written_is_done_without(lab):
    lab.cache.write_text("a file, where a folder should be")
    assert lab.run().out == "103 0 0\n"


def test_checked_mode_catches_a_stray_index(lab):
    code = (
        "import numpy; from solverlab.solvers.toy.kernel import peek; peek(numpy.zeros(3, 'u1'), 3)"
    )
    assert "IndexError" in lab.run(code, SOLVERLAB_CHECKED=1).err


def test_old_versions_do_not_pile_up(tmp_path):
    for version in range(caches.VERSIONS_KEPT + 5):
        newest = caches.cache_folder("toy", str(version), str(tmp_path))
        newest.mkdir(parents=True)
        caches.keep_recent(newest)
    assert newest.exists()
    assert len(list(newest.parent.iterdir())) == caches.VERSIONS_KEPT


@pytest.fixture(scope="module")
def machine_code(tmp_path_factory):
    """The bytes and the 64-byte alignments of a kernel, as a new process compiles it."""
    cache = tmp_path_factory.mktemp("caches")
    code = """if True:
        import os
        from unittest import mock
        with mock.patch("llvmlite.binding.get_host_cpu_name", lambda: os.environ["CPU"]):
            import solverlab.solvers.core.alignment
        from solverlab.solvers.mnk.game.minimax import search
        search.dispatcher.load()
        (compiled,) = search.dispatcher.overloads.values()
        print(len(compiled.library._get_compiled_object()))
        print(compiled.library.get_asm_str().count(".p2align\\t6"))
    """

    @functools.cache
    def compiled(cpu, aligned=0):
        ran = python(code, SOLVERLAB_CACHE=cache / cpu, CPU=cpu, SOLVERLAB_ALIGNED=aligned)
        return dict(zip(["bytes", "alignments"], map(int, ran.out.split()), strict=True))

    return compiled


def test_aligned_code_is_cached_apart(machine_code):
    assert machine_code("znver3")["alignments"] < machine_code("znver3", aligned=1)["alignments"]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the padding is for x86")
def test_jumps_are_padded_for_skylake_alone(machine_code):
    assert machine_code("cascadelake")["bytes"] > machine_code("znver3")["bytes"]
