"""What a sample can measure instead of time: peak memory, instructions, or each function's time.

An instrument slows the calls that it watches, so their times are not used.
"""

import contextlib
import ctypes
import mmap
import os
import re
import sys
from collections import Counter
from cProfile import Profile
from io import FileIO
from os import getpid, unlink
from tracemalloc import get_traced_memory
from tracemalloc import start as start_tracing
from tracemalloc import stop as stop_tracing
from types import CodeType
from typing import Any

RESIDENT_NOISE_BYTES = 2**19  # the system counts pages in batches
_SET_THP_DISABLE = 41
_STACK_MARGIN = 2**16


class Instrument:
    """None at all."""

    def __init__(self, request: dict[str, Any]) -> None:
        if request.get("cold"):
            release_free_memory()

    def start(self) -> None:
        """A lap begins."""

    def stop(self) -> None:
        """It ends."""

    def close(self) -> None:
        """The sample is over, perhaps in the middle of a lap."""

    def found(self, calls: int) -> dict[str, Any]:
        return {}


class Traced(Instrument):
    """The peak by `tracemalloc`: exact for Python and numpy, and blind to all else."""

    peak_bytes = 0

    def start(self) -> None:
        start_tracing()

    def stop(self) -> None:
        self.peak_bytes = get_traced_memory()[1]

    def close(self) -> None:
        stop_tracing()

    def found(self, calls: int) -> dict[str, Any]:
        return {"peak_bytes": self.peak_bytes}


class Resident(Instrument):
    """The peak by Linux's count, which sees malloc and the stack, but only in large steps."""

    grown = before = 0

    def __init__(self, request: dict[str, Any]) -> None:
        release_free_memory()

    def start(self) -> None:
        with contextlib.suppress(OSError), FileIO("/proc/self/clear_refs", "w") as file:
            file.write(b"5")  # the high-water mark starts again
            self.before = _status_bytes("VmRSS")
            ctypes.CDLL(None).prctl(_SET_THP_DISABLE, 1, 0, 0, 0)  # or a byte may cost 2 MiB

    def stop(self) -> None:
        self.grown = self.before and _status_bytes("VmHWM") - self.before

    def close(self) -> None:
        if self.before:
            ctypes.CDLL(None).prctl(_SET_THP_DISABLE, 0, 0, 0, 0)

    def found(self, calls: int) -> dict[str, Any]:
        return {"peak_bytes": self.grown if self.grown > RESIDENT_NOISE_BYTES else 0}


def _read(name: str) -> bytes:
    with FileIO(name) as file:
        return file.readall()


def _status_bytes(name: str) -> int:
    return 1024 * int(_read("/proc/self/status").partition(name.encode() + b":")[2].split()[0])


def release_free_memory() -> None:
    """Hand back the freed heap and the unused stack, so that the next call must take them anew."""
    if sys.platform != "linux":
        return
    libc = ctypes.CDLL(None)
    with contextlib.suppress(AttributeError):  # glibc alone has it
        libc.malloc_trim(0)
    with contextlib.suppress(OSError, ValueError, IndexError):
        stack = re.findall(rb"(\w+)-(\w+) .*\[stack\]", _read("/proc/self/maps"))[0]
        low, high = (int(end, 16) for end in stack)
        pointer = int(_read("/proc/thread-self/syscall").split()[-2], 16)
        unused = (pointer - _STACK_MARGIN - low) // mmap.PAGESIZE * mmap.PAGESIZE
        if unused > 0 and pointer < high:
            libc.madvise(ctypes.c_void_p(low), ctypes.c_size_t(unused), mmap.MADV_DONTNEED)


