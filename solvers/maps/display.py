"""How paths, their problem and a kept map show themselves in Jupyter."""

from ..upward import supply
from .formats.pictures import Drawing, drawing, svg
from .kept import Map, sheet_of
from .paths import Paths
from .problems import Pathfind, scenario_of

supply(Paths, svg=lambda paths: svg(drawing(paths.scenario, paths)))
supply(Pathfind, svg=lambda problem: svg(drawing(scenario_of(problem))))
supply(Map, svg=lambda kept: svg(Drawing(sheet_of(kept))))
