"""The playground's socket, which only this machine can reach."""

import errno
import os
import socket

from solverlab.solvers.errors import InputError

HOST = "127.0.0.1"


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        why = os.strerror(error.errno or 0).lower()
        if error.errno == errno.EADDRINUSE:
            why = "it is already in use, perhaps by another playground"
        raise InputError(
            f"cannot listen on port {port}: {why}; choose another with --port N, "
            "or any free one with --port 0"
        ) from None
