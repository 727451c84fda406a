"""The real command, serving on a port of its own."""

import contextlib
import subprocess
import time

import httpx

from tests.support import COMMAND, ENVIRONMENT


@contextlib.contextmanager
def playground(cwd, *flags, **environment):
    """The process, and the address that it printed."""
    with subprocess.Popen(
        [*COMMAND, "play", "--port", "0", *flags],
        cwd=cwd,
        env=ENVIRONMENT | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            address = process.stdout.readline().strip()
            assert address, process.stderr.read()
            yield process, address
        finally:
            process.kill()


def client_for(address):
    return httpx.Client(base_url=address, trust_env=False, timeout=120)


def wait_until(holds, seconds=600):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
