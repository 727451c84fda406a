"""Saves what pytest-benchmark timed as a results CSV, so that reports and `compare` read it."""

import contextlib
from pathlib import Path

import pytest

from solverlab.bench import machine
from solverlab.bench.run.plan import RESULTS
from solverlab.bench.run.runner import new_stamp
from solverlab.bench.store.row import Row
from solverlab.bench.store.writer import ResultsFile
from tests.support import ROOT

MOST_ROWS = 30  # of a case; a quick solver has thousands of rounds


@pytest.fixture(scope="session")
def keep(request):
    """`keep(benchmark, contest, result, summary)` adds a timed case to this session's CSV."""
    stamp = new_stamp("microbench", "make microbench", ROOT)
    path, cases = Path(RESULTS, f"{stamp['run']}.csv"), []

    def keep(benchmark, contest, result, summary):
        if benchmark.disabled:
            return
        case, times = contest.case, benchmark.stats.stats.data
        times = times[:: -(-len(times) // MOST_ROWS)]
        shared = {
            "case": len(cases) + 1,
            "case_rows": len(times),
            "task": case.settings.task,
            "instance": case.instance,
            "size": case.size,
            "keys": case.normal_keys,
            "threads": case.normal_keys.get("threads", 1),
            "iterations": benchmark.stats.iterations,
            "answer": summary,
        }
        shared |= {
            name: getattr(result, name)
            for name in ("solver", "seed", "status", "nodes", "verified", "figures")
        }
        shared |= stamp | machine.facts()
        cases.append([Row(sample=n, seconds=seconds, **shared) for n, seconds in enumerate(times)])

    yield keep
    if cases:
        with contextlib.closing(ResultsFile(path)) as results:
            for rows in cases:
                results.add(rows, {})
        with request.config.pluginmanager.getplugin("capturemanager").global_and_fixture_disabled():
            print(f"\nResults: {path}")
