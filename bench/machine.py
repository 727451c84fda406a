"""Where a measurement was taken, in words that name no host, user or path."""

import contextlib
import functools
import os
import platform
import re
import subprocess
from importlib import metadata
from pathlib import Path
from typing import Any

import psutil

from solverlab import __version__


@functools.cache
def facts(python: str = "") -> dict[str, Any]:
    """The columns that describe this machine, and the software of this Python or another."""
    if python:
        version = subprocess.check_output([python, "-V"], text=True).split()[1]
        return facts() | {"python": version, "numba": "", "numpy": ""}
    return {
        "cpu": _cpu(),
        "cores": cores(),
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "numba": metadata.version("numba"),
        "numpy": metadata.version("numpy"),
        "solverlab": __version__,
    }


def cores() -> int:
    """How many cores this process may use."""
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1


def _cpu() -> str:
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        if platform.system() == "Darwin":
            command = ["sysctl", "-n", "machdep.cpu.brand_string"]
            return subprocess.check_output(command, text=True).strip()
        if model := re.search(r"model name\s*:\s*(.+)", Path("/proc/cpuinfo").read_text()):
            return model[1].strip()
    return platform.processor() or platform.machine()
