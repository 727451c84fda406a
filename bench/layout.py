"""Where the lab's own code lies: side by side in a checkout, all inside `solverlab` in a wheel."""

from pathlib import Path

import solverlab

FRONT = Path(solverlab.__file__).resolve().parent
ROOT = FRONT.parent  # from which `solverlab` is imported
BENCH = Path(__file__).resolve().parent
SOLVERS = BENCH.with_name("solvers")
