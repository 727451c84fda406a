"""Building and calling the C twins."""

import ctypes
import functools
import os
import platform
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from solverlab.solvers.core.alignment import JUMPS_PADDED
from solverlab.solvers.runtime.clock import untimed

FLAGS = ("-O3", "-march=native", "-shared", "-fPIC")
_PAD_JUMPS = "-mbranches-within-32B-boundaries"


def no_compiler() -> str | None:
    """Why the twins cannot be built, or None when they can."""
    return None if _compiler() else "no C compiler was found; install one or set CC"


@functools.cache
def _compiler() -> list[str]:
    for command in [os.environ["CC"]] if os.environ.get("CC") else ["cc", "gcc", "clang"]:
        if shutil.which(shlex.split(command)[0]):
            return shlex.split(command)
    return []


def _flag_choices() -> list[list[str]]:
    """Best first. Where the kernels' jumps are padded, gcc and clang each have a way to ask."""
    on_arm = platform.machine() == "arm64"
    flags = [flag.replace("-march", "-mcpu") if on_arm else flag for flag in FLAGS]
    padded = [[*flags, f"-Wa,{_PAD_JUMPS}"], [*flags, _PAD_JUMPS]] if JUMPS_PADDED else []
    return [*padded, flags]


@functools.cache
def _library(source: str) -> ctypes.CDLL:
    with untimed(), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        built = os.path.join(folder, "twin.so")
        for flags in _flag_choices():
            command = [*_compiler(), *flags, str(Path(__file__).parent / source), "-o", built]
            compiled = subprocess.run(command, capture_output=True, text=True, check=False)
            if not compiled.returncode:
                return ctypes.CDLL(built)
        raise RuntimeError(f"{source} does not compile: {compiled.stderr}")


def call(source: str, function: str, *arguments: Any) -> int:
    """Call a function of a C file here. It takes pointers and 64-bit integers, returns int64_t."""
    words = [_address(a) if isinstance(a, np.ndarray) else int(a) for a in arguments]
    return _function(source, function, len(words))(*words)


@functools.cache
def _function(source: str, name: str, arity: int) -> Any:
    return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_uint64] * arity)((name, _library(source)))


def _address(array: Any) -> int:
    """Several times as quick as `array.ctypes.data`, which a twin's time would include."""
    return ctypes.addressof(ctypes.c_char.from_buffer(array))
