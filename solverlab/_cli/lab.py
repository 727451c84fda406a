"""The `bench` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from solverlab._cli import output
from solverlab._cli.solving import Plugins
from solverlab.bench.text import counted, one_line

if TYPE_CHECKING:
    from solverlab.bench.run.rivals import Contest

Only = Annotated[
    str | None, Parameter(help="A glob on task/instance/solver, such as `count/*/pruned`.")
]


def bench(
    suite: str | None = None,
    /,
    *,
    only: Only = None,
    plugin: Plugins = None,
    out: Path | None = None,
    resume: bool = False,
    jobs: str = "1",
    cluster: str | None = None,
    json: output.Json = False,
) -> int:
    """Race solvers, check every answer, and write a CSV and a report.

    Example: `solverlab bench maze --only 'carve/*'`

    Parameters
    ----------
    suite
        A TOML file, or one of default, all, knight, maze, mnk, gate, peers.
    out
        The CSV to write. Default: a new file in results/.
    resume
        Finish an interrupted run: the one in --out, or the newest.
    jobs
        How many cases to run at once. They disturb each other's times.
    cluster
        The address of a Dask scheduler to run on.
    """
    from solverlab.bench.run import runner
    from solverlab.bench.run.plan import Plan

    plan = Plan(suite, only, tuple(map(str, plugin or [])))
    started: list[Path] = []
    with output.progress() as show:

        def watch(csv: Path, done: int, total: int, contest: "Contest | None") -> None:
            started[:] = [csv]
            show(
                f"{contest.case.settings.task} {contest.case.instance}" if contest else "done",
                done,
                total,
            )

        try:
            done = runner.run(plan, out=out, resume=resume, jobs=jobs, cluster=cluster, watch=watch)
        except KeyboardInterrupt:
            for csv in started:
                output.note(f"the finished rows are in {csv}; --resume adds the rest")
            raise
    return _conclude(done.csv, done.rows, json)


def _conclude(csv: Path, rows: int, json: bool) -> int:
    from solverlab.bench import report
    from solverlab.bench.report.terminal import print_summary
    from solverlab.bench.store.reader import load

    frame = load(csv)
    if not json:
        print_summary(frame, output.out)
        output.say()
        output.say(f"Results: {one_line(str(csv))} ({counted(rows, 'row')})")
    page = report.write([csv], csv.with_suffix(".html"))
    if json:
        output.print_json({"csv": str(csv), "rows": rows, "report": str(page)})
    else:
        output.say(f"Report:  {one_line(str(page))}")
    return int(frame["status"].isin(["wrong", "error"]).any())


COMMANDS = {"bench": bench}
