"""Running a worker under valgrind's callgrind, which counts its instructions."""

import math
import platform
import shutil
from dataclasses import replace
from pathlib import Path

from solverlab.solvers.errors import InputError

from ..sampling.outcome import Message
from ..sampling.sampler import Trial
from ..sampling.source import Source

COUNTS = 3  # of each seed: a garbage collection or another thread may fall into one
SHORTEST_SECONDS = 1e-3  # a quicker pytest benchmark is looped, or the lab's own work would show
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


def wrapped(source: Source, dumps: Path) -> Source:
    """It counts nothing until it is asked, so that importing and compiling stay quick."""
    command = (
        *("valgrind", "--command-line-only=yes"),  # no .valgrindrc, and no VALGRIND_OPTS
        *("--quiet", "--tool=callgrind", "--instr-atstart=no", "--fair-sched=yes"),
        *("--dump-line=no", "--vgdb=no", f"--callgrind-out-file={dumps}/dump-%p"),
    )
    return replace(source, wrapper=command, slowdown=SLOWDOWN)


def request(dumps: Path, call_seconds: float) -> Message:
    calls = math.ceil(SHORTEST_SECONDS / max(call_seconds, 1e-6))
    return {"instrument": "counted", "dumps": f"{dumps}/dump-", "calls": calls}


def why_uncounted(trial: Trial) -> str:
    if trial.failure:
        return f"under valgrind, {trial.failure.status} {trial.failure.message}"
    if any(outcome.has_children for outcome in trial.outcomes):
        return "it runs other processes, which callgrind does not follow"
    return "its test allows too few calls" * (len(trial.samples) < 2)