# Valgrind takes four rotations that add up to nothing, and a move that changes nothing, as a
# request from the program. Each function here first points the register for it at its argument.
_VALGRIND_REQUEST = {
    # mov rax, rdi; rol rdi by 3, 13, 61 and 51; xchg rbx, rbx; ret
    "x86_64": "4889f8 48c1c703 48c1c70d 48c1c73d 48c1c733 4887db c3",
    # mov x4, x0; ror x12 by 3, 13, 51 and 61; orr x10, x10, x10; ret
    "aarch64": "e40300aa 8c0dcc93 8c35cc93 8ccdcc93 8cf5cc93 4a010aaa c0035fd6",
}
_DUMP, _ZERO, _START, _STOP = (0x43540000 + number for number in (0, 1, 4, 5))  # callgrind.h


class Counted(Instrument):
    """Instructions, in a worker under callgrind that writes to `dumps`. Children are not seen."""

    made = 0  # dumps of this process

    def __init__(self, request: dict[str, Any]) -> None:
        code = bytes.fromhex(_VALGRIND_REQUEST[os.uname().machine])
        everything = mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC
        self._page = mmap.mmap(-1, len(code), mmap.MAP_PRIVATE, everything)
        self._page.write(code)
        address = ctypes.addressof(ctypes.c_char.from_buffer(self._page))
        self._ask = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(address)
        self._words = {word: (ctypes.c_uint64 * 6)(word) for word in (_DUMP, _ZERO, _START, _STOP)}
        self._dumps, self._count = request["dumps"], 0

    def start(self) -> None:
        self._ask(self._words[_START])
        self._ask(self._words[_ZERO])

    def stop(self) -> None:
        self._ask(self._words[_DUMP])
        self._ask(self._words[_STOP])
        Counted.made += 1
        dump = f"{self._dumps}{getpid()}.{Counted.made}"
        self._count += int(re.findall(rb"(?m)^totals: (\d+)", _read(dump))[0])
        unlink(dump)

    def found(self, calls: int) -> dict[str, Any]:
        return {"instructions": self._count / calls}


class Profiled(Instrument):
    """Each function's own time, with that of its comprehensions and of the built-ins it calls."""

    def __init__(self, request: dict[str, Any]) -> None:
        self._profile = Profile()

    def start(self) -> None:
        self._profile.enable()

    def stop(self) -> None:
        self._profile.disable()

    close = stop

    def found(self, calls: int) -> dict[str, Any]:
        entries: list[Any] = self._profile.getstats()
        codes = [entry.code for entry in entries if not isinstance(entry.code, str)]
        outer = {
            inner: code for code in codes for inner in code.co_consts if type(inner) is CodeType
        }
        own: Counter[tuple[str, str, int | None]] = Counter()
        for entry in entries:
            if isinstance(code := entry.code, str):
                if place := _extension_function(code):
                    own[place] += entry.inlinetime
                continue
            while code.co_name[0] == "<" and code in outer:
                code = outer[code]
            name = getattr(code, "co_qualname", code.co_name).rpartition("<locals>.")[2]
            inner = (each for each in entry.calls or () if isinstance(each.code, str))
            built_ins = sum(each.inlinetime for each in inner if not _extension_function(each.code))
            own[name, code.co_filename, code.co_firstlineno] += entry.inlinetime + built_ins
        return {"profile": [(*place, seconds / calls) for place, seconds in own.items()]}


def _extension_function(label: str) -> tuple[str, str, None] | None:
    """From `<built-in method a.f>` or `<method 'f' of 'a.T' objects>`; None for Python's own."""
    name = re.sub(r"<method '(.*)' of '(.*)' objects>", r"\2.\1", label).strip("<>").split()[-1]
    top = name.partition(".")[0]
    if top not in sys.modules or top in sys.stdlib_module_names:
        return None
    module = sys.modules.get(name.rpartition(".")[0]) or sys.modules[top]
    return name, getattr(module, "__file__", None) or "", None


INSTRUMENTS = {
    **{"": Instrument, "traced": Traced, "resident": Resident},
    **{"counted": Counted, "profiled": Profiled},
}
