"""Building and calling the C twins, each with the compiler that makes it fastest."""

import contextlib
import ctypes
import functools
import os
import platform
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numpy as np

from solverlab.solvers.core.alignment import JUMPS_PADDED
from solverlab.solvers.interface import Result
from solverlab.solvers.registry import task_named
from solverlab.solvers.runtime.budget import Budget
from solverlab.solvers.runtime.clock import untimed

FLAGS = ("-O3", "-march=native", "-shared", "-fPIC")
_PAD_JUMPS = "-mbranches-within-32B-boundaries"
_TRIAL_ROUNDS = 7

Twin = Callable[[Any, Budget, int], Result]

_compiler: ContextVar[str] = ContextVar("compiler")


class BuildError(RuntimeError):
    """A compiler refused a twin."""


def no_compiler() -> str | None:
    """Why the twins cannot be built, or None when they can."""
    return None if compilers() else "no C compiler was found; install one or set CC"


@functools.cache
def compilers() -> list[str]:
    """The commands of the different compilers at hand; with CC set, that one alone."""
    found: dict[str, str] = {}
    for command in [os.environ["CC"]] if os.environ.get("CC") else ["gcc", "clang", "cc"]:
        if program := shutil.which(shlex.split(command)[0]):
            found.setdefault(os.path.realpath(program), command)
    return list(found.values())


def fastest_on(task: str, **keys: Any) -> Callable[[Twin], Twin]:
    """Build a twin with each compiler, and keep the build that solves this problem fastest.

    The trial runs once in a process, off the clock, and should take a few milliseconds a solve.
    """

    def decorate(twin: Twin) -> Twin:
        def solve_with(compiler: str, problem: Any, budget: Budget, seed: int) -> Result:
            before = _compiler.set(compiler)
            try:
                result = twin(problem, budget, seed)
            finally:
                _compiler.reset(before)
            result.message = result.message or f"built with {compiler}"
            return result

        @functools.cache
        @untimed()
        def fastest() -> str:
            kind, seconds = task_named(task), []
            problem = kind.prepare(kind.from_keys(keys), 0)
            for compiler in compilers() * _TRIAL_ROUNDS:
                with contextlib.suppress(BuildError):  # the solve reports it if none builds
                    started = time.perf_counter()
                    solve_with(compiler, problem, Budget(), 0)
                    seconds.append((time.perf_counter() - started, compiler))
            return min(seconds)[1] if seconds else compilers()[0]

        @functools.wraps(twin)
        def solve(problem: Any, budget: Budget, seed: int) -> Result:
            return solve_with(fastest(), problem, budget, seed)

        return solve

    return decorate


def _flag_choices() -> list[list[str]]:
    """Best first. Where the kernels' jumps are padded, gcc and clang each have a way to ask."""
    on_arm = platform.machine() == "arm64"
    flags = [flag.replace("-march", "-mcpu") if on_arm else flag for flag in FLAGS]
    padded = [[*flags, f"-Wa,{_PAD_JUMPS}"], [*flags, _PAD_JUMPS]] if JUMPS_PADDED else []
    return [*padded, flags]


@functools.cache
def _library(compiler: str, source: str) -> ctypes.CDLL:
    with untimed(), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        built = os.path.join(folder, "twin.so")
        for flags in _flag_choices():
            command = [
                *shlex.split(compiler),
                *flags,
                str(Path(__file__).parent / source),
                "-o",
                built,
            ]
            compiled = subprocess.run(command, capture_output=True, text=True, check=False)
            if not compiled.returncode:
                return ctypes.CDLL(built)
        raise BuildError(f"{source} does not compile: {compiled.stderr}")


def call(source: str, function: str, *arguments: Any) -> int:
    """Call a function of a C file here. It takes pointers and 64-bit integers, returns int64_t."""
    words = [_address(a) if isinstance(a, np.ndarray) else int(a) for a in arguments]
    return _function(_compiler.get(compilers()[0]), source, function, len(words))(*words)


@functools.cache
def _function(compiler: str, source: str, name: str, arity: int) -> Any:
    return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_uint64] * arity)(
        (name, _library(compiler, source))
    )


def _address(array: Any) -> int:
    """Several times as quick as `array.ctypes.data`, which a twin's time would include."""
    return ctypes.addressof(ctypes.c_char.from_buffer(array))
