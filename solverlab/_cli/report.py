"""The `report` and `compare` commands."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from solverlab._cli import output
from solverlab._cli.files import Output
from solverlab.solvers.io import outputs

_MAX_LINES = 100
_CHANGE_KEYS = ("verdict", "ratio", "low", "high", "node_ratio", "memory_ratio", "note")
_CASE_KEYS = ("task", "instance", "solver", "ratio", "low", "high", "verdict", "memory_ratio")


def report(
    *csv: Annotated[
        Path, Parameter(help="Results files, or folders of them. Default: the newest in results/.")
    ],
    out: Annotated[
        Path | None,
        Output(csv=True, makes_folder=True),
        Parameter(help="A .html, .md or .tex file, or a .csv of the standings. Default: HTML."),
    ] = None,
    baseline: Annotated[str | None, Parameter(help="Take ratios to this solver.")] = None,
    json: output.Json = False,
) -> None:
    """Build a report from results, without running a solver.

    Example: `solverlab report old.csv new.csv --out report.md`
    """
    from solverlab.bench.report.summary import Report, checked_name
    from solverlab.bench.store.paths import files
    from solverlab.bench.store.reader import read

    paths = files(*csv)
    beside = (
        paths[0].with_suffix(".html") if len(paths) == 1 else paths[-1].with_name("report.html")
    )
    out = checked_name(out or outputs.derived(beside))
    results = read(paths)
    for note in results.notes:
        output.note(note)
    summary = Report(results, baseline)
    written = summary.save(out)
    if json:
        output.print_json({"report": str(written), "standings": summary.standings_json()})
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
    from solverlab.bench.report.verdict_table import Change, print_table, tally, worst_first
    from solverlab.bench.store.reader import join_look_alikes, read

    before, after = read(old), read(new)
    join_look_alikes(before.frame, after.frame)
    for note in before.notes + after.notes:
        output.note(note)
    changes = compare_frames(before.frame, after.frame)
    cases = changes.astype(object).where(changes.notna(), None).to_dict("records")
    if json:
        output.print_json({"cases": [{key: case[key] for key in _CASE_KEYS} for case in cases]})
    else:
        lines = [
            Change(
                "{task}/{instance}/{solver}".format_map(case), *(case[key] for key in _CHANGE_KEYS)
            )
            for case in cases
        ]
        print_table(worst_first(lines)[:_MAX_LINES], output.out)
        if len(lines) > _MAX_LINES:
            output.say(f"and {len(lines) - _MAX_LINES:,} more; --json lists all")
        output.say(tally(lines))

    if changes["unlike"].any():
        output.note("the runs come from different machines, so their times are not judged")
    if (changes["verdict"] == "broken").any() or changes["more_nodes"].any():
        return 1
    slower = (changes["verdict"] == "slower").any()
    if slower and not fail_on_time:
        output.note("times from separate runs are weak evidence: confirm with `solverlab check`")
    return int(slower and fail_on_time)


COMMANDS = {"report": report, "compare": compare}
