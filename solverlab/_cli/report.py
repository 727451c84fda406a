"""The `report` and `compare` commands."""

import math
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from solverlab._cli import output


def report(
    *csv: Annotated[
        Path, Parameter(help="Results files, or folders of them. Default: the newest in results/.")
    ],
    out: Annotated[
        Path | None, Parameter(help="A .html or .md file. Default: HTML beside the results.")
    ] = None,
    json: output.Json = False,
) -> None:
    """Build a report from results, without running a solver.

    Example: `solverlab report old.csv new.csv --out report.md`
    """
    from solverlab.bench.report import write
    from solverlab.bench.store.paths import files

    paths = files(*csv)
    beside = (
        paths[0].with_suffix(".html") if len(paths) == 1 else paths[-1].with_name("report.html")
    )
    written = write(paths, out or beside, warn=output.note)
    if json:
        output.print_json({"report": str(written)})
    else:
        output.say(f"Report: {written}")


def compare(
    old: Annotated[Path, Parameter(help="The earlier results.")],
    new: Annotated[Path, Parameter(help="The later results.")],
    /,
    *,
    fail_on_time: Annotated[bool, Parameter(help="Exit with 1 on a slower time too.")] = False,
    json: output.Json = False,
) -> int:
    """Compare two runs, and fail on a broken case or more nodes.

    Example: `solverlab compare old.csv new.csv`
    """
    from solverlab.bench.analysis.compare import compare as compare_frames
    from solverlab.bench.report.comparison import print_comparison
    from solverlab.bench.store.reader import read

    before, after = read(old), read(new)
    for note in before.notes + after.notes:
        output.note(note)
    changes = compare_frames(before.frame, after.frame)
    if json:
        cases = changes[["task", "instance", "solver", "ratio", "low", "high", "verdict"]]
        output.print_json(
            {"cases": [{k: _or_null(v) for k, v in c.items()} for c in cases.to_dict("records")]}
        )
    else:
        print_comparison(changes, output.out)

    if changes["unlike"].any():
        output.note("the runs come from different machines, so their times are not judged")
    if (changes["verdict"] == "broken").any() or changes["more_nodes"].any():
        return 1
    slower = (changes["verdict"] == "slower").any()
    if slower and not fail_on_time:
        output.note("times from separate runs are weak evidence: confirm with `solverlab check`")
    return int(slower and fail_on_time)


def _or_null(value: object) -> object:
    return None if isinstance(value, float) and not math.isfinite(value) else value


COMMANDS = {"report": report, "compare": compare}
