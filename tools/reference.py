"""`make reference`: measure the project's own figures again, into results/reference."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from solverlab.bench import machine
from solverlab.bench.analysis.scopes import Analysis
from solverlab.bench.layout import ROOT
from solverlab.bench.report import build, formats, svg
from solverlab.bench.store.reader import read
from tools import targets, whole_runs

FOLDER = ROOT / "results" / "reference"
SUITE = "tools/reference.toml"
_CLASSIC_RACES = 4  # the first in the suite

_OPENING = """\
# The reference run

`make reference` writes this folder. [run.csv](run.csv) has every sample, and [report.md](report.md)
the races with their intervals and charts. The times below are medians from that one run, on
{cores} cores of an {cpu} ({system}, Python {python}, numba {numba}). See
[what is timed](../../docs/performance.md) and [how](../../docs/measuring.md).
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        # Made apart, so that a run that fails leaves the old one, and the tree stays clean.
        csv = Path(scratch, "run.csv")
        command = [sys.executable, "-m", "solverlab", "bench", SUITE, "--out", str(csv)]
        if subprocess.run(command, cwd=ROOT, check=False).returncode:
            raise SystemExit("the run failed, so results/reference is as it was")
        csv.with_suffix(".html").unlink()
        results = read(csv)
        report = build.build(results, Analysis(results.frame), sheet=True)
        formats.write(report, csv.with_name("report.md"))
        bars = [each.chart for each in report.verdicts[:_CLASSIC_RACES] if each.chart]
        classics = svg.chart_sheet(bars)  # for the README
        Path(scratch, "classic-races.svg").write_text(classics, "utf-8")
        parts = [_OPENING.format(**machine.facts()), *targets.sections(csv)]
        Path(scratch, "README.md").write_text("\n".join([*parts, whole_runs.section()]), "utf-8")
        shutil.rmtree(FOLDER, ignore_errors=True)
        shutil.copytree(scratch, FOLDER)
        FOLDER.chmod(0o755)
    print("Wrote results/reference. Bring the headline figures in README.md into line with it.")


if __name__ == "__main__":
    main()
