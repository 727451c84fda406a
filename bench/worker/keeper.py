"""The small process above each worker, which sees to it that nothing outlives a run.

A worker cannot do that itself: it may hold the GIL for ever, or crash. The keeper is outside what
is measured, and runs in the lab's own Python, so it may use psutil once it has something to kill.

    python keeper.py parent-pid lifeline-fd grace-seconds command ...

A worker with a grace is first interrupted, as by Ctrl-C, and has that long to tidy up.
"""

import contextlib
import ctypes
import os
import signal
import struct
import subprocess
import sys
import threading
import time

SIGNALLED = 128  # plus the signal that ended the worker, as in a shell
_SET_PARENT_DEATH_SIGNAL, _SET_CHILD_SUBREAPER = 1, 36
_EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000


def main() -> None:
    _, parent, lifeline, grace, *command = sys.argv
    if sys.platform == "linux":
        # Orphans become this process's children, whatever session they have made for themselves.
        prctl = ctypes.CDLL(None).prctl
        prctl(_SET_CHILD_SUBREAPER, 1)
        worker = subprocess.Popen(
            command, preexec_fn=lambda: prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        )
    else:
        _hold_in_a_job()
        worker = subprocess.Popen(command, stdin=0, stdout=1, stderr=2)
    threading.Thread(
        target=_outlive, args=(int(parent), int(lifeline), float(grace), worker.pid), daemon=True
    ).start()
    status = _wait_for(worker)
    while _has_children() and kill_descendants(os.getpid()):
        pass
    os._exit(SIGNALLED - status if status < 0 else ctypes.c_int(status).value)


def _hold_in_a_job() -> None:
    """On Windows, all that this process starts then ends with it, however it ends."""
    if sys.platform == "win32":
        system, handle = ctypes.windll.kernel32, ctypes.c_void_p
        system.CreateJobObjectW.restype = handle
        job = handle(system.CreateJobObjectW(None, None))
        limits = struct.pack("16xI124x", _KILL_ON_JOB_CLOSE)  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION
        system.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, len(limits))
        system.AssignProcessToJobObject(job, handle(-1))  # this process


def _wait_for(worker: "subprocess.Popen[bytes]") -> int:
    if os.name != "posix":
        return worker.wait()
    while (ended := os.wait())[0] != worker.pid:  # an adopted orphan
        pass
    return os.waitstatus_to_exitcode(ended[1])


def _has_children() -> bool:
    """Those that have ended are let go."""
    try:
        while os.name == "posix" and os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def _outlive(parent: int, lifeline: int, grace: float, worker: int) -> None:
    if lifeline >= 0:
        os.read(lifeline, 1)  # its other end closes with the parent, however that ends
    else:
        import psutil

        with contextlib.suppress(psutil.Error):
            psutil.Process(parent).wait()
    if grace and os.name == "posix":
        with contextlib.suppress(OSError):
            os.kill(worker, signal.SIGINT)
    time.sleep(grace)
    if sys.platform == "linux":  # at once: its children stay below this process
        with contextlib.suppress(OSError):
            os.kill(worker, signal.SIGKILL)
    else:
        kill_descendants(os.getpid())
        if os.name == "posix":
            os.killpg(0, signal.SIGKILL)  # orphans, and this process


def kill_descendants(pid: int) -> bool:
    """Was there any?"""
    import psutil

    killed = False
    with contextlib.suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                process.kill()
                killed = True
    return killed


if __name__ == "__main__":
    main()
