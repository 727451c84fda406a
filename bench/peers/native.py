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

from solvers.clock import untimed

FLAGS = ("-O3", "-march=native", "-shared", "-fPIC")


def no_compiler() -> str | None:
    """Why the twins cannot be built, or None when they can."""
    return None if _compiler() else "no C compiler was found; install one or set CC"


@functools.cache
def _compiler() -> list[str]:
    for command in [os.environ["CC"]] if os.environ.get("CC") else ["cc", "gcc", "clang"]:
        if shutil.which(shlex.split(command)[0]):
            return shlex.split(command)
    return []


@functools.cache
def _library(source: str) -> ctypes.CDLL:
    flags = [
        flag.replace("-march", "-mcpu") if platform.machine() == "arm64" else flag for flag in FLAGS
    ]
    with untimed(), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        built = os.path.join(folder, "twin.so")
        command = [*_compiler(), *flags, str(Path(__file__).with_name(source)), "-o", built]
        compiled = subprocess.run(command, capture_output=True, text=True, check=False)
        if compiled.returncode:
            raise RuntimeError(f"{source} does not compile: {compiled.stderr}")
        return ctypes.CDLL(built)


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
