"""`make baseline`: rewrite bench/BASELINE, whose last commit is what our own CI checks against."""

import contextlib
import re

from solverlab.bench import suite
from solverlab.bench.layout import BENCH
from solverlab.bench.run import rivals
from solverlab.bench.sampling.pool import WorkerPool
from solverlab.solvers.interface import ANSWERED
from solverlab.solvers.io.files import writing

PATH = BENCH / "BASELINE"

_HEADER = """\
# Node counts of the gate suite, summed over each case's seeds. `make baseline` rewrites this file.
# `make check` compares with the last commit that changed it, so move it only in a commit that
# says why. The revision lets it move when no count does.
revision {revision}
"""


def node_counts() -> dict[str, int]:
    gate = suite.load("gate")
    counts = {}
    with contextlib.closing(WorkerPool()) as pool:
        for contest in rivals.contests_of(gate, rivals.own_rivals(gate)):
            for rival in contest.rivals:
                name, request = contest.name_of(rival), contest.request(rival)
                outcomes = [pool.sample(rival.source, request | {"seed": s}) for s in contest.seeds]
                for outcome in outcomes:
                    if outcome.status not in ANSWERED:
                        raise SystemExit(f"{name}: {outcome.status} {outcome.message}")
                counts[name] = sum(outcome.nodes or 0 for outcome in outcomes)
    return counts


def main() -> None:
    last = re.search(r"^revision (\d+)$", PATH.read_text() if PATH.exists() else "", re.MULTILINE)
    lines = [f"{name} {nodes or '-'}\n" for name, nodes in sorted(node_counts().items())]
    with writing(PATH) as file:
        file.write(_HEADER.format(revision=int(last[1]) + 1 if last else 1).encode())
        file.write("".join(lines).encode())
    print(f"Wrote {len(lines)} cases to bench/BASELINE. Commit it, and say why it moved.")


if __name__ == "__main__":
    main()
