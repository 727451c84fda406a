"""Solving on a thread, which leaves the caller free. Kernels release the GIL."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from . import clock

T = TypeVar("T")


def in_background(work: Callable[[], T], its_clock: clock.Clock | None = None) -> "Future[T]":
    """Start the work. It cannot be cancelled, and does not keep the process alive: stop its
    budget. Through `its_clock` the caller can see when it is compiling or checking."""
    outcome = Future[T]()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        clock.adopt(its_clock or clock.Clock())
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome
