"""A search by `zones` whose table outlives the solve: for a proof, or in a checkpoint file.

All that the search knows is in its table, so a checkpoint is the entries that took some work. To
go on, it starts again from the root and finds them. The file is a zip of numpy arrays.
"""

import dataclasses
import json
import threading
import time
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..interface import Result, Solver
from ..io import files
from ..registry import solver_named
from ..runtime.budget import Budget
from .game.zones import evaluate
from .problems.game import Game, board_of
from .search.answers import solved_by
from .search.sharing import SharedWorkspace
from .search.transposition import ENTRY
from .search.width import width_of
from .search.workspace import TableSize

_FORMAT = "solverlab game checkpoint 1"
_SAVE_SECONDS = 300
_LEAST_NODES = 64  # a result that took fewer is as soon found again


class Totals(NamedTuple):
    """Of all runs so far."""

    nodes: int = 0
    cpu_seconds: float = 0.0
    refuted: float = 0.0  # the share of the attacker's moves


class KeptSearch:
    def __init__(self, game: Game, checkpoint: Path | None) -> None:
        self.workspace: SharedWorkspace | None = None
        self._game, self._path = game, checkpoint
        self._name = f"{game.rows}x{game.cols} k={game.k} {game.position}, {game.to_move} to move"
        self._before, self._entries = Totals(), None
        if checkpoint and checkpoint.exists() and checkpoint.stat().st_size:
            self._before, self._entries = self._read(checkpoint)
        self.totals = self._before
        self._searching = threading.Lock()

    @property
    def solver(self) -> Solver:
        return dataclasses.replace(solver_named("game", "zones"), function=self._solve)

    def save(self) -> bool:
        """Write the checkpoint once the search has ended or unwound. Did it ever begin?"""
        with self._searching:
            self._write()
            return self.workspace is not None

    def _solve(self, game: Game, budget: Budget, seed: int, *, table: TableSize = None) -> Result:
        with self._searching:
            workspace = SharedWorkspace(board_of(game), budget, table, game.threads)
            if self._entries is not None:
                workspace.restore(self._entries)
            self.workspace, workspace.watcher = workspace, self._watch
            self._started, self._saved = time.process_time(), time.monotonic()
            try:
                result = solved_by(evaluate, game, workspace)
            finally:
                workspace.watcher = None
                self._count(workspace.nodes, self.totals.refuted)
            self._count(workspace.nodes, 1.0 if result.answer else self.totals.refuted)
            return result

    def _watch(self, nodes: int, refuted: float) -> None:
        self._count(nodes, refuted)
        if time.monotonic() > self._saved + _SAVE_SECONDS:
            self._write()  # an entry that a thread is writing just then fails its checksum
            self._saved = time.monotonic()

    def _count(self, nodes: int, refuted: float) -> None:
        seconds = self._before.cpu_seconds + time.process_time() - self._started
        self.totals = Totals(self._before.nodes + nodes, seconds, refuted)

    def _write(self) -> None:
        if self._path and self.workspace:
            about = json.dumps([_FORMAT, self._name, *self.totals])
            with files.writing(self._path) as file:
                np.savez(file, about=about, entries=self.workspace.entries(_LEAST_NODES))

    def _read(self, path: Path) -> tuple[Totals, Any]:
        try:
            with np.load(path) as arrays:
                form, name, nodes, seconds, refuted = json.loads(str(arrays["about"]))
                totals, entries = (
                    Totals(int(nodes), float(seconds), float(refuted)),
                    arrays["entries"],
                )
            if form != _FORMAT or entries.ndim != 1 or len(entries) % ENTRY:
                raise ValueError(form)
        except OSError as error:
            raise InputError(f"cannot read {path}: {files.reason(error)}") from None
        except (ValueError, TypeError, KeyError, EOFError, zipfile.BadZipFile):
            raise InputError(f"{path} is damaged or is no checkpoint, and is left alone") from None
        if name != self._name or entries.dtype != width_of(self._game.size).dtype:
            raise InputError(f"{path} is the checkpoint of another game: {name}")
        return totals, entries
