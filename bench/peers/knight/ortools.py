"""Tours by OR-Tools' CP-SAT: one Boolean a move, under its circuit constraint.

An open tour is a circuit with one more arc, from any square back to the start. Building the
model is not timed. Its settings are the fastest that were found for this model: one worker, no
presolve, and no linear relaxation, probing or search for symmetry.
"""

import threading
from itertools import pairwise

from solverlab.solvers.interface import Result
from solverlab.solvers.knight.problems import Tour
from solverlab.solvers.registry import solver
from solverlab.solvers.runtime import clock
from solverlab.solvers.runtime.budget import Budget

from ... import peers
from .graph import jumps

MAX_SQUARES = 40_000


def _limits(problem: Tour) -> str | None:
    if not 1 < problem.size <= MAX_SQUARES:
        return f"it takes boards of 2 to {MAX_SQUARES:,} squares"
    return peers.missing("ortools")


@solver("tour", "ortools:cp-sat", limits=_limits, random=True)
def cp_sat(problem: Tour, budget: Budget, seed: int) -> Result | None:
    """OR-Tools' CP-SAT constraint solver, asked for one circuit of all squares."""
    with clock.untimed():
        from ortools.sat.python import cp_model

        played = [row * problem.cols + col for row, col in problem.played]
        arcs = set(jumps(problem.rows, problem.cols))
        if not problem.closed:
            arcs |= {(square, played[0]) for square in range(problem.size) if square != played[0]}
        if len({source for source, _ in arcs} & {target for _, target in arcs}) < problem.size:
            return Result("impossible", message="some square has no move")  # it would be left out
        model, search = cp_model.CpModel(), cp_model.CpSolver()
        used = {arc: model.new_bool_var("") for arc in sorted(arcs)}
        model.add_circuit([(*arc, literal) for arc, literal in used.items()])
        model.add_bool_and([used[arc] for arc in pairwise(played)])
        search.parameters.random_seed = seed % 2**31
        search.parameters.num_workers = 1
        search.parameters.cp_model_presolve = False
        search.parameters.linearization_level = 0
        search.parameters.cp_model_probing_level = 0
        search.parameters.symmetry_level = 0
        search.parameters.catch_sigint_signal = False
        finished = threading.Event()

        def watch() -> None:
            while not finished.wait(0.02):
                if budget.expired:
                    search.stop_search()

        threading.Thread(target=watch, daemon=True).start()
    try:
        status = search.solve(model)
    finally:
        finished.set()
    if status == cp_model.INFEASIBLE:
        return Result("impossible")
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return None
    with clock.untimed():
        after = dict(arc for arc, literal in used.items() if search.value(literal))
        tour = played[:1]
        while len(tour) < problem.size:
            tour.append(after[tour[-1]])
        return Result(answer=[divmod(square, problem.cols) for square in tour])
