"""What the two targets of `race` share. All three import little, since workers are many.

load     arguments: the file that holds the rival, or none for a worker that only compares
sample   time_limit, outputs (a folder), and what `Stopwatch.sample` takes
         -> the fields of an `Outcome`. The `answer` names the last output's file in the folder,
         and is empty if there was no output.
compare  folder, names: two such answers -> difference: the first, in words, or nothing
"""

import hashlib
import itertools
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from solverlab.solvers.errors import describe

if TYPE_CHECKING:
    from ..worker.main import Worker
    from ..worker.stopwatch import Stopwatch

Message = dict[str, Any]


def serve_with(
    worker: "Worker",
    request: Message,
    load: Callable[[IO[bytes], "Stopwatch"], Callable[[Message], Message]],
    difference: Callable[[IO[bytes], IO[bytes]], str],
) -> None:
    """`load` gives the function that takes a sample."""
    while request:
        reply: Message = {}
        try:
            if request["do"] == "load":
                for name in request["arguments"]:
                    with open(name, "rb") as file:
                        sample = load(file, worker.stopwatch)
            elif request["do"] == "compare":
                a, b = (Path(request["folder"], n) if n else os.devnull for n in request["names"])
                with open(a, "rb") as ours, open(b, "rb") as theirs:
                    reply = {"difference": difference(ours, theirs)}
            else:
                reply = {"status": "solved"} | sample(request)
                if reply.get("seconds", 0) > request["time_limit"]:
                    reply = {"status": "timeout"}
        except BaseException as error:  # SystemExit too
            reply = {"refused": describe(error)}
        worker.reply(reply)
        request = worker.receive()


def kept(output: IO[bytes], folder: str) -> str:
    """Its name in the folder, which equal bytes share."""
    output.seek(0)
    name = hashlib.file_digest(output, "sha256").hexdigest()[:16]  # type: ignore[call-overload]
    if not (path := Path(folder, name)).exists():
        output.seek(0)
        with open(path, "wb") as file:
            shutil.copyfileobj(output, file)
    return name


def contrast(ours: str | bytes, theirs: str | bytes) -> str:
    """Two texts, from a little before the place where they part."""
    pairs = enumerate(itertools.zip_longest(ours, theirs))
    start = max(0, next((n for n, (a, b) in pairs if a != b), 0) - 20)
    parts = (text[start : start + 40] for text in (ours, theirs))
    texts = (p.decode(errors="backslashreplace") if isinstance(p, bytes) else p for p in parts)
    return " against ".join(repr("…" * bool(start) + text) if text else "nothing" for text in texts)
