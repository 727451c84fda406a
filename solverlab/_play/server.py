"""Running the playground until it is told to stop."""

import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from types import FrameType

import uvicorn

from solverlab._play.app import create_app
from solverlab._play.jobs import Jobs
from solverlab._play.listening import HOST
from solverlab._play.warmup import Warmup
from solverlab._play.workers import Workers
from solverlab.bench.plugins import Plugin


class _Server(uvicorn.Server):
    def __init__(self, jobs: Jobs, warmup: Warmup) -> None:
        app = create_app(jobs, warmup)
        super().__init__(
            uvicorn.Config(
                app, log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=2
            )
        )
        self.jobs = jobs

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Ctrl-C is the usual way out, so it is no failure, and it waits for no solve."""
        self.jobs.closing = self.should_exit = True


def serve(listener: socket.socket, open_browser: bool, plugins: Sequence[Plugin]) -> None:
    jobs, warmup = Jobs(Workers(plugins)), Warmup()
    server = _Server(jobs, warmup)
    address = f"http://{HOST}:{listener.getsockname()[1]}"
    print(address, flush=True)
    print("The playground is running. Ctrl-C stops it.", file=sys.stderr, flush=True)
    threading.Thread(target=warmup.run, daemon=True).start()
    if open_browser:  # on a thread, since some browsers return only when they are closed
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.run([listener])
    jobs.workers.close()
    if jobs.running or not warmup.ready:
        # A compilation cannot be interrupted, and LLVM may crash if it is torn down during one.
        os._exit(0)
