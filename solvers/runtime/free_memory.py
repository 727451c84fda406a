"""How much memory this process can still take without harming the machine."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

import psutil

_SHARE = 0.85  # the rest is left for the check, the system and other programs
_CGROUP = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")
# By controller, of which version 2 names none: the files of a group's limit and its use, and the
# line of memory.stat for the part of that use which is only cached files.
_FILES = {
    "": ("memory.max", "memory.current", "(?:in)?active_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_(?:in)?active_file"),
}


def free_bytes() -> int:
    """The least of free memory, every cgroup's rest and an address-space limit, with a margin."""
    free = [psutil.virtual_memory().available, *_left_in_cgroups()]
    process = psutil.Process()
    if hasattr(process, "rlimit"):
        limit = process.rlimit(psutil.RLIMIT_AS)[0]
        if limit != psutil.RLIM_INFINITY:
            free.append(limit - process.memory_info().vms)
    return max(0, int(min(free) * _SHARE))


def _left_in_cgroups() -> Iterator[int]:
    """A limit may be on any group above this process's own: Slurm puts it on the job."""
    for line in _text(_MEMBERSHIP).splitlines():
        _, controllers, path = line.split(":", 2)
        for controller in _FILES.keys() & controllers.split(","):
            limit, use, cached = _FILES[controller]
            own = Path(path.lstrip("/"))
            for group in (_CGROUP / controllers / each for each in (own, *own.parents)):
                if (most := _text(group / limit).strip()).isdigit():  # else absent, or "max"
                    files = re.findall(rf"(?m)^{cached} (\d+)", _text(group / "memory.stat"))
                    yield int(most) - max(0, int(_text(group / use) or 0) - sum(map(int, files)))


def _text(file: Path) -> str:
    with contextlib.suppress(OSError):
        return file.read_text()
    return ""
