"""How the lab poses a pathfind problem, and accepts, checks and describes its answer."""

import math
import re
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import WrongAnswer, shown
from ..interface import Figures, Keys, Task, Verified
from ..registry import task
from .check.answers import check_no_path, check_paths, disputes
from .choice import best_solver
from .formats import movingai, pictures, tables
from .formats.values import paths_of
from .paths import Paths
from .problems import Pathfind, origin_of, prepared, scenario_of
from .scenario import unposed_notes

MAX_PICTURE_TILES = 600 * 600
_PICTURED_PATHS = 4


@task("pathfind")
class PathfindTask(Task[Pathfind, Paths]):
    description = "Find shortest paths between tiles of a map with walls or costs."
    problem = Pathfind
    pair_keys = ("start", "goal")
    file_keys = ("file", "costs")
    program_names = ("map", "scenario", "costs")
    examples = (
        {"terrain": "rooms", "width": 13, "scale": 3, "queries": 3},
        {"terrain": "random", "width": 9, "scale": 5, "queries": 3, "moves": 4},
    )

    def keys(self, problem: Pathfind) -> Keys:
        return origin_of(problem).keys | {"moves": problem.moves, "shortest": problem.shortest}

    def is_random(self, problem: Pathfind) -> bool:
        return not (origin_of(problem).sheet and origin_of(problem).queries)

    def prepare(self, problem: Pathfind, seed: int) -> Pathfind:
        return prepared(problem, seed)

    def best(self, problem: Pathfind) -> str:
        return best_solver(problem)

    def accept(self, problem: Pathfind, answer: object) -> Paths:
        return paths_of(scenario_of(problem), answer)

    def check(self, problem: Pathfind, answer: Paths) -> Verified:
        return check_paths(answer, problem.moves, problem.shortest)

    def check_impossible(self, problem: Pathfind) -> Verified:
        check_no_path(scenario_of(problem), np.arange(len(scenario_of(problem).ends)))
        return "certificate"

    def remarks(self, problem: Pathfind, answer: Paths | None) -> list[str]:
        scenario = scenario_of(problem)
        remarks = list(unposed_notes(scenario))
        if problem.shortest:
            lengths = [None] * len(scenario.ends) if answer is None else answer.lengths
            remarks += disputes(scenario, problem.moves, np.array(lengths, np.float64))
        return remarks

    def summary(self, answer: Paths) -> str:
        return f"{_total_length(answer):.4f}"

    def figures(self, problem: Pathfind, answer: Paths) -> Figures:
        total = _total_length(answer)
        total = round(total, 4) if total >= 1 else float(f"{total:.5g}")
        return {
            "length" if problem.shortest else "cost": total,
            "paths": int(np.count_nonzero(answer.sizes)),
        }

    def picture(self, problem: Pathfind, answer: Paths) -> str | None:
        if problem.size > MAX_PICTURE_TILES:
            return None
        return pictures.svg(pictures.drawing(scenario_of(problem), answer, _PICTURED_PATHS))

    def plain(self, answer: Paths) -> Any:
        return [answer.turns(query).tolist() or None for query in range(len(answer))]

    def program_value(self, name: str, problem: Pathfind, seed: int, folder: Path) -> object:
        """The map and the queries as Moving AI files, side by side, and the costs as a CSV."""
        if name == "costs":
            costs = np.where(problem.grid, np.inf, 1.0) if problem.costs is None else problem.costs
            (folder / "costs.csv").write_bytes(tables.costs_text(costs))
            return folder / "costs.csv"
        files = {"map": folder / "input.map", "scenario": folder / "input.map.scen"}
        files["map"].write_bytes(movingai.map_text(problem.grid))
        files["scenario"].write_bytes(
            movingai.scenario_text(scenario_of(problem), files["map"].name)
        )
        return files[name]

    def read(self, problem: Pathfind, text: str) -> object:
        """The last lines, one for each query: its tiles as x,y numbers, or `none`."""
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        count = len(scenario_of(problem).posed)
        return [_read_path(line) for line in lines[max(0, len(lines) - count) :]]


def _total_length(paths: Paths) -> float:
    return math.fsum(filter(None, paths.lengths))


def _read_path(line: str) -> list[tuple[int, int]] | None:
    if line.lower().rstrip(".") in ("none", "null", "no path", "impossible", "-1", "[]"):
        return None
    numbers = re.findall(r"-?\d{1,18}", line.rpartition(":")[2].replace("->", " "))
    if not numbers or len(numbers) % 2:
        raise WrongAnswer(f"a path is a line of x,y tiles, or `none`, not {shown(line)}")
    return list(zip(map(int, numbers[::2]), map(int, numbers[1::2]), strict=True))
