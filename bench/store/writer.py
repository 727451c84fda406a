"""Writing a results CSV case by case, so that whatever stops a run, its finished rows stand."""

import contextlib
import csv
import functools
import hashlib
import io
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import filelock

from solverlab.solvers.errors import InputError
from solverlab.solvers.io import outputs
from solverlab.solvers.io.files import reason, replacing, writing

from .row import COLUMNS, OLDER_LAYOUTS, Row, upgraded

MAX_PICTURES = 500  # of one run
PICTURED_SIZES = 6  # of one solver, so that a long sweep leaves room for the cases after it
_EMPTY = rb"\Z"


def csv_bytes(records: Iterable[Iterable[str]]) -> bytes:
    lines = io.StringIO()
    csv.writer(lines, lineterminator="\n").writerows(records)
    return lines.getvalue().encode(errors="replace")


class ResultsFile:
    """A results CSV that only this run writes to. It never overwrites one."""

    def __init__(self, path: Path, resume: bool = False) -> None:
        self.path = path
        self.earlier: list[dict[str, str]] = []  # the rows found on resuming
        self._is_stale = False  # then it is rewritten, but not before the first `add`
        self._pictures: set[str] = set()
        self._pictured: defaultdict[tuple[str, str], set[int | None]] = defaultdict(set)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("r+b" if resume else "xb", buffering=0)
        except OSError as error:
            if isinstance(error, FileExistsError) and path.is_file():
                raise InputError(
                    f"{path} exists and results are never overwritten; "
                    "choose another --out, or finish that run with --resume"
                ) from None
            raise InputError(f"cannot write {path}: {reason(error)}") from None
        lock = outputs.derived(path.resolve().with_name(f".{path.name}.lock"), _EMPTY, quiet=True)
        self._lock = filelock.FileLock(lock, blocking=False, thread_local=False)
        try:
            self._take_lock()
            if resume:
                self._read_earlier()
            else:
                self._append([COLUMNS])
        except BaseException:
            self.close()
            raise
        self.row_count = len(self.earlier)

    def add(self, rows: list[Row], pictures: dict[str, str]) -> None:
        if self._is_stale:
            self._rewrite()
        for row in rows:
            sizes = self._pictured[row.task, row.solver]
            drawn = row.solver in pictures and row.status == "solved" and row.seed == rows[0].seed
            if drawn and row.size not in sizes and len(sizes) < PICTURED_SIZES:
                sizes.add(row.size)
                row.picture = self._save_picture(pictures[row.solver])
        self._append(row.cells() for row in rows)
        self.row_count += len(rows)

    def keep_answer(self, row: Row, answer: str) -> None:
        """`answer` is JSON. It replaces a worse one of this run, as under a shorter limit."""
        who = row.task, row.instance, row.solver
        words = re.sub(r"[^A-Za-z0-9=]+", "-", f"{row.solver[:40]} {row.instance[:60]}").strip("-")
        name = f"{words}-{hashlib.sha256(ascii(who).encode()).hexdigest()[:8]}.json"
        told = ("run", "task", "instance", "solver", "seed", "time_limit")
        kept = {key: getattr(row, key) for key in told} | {"cost": row.figures["cost"]}
        try:
            path = self._answer_folder / name
            with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
                earlier = json.loads(path.read_bytes())
                if earlier["run"] == row.run and earlier["cost"] <= kept["cost"]:
                    return
            with replacing(path) as file:
                file.write(json.dumps(kept | {"answer": json.loads(answer)}).encode() + b"\n")
        except OSError as error:
            raise InputError(f"cannot keep an answer beside {self.path}: {reason(error)}") from None

    @functools.cached_property
    def _answer_folder(self) -> Path:
        return outputs.derived_folder(self.path.with_suffix(".answers"))

    def close(self) -> None:
        self._file.close()
        if self._lock.is_locked:
            self._lock.release()
            with contextlib.suppress(OSError):
                os.unlink(self._lock.lock_file)

    def _append(self, records: Iterable[Iterable[str]]) -> None:
        """All the lines or none: on a full disk, what was written of them is taken back."""
        data, end = csv_bytes(records), self._file.tell()
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            with contextlib.suppress(OSError):
                self._file.truncate(end)
            raise InputError(
                f"cannot write {self.path}: {reason(error)}; "
                "the finished rows are kept, and --resume adds the rest"
            ) from None

    @functools.cached_property
    def _picture_folder(self) -> Path:
        return outputs.derived_folder(self.path.with_suffix(".pictures"))

    def _save_picture(self, svg: str) -> str:
        """It is named after its contents, so one that is there already stays."""
        name = f"{hashlib.sha256(svg.encode()).hexdigest()[:12]}.svg"
        if name not in self._pictures and len(self._pictures) < MAX_PICTURES:
            with contextlib.suppress(OSError):  # a picture is optional
                if not os.path.lexists(path := self._picture_folder / name):
                    with replacing(path) as file:
                        file.write(svg.encode())
                self._pictures.add(name)
        return f"{self._picture_folder.name}/{name}" if name in self._pictures else ""

    def _take_lock(self) -> None:
        try:
            self._lock.acquire()
        except filelock.Timeout:
            raise InputError(f"another run is writing {self.path}") from None
        except (OSError, NotImplementedError):
            pass  # some network file systems have no locks

    def _read_earlier(self) -> None:
        """Read the whole lines, and not a last one that a crash cut."""
        data = self._file.readall()
        header = csv_bytes([COLUMNS])
        is_older = data.startswith(tuple(csv_bytes([layout]) for layout in OLDER_LAYOUTS))
        if not is_older and not header.startswith(data[: len(header)]):
            raise InputError(
                f"cannot resume {self.path}: it was edited, or written by another version"
            )
        whole = data[: data.rfind(b"\n") + 1]
        csv.field_size_limit(max(len(data), csv.field_size_limit()))
        self.earlier = list(csv.DictReader(io.StringIO(whole.decode(errors="replace"))))
        if any(None in cells or None in cells.values() for cells in self.earlier):
            raise InputError(f"cannot resume {self.path}: it was edited, and a row lost its shape")
        self.earlier = list(map(upgraded, self.earlier))
        self._is_stale = is_older or whole != data or not data

    def _rewrite(self) -> None:
        """The old file stands until the new one is whole."""
        self._file.close()  # Windows replaces no open file
        with writing(self.path, outputs.ANY_CSV) as file:
            file.write(csv_bytes([COLUMNS, *(cells.values() for cells in self.earlier)]))
        self._file = self.path.open("r+b", buffering=0)
        self._file.seek(0, os.SEEK_END)
        self._is_stale = False
