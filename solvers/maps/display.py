"""How paths and their problem show themselves in Jupyter."""

from ..upward import supply
from .formats.pictures import svg
from .paths import Paths
from .problems import Pathfind, scenario_of

supply(Paths, svg=lambda paths: svg(paths.scenario, paths))
supply(Pathfind, svg=lambda problem: svg(scenario_of(problem)))
