"""Where a slower case's time went: both sides under a profiler, after the verdict is in."""

import itertools
import os
import re
from collections import Counter, defaultdict
from statistics import median

from ..layout import BENCH
from ..sampling.sampler import Quota, Trial
from .finding import Growth
from .side import Side

REQUEST = {"instrument": "profiled", "time_limit": 120.0}
QUOTA = Quota(fewest=1, most=25, seconds=0.3, sample_seconds=0.005)
MOST_FUNCTIONS = 5
LEAST_SHARE = 0.1  # of the largest growth
_INSTALLED = re.compile(r".*/(?:site-packages|dist-packages|Lib|lib/python3\.\d+|\w+\.site)/")


def grown(
    trials: list[Trial], sides: tuple[Side, Side], seconds: tuple[float, float]
) -> list[Growth]:
    """A profiler slows what it watches, so its times are scaled to the `seconds` measured."""
    if any(trial.failure for trial in trials):
        return []
    lines: dict[tuple[str, str], int | None] = {}
    old, new = (_own_times(side, [t for t in trials if t.rival is side], lines) for side in sides)
    scale = min(1.0, sum(seconds) / max(old.total() + new.total(), 1e-12))
    growth = (new - old).most_common(MOST_FUNCTIONS)
    return [
        Growth(*place, lines[place], old[place] * scale, new[place] * scale)
        for place, more in growth
        if more >= LEAST_SHARE * growth[0][1]
    ]


def _own_times(
    side: Side, trials: list[Trial], lines: dict[tuple[str, str], int | None]
) -> Counter[tuple[str, str]]:
    """By function and file, over all seeds. Each is the median of a seed's profiles."""
    own: Counter[tuple[str, str]] = Counter()
    for trial in trials:
        profiles = [outcome.profile for outcome in trial.outcomes if outcome.profile]
        seen = defaultdict(list)
        for function, file, line, seconds in itertools.chain(*profiles):
            seen[function, file, line].append(seconds)
        for (function, file, line), times in seen.items():
            if not file.startswith(str(BENCH)):
                place = function, _INSTALLED.sub("", side.tidied(file).replace(os.sep, "/"))
                own.update({place: median(times + [0.0] * (len(profiles) - len(times)))})
                lines[place] = line
    return own
