"""Running a worker under valgrind's callgrind, and reading what it counted."""

import platform
import re
import shutil
from pathlib import Path

from solverlab.solvers.errors import InputError

SLOWDOWN = 200  # what limits are stretched by; a solve takes about 40 times as long
_IS_X86 = platform.machine().lower() in ("x86_64", "amd64")
# Valgrind knows fewer instructions than a new processor, and counts every thread that spins.
VARIABLES = {
    "NUMBA_CPU_NAME": "nehalem" if _IS_X86 else "generic",
    "NUMBA_CPU_FEATURES": "",
    "PYTHONMALLOC": "malloc",  # with Python's own, the state of a pool moves a loop's count by 4%
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}


def require() -> None:
    if not shutil.which("valgrind"):
        raise InputError("--instructions needs valgrind, which is not installed")
    if not _IS_X86 and platform.machine() != "aarch64":
        raise InputError(f"--instructions works on x86-64 and ARM64, not {platform.machine()}")


def command(folder: Path) -> list[str]:
    return [
        *("valgrind", "--quiet", "--tool=callgrind", "--instr-atstart=no", "--fair-sched=yes"),
        *("--dump-line=no", "--vgdb=no", f"--callgrind-out-file={folder}/dump-%p"),
    ]


def counter(folder: Path) -> str:
    """The plug-in that counts each solve. It is copied, since a plug-in's neighbours can be
    imported, and its own would hide the user's modules."""
    return str(shutil.copy(Path(__file__).with_name("counter.py"), folder / "solverlab_counter.py"))


def switch(folder: Path, on: bool) -> None:
    """Solves are counted only while this is on, so that compiling and importing stay quick."""
    for file in (*folder.glob("dump-*"), folder / "children", folder / "on"):
        file.unlink(missing_ok=True)
    if on:
        (folder / "on").touch()


def counts(folder: Path) -> list[int] | None:
    """The instructions of each solve since the switch, or None if one started a process."""
    if (folder / "children").exists():
        return None
    dumps = (file.read_bytes() for file in folder.glob("dump-*.*"))
    return [int(count) for dump in dumps for count in re.findall(rb"(?m)^totals: (\d+)", dump)]
