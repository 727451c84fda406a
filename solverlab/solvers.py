"""In a checkout, `solverlab.solvers` is the top-level folder. The wheel holds it inside instead."""

from pathlib import Path

__path__ = [str(Path(__file__).parent.with_name("solvers"))]
