"""How much memory this process can still take without harming the machine."""

import contextlib
from pathlib import Path

import psutil

_SHARE = 0.85  # the rest is left for the check, the system and other programs
_CGROUP = Path("/sys/fs/cgroup")


def free_bytes() -> int:
    """The least of free memory, a container's limit and an address-space limit, with a margin."""
    rooms = [psutil.virtual_memory().available]
    process = psutil.Process()
    with contextlib.suppress(OSError, ValueError):  # no container, or "max"
        rooms.append(int((_CGROUP / "memory.max").read_text()) - process.memory_info().rss)
    if hasattr(process, "rlimit"):
        limit = process.rlimit(psutil.RLIMIT_AS)[0]
        if limit != psutil.RLIM_INFINITY:
            rooms.append(limit - process.memory_info().vms)
    return max(0, int(min(rooms) * _SHARE))
