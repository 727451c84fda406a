"""The command's entry. It imports next to nothing, so that Ctrl-C is quiet from the start."""

import atexit
import gc
import os
import signal
import sys
from typing import Any, NoReturn

_INTERRUPTED = 130


def main() -> NoReturn:
    interrupts = []

    def interrupt(*_: object) -> None:
        interrupts.append(True)
        raise KeyboardInterrupt

    def unraisable(event: Any) -> None:
        """Ctrl-C inside a finaliser would be printed, and then ignored."""
        if event.exc_type is KeyboardInterrupt:
            os._exit(_INTERRUPTED)
        sys.__unraisablehook__(event)

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
        sys.unraisablehook = unraisable
    atexit.register(gc.freeze)  # spares a last collection over all of numba's objects
    sys.set_int_max_str_digits(0)  # a long board's tour count has thousands of digits
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        from solverlab._cli.app import run

        status = run(sys.argv[1:])
    except BaseException:
        if not interrupts:
            raise
        # An import that is interrupted may raise anything.
        print("interrupted", file=sys.stderr)
        status = _INTERRUPTED
    if interrupts:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(status)


if __name__ == "__main__":
    main()
