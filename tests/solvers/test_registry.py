"""What is registered, for whom, and at the cost of which imports."""

from tests.support import python

HEAVY = """
import sys
print(sorted({"llvmlite", "numba", "pydantic"} & set(sys.modules)))
"""


def test_every_solver_is_found_by_its_line_and_importing_it_needs_no_numba():
    code = """if True:
        import importlib, pkgutil
        from solverlab.solvers import registry
        found = {task: registry.solver_names(task) for task in registry.task_names()}
        for family in set(registry._families().values()):
            folders = importlib.import_module(family).__path__
            for module in pkgutil.walk_packages(folders, family + "."):
                importlib.import_module(module.name)
        assert found == {task: list(registry.solvers_for(task)) for task in found}
    """
    ran = python(code + HEAVY)
    assert ran.out == "[]\n", ran.err


def test_a_plain_solver_is_registered_run_and_checked_without_numba():
    code = """if True:
        from solverlab import Carve, Count, Game, Maze, Route, Tour, note, solve, solver
        from solverlab.solvers import registry
        for task in registry.task_names():
            solver(task, "mine")(lambda problem, budget, seed: None)
        built_in = {of for (of, _), found in registry._solvers.items() if found.built_in}
        assert built_in <= {"game"}  # a match needs its opponents
        for task in map(registry.task_named, registry.task_names()):
            task.from_keys(task.examples[0])
        maze = Maze.from_rows([[13, 7]])
        for problem, answer in [
            (Tour("1x1"), [(0, 0)]),
            (Count("5x5"), 1728),
            (Game("3x3"), ("draw", 4)),
            (Carve(2, 1), maze),
            (Route.through(maze), "E"),
        ]:
            solver(problem.task, "mine")(lambda problem, budget, seed: note("node") or answer)
            assert solve(problem, "mine").status == "solved"
    """
    ran = python(code + HEAVY)
    assert ran.out == "[]\n", ran.err


def test_a_users_own_task_is_solved_without_numpy():
    code = """if True:
        import dataclasses, sys
        from solverlab import note, solve, solver, task

        @task("double")
        @dataclasses.dataclass
        class Double:
            n: int

            def check(self, answer):
                return answer == 2 * self.n

        solver("double", "add")(lambda problem, budget, seed: note("node") or problem.n + problem.n)
        assert solve(Double(2)).status == "solved"
        assert not {"numpy", "psutil"} & set(sys.modules)
    """
    ran = python(code + HEAVY)
    assert ran.out == "[]\n", ran.err


def test_numba_imported_after_the_lab_compiles_off_the_clock_and_can_note():
    code = """if True:
        from solverlab import Count, note, solve, solver
        from solverlab.solvers.runtime import clock

        @solver("count", "late")
        def late(problem, budget, seed):
            import numba
            assert clock.current().paused_seconds > 0
            before = clock.current().paused_seconds
            count = numba.njit(lambda: (note("node", 1), 1728)[1])()
            assert clock.current().paused_seconds > before
            return count

        print(solve(Count("5x5"), "late").status)
    """
    ran = python(code)
    assert ran.out == "solved\n", ran.err


def test_solvers_that_a_plug_in_imports_are_not_its_own(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from solverlab import solver\n"
        "from solverlab.bench.peers.maze import twins\n"
        "from solverlab.solvers.registry import solvers_for\n"
        "solvers_for('route')\n"
        "solver('route', 'mine')(lambda problem, budget, seed: None)\n"
    )
    code = """if True:
        from pathlib import Path
        from solverlab.bench import plugins
        from solverlab.solvers.registry import solvers_for
        plugins.load(Path("mine.py").resolve())
        print([name for name, solver in solvers_for("route").items() if solver.plugin])
    """
    ran = python(code, tmp_path)
    assert ran.out == "['mine']\n", ran.err


def test_a_built_in_name_is_refused_before_its_solver_is_imported():
    ran = python("import solverlab; solverlab.solver('route', 'flood')(lambda *_: None)")
    assert "'flood' is a built-in route solver" in ran.err
