"""A proof as a file: written only once the checker has passed it, and read for the checker."""

import contextlib
import gzip
import io
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple, TextIO

from ...errors import InputError, WrongAnswer
from ...io import files
from ..check.proofs import FIRST_LINE, MAX_LINE, Claim, check_steps, missing, read_claim
from ..problems.game import Game, Verdict
from ..search.sharing import SharedWorkspace
from .plans import Writer

MAX_BYTES = 2**36  # of text
_GZIP = b"\x1f\x8b"
_CHUNK = 2**20

Progress = Callable[[str, int, int | None], None]  # doing, done, total


class Checked(NamedTuple):
    """What a file claims, if that can be read, and why it is no proof, if it is none."""

    claim: Claim | None
    fault: str


def save(
    path: Path,
    game: Game,
    verdict: Verdict,
    workspace: SharedWorkspace,
    best_first: bool,
    progress: Progress,
) -> int:
    """Write a checked proof, and return its steps. Raises as `Writer.prove` does."""
    with files.writing(path) as file, tempfile.TemporaryFile() as steps:
        writer = Writer(
            game, workspace, best_first, steps, lambda n: progress(f"writing step {n:,}", 0, None)
        )
        writer.prove(verdict)
        workspace.forget()  # the check needs about as much memory as the table had
        claim = header(game, verdict.value, writer.steps)
        steps.seek(0)
        text = io.TextIOWrapper(steps, "ascii")
        _check(read_claim(io.StringIO(claim)), text, progress)
        progress("saving the proof", 0, None)
        steps.seek(0)
        with _packing(file, path) as packed:
            packed.write(claim.encode())
            shutil.copyfileobj(steps, packed)
    return writer.steps


def header(game: Game, value: str, steps: int) -> str:
    return (
        f"{FIRST_LINE}\nboard {game.rows}x{game.cols}\nk {game.k}\nposition {game.position}\n"
        f"to-move {game.to_move}\nvalue {value}\nsteps {steps}\n"
    )


def verify(path: Path, progress: Progress, hold_to: Callable[[Claim], None]) -> Checked:
    """Check a file, plain or compressed. `hold_to` may refuse the claim before any step is read."""
    claim = None
    try:
        with open(path, "rb") as file:
            packed = file.peek(len(_GZIP)).startswith(_GZIP)
            unpacked = gzip.GzipFile(fileobj=file) if packed else file
            text = io.TextIOWrapper(unpacked, "utf-8-sig", "replace")
            claim = read_claim(text)
            hold_to(claim)
            if file.seekable():
                _skim(claim, text)
                text.seek(0)
                read_claim(text)
            _check(claim, text, progress)
    except WrongAnswer as fault:
        return Checked(claim, str(fault))
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        return Checked(claim, f"the compressed file is damaged: {files.reason(error)}")
    except OSError as error:
        raise InputError(f"cannot read {path}: {files.reason(error)}") from None
    return Checked(claim, "")


def _check(claim: Claim, text: TextIO, progress: Progress) -> None:
    check_steps(claim, text, lambda done: progress("checking the proof", done, claim.steps))


def _skim(claim: Claim, text: TextIO) -> None:
    """Counting lines is far quicker than checking them, so a file is told at once if it was cut,
    is too long, or has lost or gained a line."""
    lines = size = 0
    while chunk := text.read(_CHUNK) + text.readline(MAX_LINE + 1):
        first, lines, size = lines + 1, lines + chunk.count("\n"), size + len(chunk)
        if size > min(MAX_BYTES, (lines + 2) * (MAX_LINE + 1)):
            raise WrongAnswer(f"after step {lines}, it is past the limits on a line and on a file")
        if lines > claim.steps + MAX_LINE:
            raise WrongAnswer(f"it has far more than the {claim.steps} steps that it announces")
        if chunk[chunk.rfind("\n", 0, -1) + 1 :].split()[:1] != [str(lines)]:
            steps = range(first, min(lines, claim.steps) + 1)
            for number, line in zip(steps, chunk.split("\n"), strict=False):
                if line.split()[:1] != [str(number)]:
                    raise WrongAnswer(f"step {number}: {missing(line.split())}")
    if lines < claim.steps:
        raise WrongAnswer(f"step {lines + 1}: the file ends too soon")


@contextlib.contextmanager
def _packing(file: BinaryIO, path: Path) -> Iterator[BinaryIO | gzip.GzipFile]:
    if path.suffix.lower() == ".gz":
        with gzip.GzipFile("", "wb", 4, file, mtime=0) as packed:
            yield packed
    else:
        yield file
