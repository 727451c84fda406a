"""The rows that a case's trials make."""

import re

from solverlab.solvers.registry import task_named

from .. import machine, text
from ..sampling.turns import FINISHED
from ..store.row import Row
from .trial import Trial

MAX_MESSAGE_LENGTH = 300


def rows_of(
    trial: Trial, peak_bytes: int | None, warmup_seconds: float, remembers: bool
) -> list[Row]:
    case, rival = trial.contest.case, trial.rival
    rows = []
    for index, outcome in enumerate(trial.outcomes):
        was_timed = outcome.status in FINISHED
        rows.append(
            Row(
                race=case.settings.race,
                case=case.number,
                task=rival.task,
                instance=case.instance,
                size=case.size,
                keys=case.normal_keys,
                solver=rival.label,
                seed=trial.seed,
                sample=index,
                status=outcome.status,
                seconds=outcome.seconds if was_timed else None,
                iterations=outcome.iterations if was_timed else None,
                nodes=outcome.nodes,
                peak_bytes=peak_bytes,
                warmup_seconds=warmup_seconds,
                time_limit=case.settings.time_limit,
                threads=case.normal_keys.get("threads", 1),
                answer=outcome.answer,
                verified=outcome.verified,
                remembers=remembers,
                message=tidy(outcome.message),
                figures=outcome.figures,
                params=rival.params,
                plugin=rival.plugin,
                submission=rival.submission,
                worker=0,
                round=index,
                startup_seconds=outcome.figures.pop("startup_seconds", None),
                unit=rival.unit,
                description=rival.description,
                task_description=task_named(rival.task).description,
                **machine.facts(),
            )
        )
    return rows


def tidy(message: str) -> str:
    """A message fit for a shared file: one short line, with files named but not their folders."""
    without_folders = re.sub(r"(?<![\w.<-])(?:[A-Z]:)?(?:[/\\][\w.@~-]+)+[/\\]", "", message[:2000])
    return text.one_line(without_folders)[:MAX_MESSAGE_LENGTH]
