"""The `bench` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from solverlab._cli import output
from solverlab._cli.files import Output
from solverlab._cli.solving import Plugins
from solverlab.bench.text import counted, one_line
from solverlab.solvers.io import outputs

if TYPE_CHECKING:
    from solverlab.bench.run.plan import Plan
    from solverlab.bench.run.rivals import Contest

Only = Annotated[
    str | None, Parameter(help="A glob on task/instance/solver, such as `count/*/pruned`.")
]
Python = Annotated[
    str | None,
    Parameter(
        help="The interpreter for pytest benchmarks. Default: the first that has pytest, of "
        "VIRTUAL_ENV, the repository's .venv, CONDA_PREFIX and Solverlab's own."
    ),
]
PytestArguments = Annotated[
    str, Parameter(name="args", help="After `--`: for pytest, as in `-- -k parse --run-slow`.")
]


def bench(
    suite: str | None = None,
    /,
    *arguments: PytestArguments,
    only: Only = None,
    plugin: Plugins = None,
    python: Python = None,
    out: Annotated[Path | None, Output(csv=True, makes_folder=True)] = None,
    resume: bool = False,
    jobs: str = "1",
    cluster: str | None = None,
    baseline: str | None = None,
    dry_run: bool = False,
    verbose: bool = False,
    json: output.Json = False,
) -> int:
    """Race solvers, check every answer, and write a CSV and a report.

    Example: `solverlab bench maze --only 'carve/*'`

    Parameters
    ----------
    suite
        A TOML file, a file or folder of pytest benchmarks, or one of default, all, knight, maze,
        mnk, maps, gate, peers.
    out
        The CSV to write. Default: a new file in results/.
    resume
        Finish an interrupted run: the one in --out, or the newest.
    jobs
        How many cases to run at once. They disturb each other's times.
    cluster
        The address of a Dask scheduler to run on.
    baseline
        Take ratios to this solver, not to the leader.
    dry_run
        List what would run, and build and measure nothing.
    verbose
        Print each task's table too.
    """
    from solverlab.bench.run import runner
    from solverlab.bench.run.plan import Plan

    plan = Plan(suite, only, tuple(map(str, plugin or [])), python, arguments)
    if dry_run:
        return _list_cases(plan, json)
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
            done = runner.run(
                plan,
                out=out,
                resume=resume,
                jobs=jobs,
                cluster=cluster,
                baseline=baseline,
                tell=output.note,
                watch=watch,
            )
        except KeyboardInterrupt:
            for csv in started:
                output.note(f"the finished rows are in {csv}; --resume adds the rest")
            raise
    return _conclude(done.csv, done.rows, baseline, json, verbose)


def _list_cases(plan: "Plan", json: bool) -> int:
    from solverlab.bench.run.planning import schedule
    from solverlab.bench.sampling.pool import WorkerPool

    with WorkerPool() as pool:
        planned = schedule(plan, pool, build=False)
    for row in planned.absent:
        output.note(f"{row.instance} will not run: {row.message}")
    pairs = [(contest, rival) for contest in planned.contests for rival in contest.rivals]
    if json:
        cases = [{"task": r.task, "instance": c.case.instance, "solver": r.label} for c, r in pairs]
        output.print_json({"cases": cases})
        return 0
    for contest, rival in pairs:
        output.say(one_line(contest.name_of(rival)))
    solvers = len({(rival.task, rival.label) for _, rival in pairs})
    output.say(
        f"{counted(len(planned.contests), 'case')}, {counted(solvers, 'solver')}; nothing ran"
    )
    return 0


def _conclude(csv: Path, rows: int, baseline: str | None, json: bool, verbose: bool) -> int:
    from solverlab.bench.report.summary import Report
    from solverlab.bench.store.reader import read

    summary = Report(read(csv), baseline=baseline)
    if not json:
        summary.print(output.out, verbose)
        output.say()
        output.say(f"Results: {one_line(str(csv))} ({counted(rows, 'row')})")
    page = summary.save(outputs.derived(csv.with_suffix(".html")))
    if json:
        files = {"csv": str(csv), "rows": rows, "report": str(page)}
        output.print_json(files | {"standings": summary.standings_json()})
    else:
        output.say(f"Report:  {one_line(str(page))}")
    return int(summary.results.frame["status"].isin(["wrong", "error"]).any())


COMMANDS = {"bench": bench}
