"""Numba's traps, each sprung on the one decorator."""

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
from solverlab.solvers.toy.helper import step

@jit
def descend(word: Bits, depth: int) -> int:
    if depth == 0:
        return popcount(word) + step()
    return descend(7, 0)  # other types than the outer call's

@jit
def peek(data: U8s, index: int) -> int:
    return data[index]
"""
HELPER = "from solverlab.solvers.core.jit import jit\n@jit\ndef step() -> int:\n    return 100\n"
PROBE = """
from solverlab.solvers.toy.kernel import descend, peek, step
print(descend(2**63, 1), len(descend.dispatcher.stats.cache_hits), len(peek.dispatcher.signatures))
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


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)


def test_the_cache_serves_a_second_process_and_follows_every_edit(lab):
    assert lab.run().out == "103 0 0\n"  # and the kernel that was not called is not compiled
    assert lab.run().out == "103 1 0\n"
    lab.edit("solvers/toy/helper.py", "100", "200")
    assert lab.run().out == "203 0 0\n"
    lab.edit("solvers/core/bits.py", "return _ctpop(bits)", "return _ctpop(bits) + 1")
    assert lab.run().out == "204 0 0\n"


def test_a_kernel_loads_little_of_numba_and_a_users_function_gets_the_rest(lab):
    code = """
import sys, numba, numpy as np
print("numba.np.linalg" in sys.modules)

@numba.njit
def mine():
    return {step(): np.arange(4).sum()}[100]

print(mine())
"""
    assert lab.run(PROBE + code).out == "103 0 0\nFalse\n6\n"


def test_a_helper_gets_no_entry_and_its_stored_body_serves_another_caller(lab):
    assert lab.run(PROBE + "print(len(step.dispatcher.signatures))").out == "103 0 0\n0\n"
    (body,) = lab.cache.rglob("*.step.*")
    written = body.stat().st_mtime_ns
    next(lab.cache.rglob("*.descend.entry.*")).unlink()
    assert lab.run().out == "103 0 0\n"
    assert body.stat().st_mtime_ns == written


def test_a_damaged_cache_is_compiled_again(lab):
    lab.run()
    for file in lab.cache.rglob("solverlab.*"):
        data = file.read_bytes()
        file.write_bytes(data[:3000] + b"?" * 500 + data[3500:])
    assert lab.run().out == "103 0 0\n"
    assert lab.run().out == "103 1 0\n"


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


def test_aligned_code_is_cached_apart(tmp_path):
    code = """if True:
        from solverlab.solvers.core.grid import movable
        movable.dispatcher.load()
        print(*movable.dispatcher.inspect_asm().values())
    """
    plain, aligned = (python(code, SOLVERLAB_CACHE=tmp_path, SOLVERLAB_ALIGNED=on) for on in "01")
    assert aligned.out.count(".p2align\t6") > plain.out.count(".p2align\t6")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the padding is for x86")
def test_jumps_are_padded_for_skylake_alone(tmp_path):
    code = """if True:
        import os
        from unittest import mock
        with mock.patch("llvmlite.binding.get_host_cpu_name", lambda: os.environ["CPU"]):
            import solverlab.solvers.core.alignment
        from solverlab.solvers.mnk.game.minimax import search
        search = search.dispatcher
        search.load()
        print(len(search.overloads[search.signatures[0]].library._get_compiled_object()))
    """
    padded, plain = (
        int(python(code, SOLVERLAB_CACHE=tmp_path / cpu, CPU=cpu).out)
        for cpu in ("cascadelake", "znver3")
    )
    assert padded > plain
