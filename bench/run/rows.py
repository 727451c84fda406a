"""The rows that a case's trials make."""

import re
from collections.abc import Iterator

from .. import machine, text
from ..sampling.turns import FINISHED
from ..store.row import Row
from ..worker.protocol import Outcome
from .examine import Learnt, Traits
from .rivals import Contest
from .trial import Trial

MAX_MESSAGE_LENGTH = 300


def _entries(
    seeds: tuple[int, ...], trials: list[Trial]
) -> Iterator[tuple[Trial, int, int | None, Outcome]]:
    """By seed: each sample with its number and its round, or one failure in place of them all."""
    by_seed: dict[int, list[Trial]] = {seed: [] for seed in seeds}
    for trial in trials:
        by_seed[trial.seed].append(trial)
    for own in by_seed.values():
        failures = [(trial, None, trial.failure) for trial in own if trial.failure]
        samples = [(trial, *sample) for trial in own for sample in trial.samples.items()]
        for index, (trial, round_, outcome) in enumerate(failures[:1] or samples):
            yield trial, index, round_, outcome


def rows_of(contest: Contest, trials: list[Trial], traits: Traits, learnt: Learnt) -> list[Row]:
    """Of one rival."""
    case, rival = contest.case, trials[0].rival
    rows = []
    for trial, index, round_, outcome in _entries(contest.seeds, trials):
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
                peak_bytes=traits.peak_bytes,
                warmup_seconds=learnt.warmup_seconds[rival],
                time_limit=case.settings.time_limit,
                threads=case.normal_keys.get("threads", 1),
                answer=outcome.answer,
                verified=outcome.verified,
                remembers=rival in learnt.remembering,
                message=tidy(outcome.message),
                figures=outcome.figures,
                params=rival.params,
                plugin=rival.plugin,
                submission=rival.submission,
                calls_lab=traits.calls_lab,
                worker=trial.worker,
                round=round_,
                random=rival.random,
                startup_seconds=outcome.figures.pop("startup_seconds", None),
                unit=rival.unit,
                description=rival.description,
                task_description=case.task_description,
                **machine.facts(),
            )
        )
    return rows


def tidy(message: str) -> str:
    """A message fit for a shared file: one short line, with files named but not their folders."""
    without_folders = re.sub(r"(?<![\w.<-])(?:[A-Z]:)?(?:[/\\][\w.@~-]+)+[/\\]", "", message[:2000])
    return text.one_line(without_folders)[:MAX_MESSAGE_LENGTH]
