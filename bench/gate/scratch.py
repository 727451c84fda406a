"""The temporary folder of one check. If the check is killed, the next one removes it."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

_PREFIX = "solverlab-check-"


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    _remove_abandoned()
    with tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        with FileLock(folder / "lock"):  # the system lets go of it however this process ends
            (folder / "claimed").touch()  # only now, or another check could take the lock first
            yield folder


def _remove_abandoned() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with contextlib.suppress(OSError):  # it is in use, or another user's
            if (folder / "claimed").exists():
                with FileLock(folder / "lock", blocking=False):
                    pass
                shutil.rmtree(folder, ignore_errors=True)
