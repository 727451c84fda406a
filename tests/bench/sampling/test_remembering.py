import pytest

from tests.bench.run.measuring import case, rows

SOLVERS = """
    import functools, json
    from pathlib import Path

    HERE = Path(__file__).parent

    def count(problem):
        return {"3x4": 16, "3x7": 104}.get(problem.name, 0)

    @functools.cache
    def think(question):
        time.sleep(0.15)

    def named(function):
        return solver("count", function.__name__)(lambda p, *_: (function(p), count(p))[1])

    @named
    def remembers(problem):
        think(problem)

    @named
    def neighbour(problem):
        think(problem)

    @named
    def a_file_each(problem):
        note = HERE / f"{problem.rows}x{problem.cols}.kept"
        if not note.exists():
            time.sleep(0.15)
            note.write_text("0")
        note.read_text()

    STORE = HERE / "store.json"
    known = json.loads(STORE.read_text()) if STORE.exists() else []

    @named
    def one_store(problem):
        if problem.name not in known:
            time.sleep(0.15)
            known.append(problem.name)
            STORE.write_text(json.dumps(known))

    @named
    def starts_slowly(problem):
        think("once")

    @named
    def noisy_once(problem):
        counter = HERE / "counter"
        calls = int(counter.read_text()) if counter.exists() else 0
        counter.write_text(str(calls + 1))
        time.sleep(0 if calls else 0.15)

    @named
    def table_on_disk(problem):
        table = HERE / "table"
        if not table.exists():
            time.sleep(0.15)
            table.write_text("for every board")
        table.read_text()
"""


@pytest.mark.parametrize("solvers", [["remembers", "neighbour"], ["a_file_each"], ["one_store"]])
def test_kept_answers_are_flagged(tmp_path, solvers):
    frame = rows(tmp_path, case("3x5", solvers), SOLVERS)
    assert set(frame[frame.remembers].solver) == set(solvers)


@pytest.mark.parametrize("solver", ["starts_slowly", "noisy_once", "table_on_disk"])
def test_a_slow_start_is_warm_up(tmp_path, solver):
    frame = rows(tmp_path, case("3x5", [solver]), SOLVERS)
    assert (set(frame.status), set(frame.remembers)) == ({"solved"}, {False})
    assert frame.warmup_seconds.min() > 0.1 > frame.seconds.min()


def test_a_first_solve_that_is_its_only_sample_is_tested_too(tmp_path, monkeypatch):
    monkeypatch.setattr("solverlab.bench.run.measure.LONG_SECONDS", 0.1)
    frame = rows(tmp_path, case("3x5", ["remembers"], "seeds = 1\nsamples = 1"), SOLVERS)
    assert list(frame.remembers) == [True]
