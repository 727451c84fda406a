"""A worker must die with its parent, even one that is killed, even in the middle of a hang."""

import os
import signal
import sys
import threading
import time

import psutil


def hold(pipe: int) -> None:
    """End this process when the parent ends. `pipe` has its writing end there; -1 for none."""
    if sys.platform == "linux" and pipe >= 0:
        import fcntl
        import select

        # The kernel itself kills the whole process group when the pipe closes, so neither a
        # solver that holds the GIL nor its child processes can outlive the run.
        fcntl.fcntl(pipe, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(pipe, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)
        if select.select([pipe], [], [], 0)[0]:
            os._exit(1)  # it closed already
    else:
        threading.Thread(target=_watch, args=(psutil.Process().parent(),), daemon=True).start()


def _watch(parent: psutil.Process | None) -> None:
    while parent and parent.is_running():
        time.sleep(0.5)
    os._exit(1)
