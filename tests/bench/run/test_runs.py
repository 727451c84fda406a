import json
import resource
import subprocess
from collections import Counter

import pandas as pd
import pytest

from solverlab.bench.store.row import COLUMNS
from tests.bench.runs import bench, plugin, start, statuses, wait_until, write
from tests.support import COMMAND, ENVIRONMENT, cli, python, spawn

SUITE = """
    [[case]]
    race = "Two ways to count"
    task = "count"
    board = ["3x4", "3x7", "4x5"]
    solvers = ["recursive", "iterative"]
    seeds = [1, 9223372036854775807]
    samples = 3
"""
IDENTITY = ["instance", "solver", "seed", "sample"]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    return folder, *bench(folder, SUITE, "--json")


def test_a_run_writes_a_row_for_each_sample_and_a_report(whole):
    folder, ran, frame = whole
    said = ran.json
    assert {line["solver"] for line in said.pop("standings")} == set(frame.solver)
    assert (ran.status, said) == (0, {"csv": "out.csv", "rows": 36, "report": "out.html"})
    assert tuple(frame.columns) == COLUMNS
    assert not frame.duplicated(IDENTITY).any()
    assert set(frame.answer) == {16, 104, 164}
    assert set(frame.verified) == {"published"}
    assert set(frame.seed) == {"1", "9_223_372_036_854_775_807"}
    assert (frame.groupby("instance").nodes.nunique() == 1).all()
    assert frame.peak_bytes.between(1, 20_000).all()  # none of the harness's own
    assert (frame[frame.instance == "3x4"].iterations > 1).any()
    assert {path.name for path in folder.iterdir()} == {"suite.toml", "out.csv", "out.html"}


def test_results_are_never_overwritten(whole):
    folder = whole[0]
    before = (folder / "out.csv").read_bytes()
    assert cli("bench", folder / "suite.toml", "--out", folder / "out.csv").refused(
        "never overwrit"
    )
    assert (folder / "out.csv").read_bytes() == before


@pytest.mark.parametrize("kept_share", [0.01, 0.5, 1.0])
def test_resuming_neither_repeats_nor_loses_a_row(whole, tmp_path, kept_share):
    data = (whole[0] / "out.csv").read_bytes()
    cut = data[: int(len(data) * kept_share)]
    (tmp_path / "out.csv").write_bytes(cut)
    ran, frame = bench(tmp_path, SUITE, "--resume")
    assert ran.status == 0
    assert (tmp_path / "out.csv").read_bytes().startswith(cut[: cut.rfind(b"\n") + 1])
    assert frame[IDENTITY].equals(whole[2][IDENTITY])
    assert frame.run.nunique() == 1


def test_resume_alone_finishes_the_interrupted_run(tmp_path):
    plugin(
        tmp_path / "mine.py",
        """
        @solver("count", "mine")
        def mine(problem, budget, seed):
            while problem.cols == 7 and not os.path.exists("go"):
                open("waiting", "w").close()
                time.sleep(0.05)
            return {4: 16, 7: 104}[problem.cols]
        """,
    )
    write(tmp_path / "s.toml", '[[case]]\ntask="count"\nboard=["3x4", "3x7"]\ntime_limit=100')
    with start(tmp_path, "bench", "s.toml", "--plugin", "mine.py", "--only", "*/mine") as run:
        wait_until((tmp_path / "waiting").exists)
        assert spawn("bench", "--resume", cwd=tmp_path).refused("another run is writing")
        run.kill()
    (tmp_path / "go").touch()
    assert spawn("bench", "--resume", cwd=tmp_path).status == 0
    [csv] = (tmp_path / "results").glob("*.csv")
    frame = pd.read_csv(csv)
    assert (set(frame.instance), set(frame.solver)) == ({"3x4", "3x7"}, {"mine"})
    assert not frame.duplicated(IDENTITY).any()
    assert set(frame.command) == {"solverlab bench s.toml --only '*/mine' --plugin mine.py"}


def test_a_changed_suite_is_not_resumed(whole, tmp_path):
    (tmp_path / "out.csv").write_bytes((whole[0] / "out.csv").read_bytes())
    ran, _ = bench(tmp_path, SUITE.replace('"3x4", ', ""), "--resume")
    assert ran.refused("case 1 was count/3x4")


def test_jobs_give_the_same_answers_and_say_how_many_they_were(whole, tmp_path):
    _, frame = bench(tmp_path, SUITE, "--jobs", "2")
    exact = [*IDENTITY, "answer", "nodes"]
    assert sorted(frame[exact].values.tolist()) == sorted(whole[2][exact].values.tolist())
    assert set(frame.jobs) == {2}


def test_two_runs_at_once_keep_apart(tmp_path):
    write(tmp_path / "suite.toml", SUITE)
    with (
        start(tmp_path, "bench", "suite.toml") as one,
        start(tmp_path, "bench", "suite.toml") as two,
    ):
        assert (one.wait(), two.wait()) == (0, 0)
    assert [len(pd.read_csv(csv)) for csv in tmp_path.glob("results/*.csv")] == [36, 36]


def test_a_full_disk_ends_the_run_with_whole_rows(whole, tmp_path):
    write(tmp_path / "suite.toml", SUITE)
    room = (whole[0] / "out.csv").stat().st_size // 2
    ran = subprocess.run(
        [*COMMAND, "bench", "suite.toml", "--out", "out.csv"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        env=ENVIRONMENT | {"PYTHONDONTWRITEBYTECODE": "1"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, len(ran.stderr.splitlines())) == (2, 1)
    assert "cannot write out.csv" in ran.stderr
    assert len(pd.read_csv(tmp_path / "out.csv")) == 12


def test_rivals_take_turns_in_changing_order(tmp_path):
    note = """
        @solver("count", "{0}")
        def {0}(*_):
            time.sleep(0.011)
            with open("turns", "a") as file:
                file.write("{0}")
            return 16
    """
    plugin(tmp_path / "mine.py", note.format("a") + note.format("b"))
    suite = '[[case]]\ntask="count"\nboard="3x4"\nsolvers=["a", "b"]\nseeds=1\nsamples=30'
    bench(tmp_path, suite, "--plugin", "mine.py")
    turns = (tmp_path / "turns").read_text()
    pairs = Counter(turns[i : i + 2] for i in range(0, len(turns), 2))
    assert (pairs.pop("aa"), pairs.pop("bb")) == (1, 1)  # the two untimed calls for the peak memory
    assert pairs.keys() == {"ab", "ba"}


def test_a_plug_in_joins_a_built_in_suite(tmp_path):
    plugin(tmp_path / "bench.py", '@solver("count", "=1+1")\ndef mine(*_): return None')
    flags = "--plugin", "bench.py", "--only", "*/=1+1", "--out", "out.csv"
    assert spawn("bench", *flags, cwd=tmp_path).status == 0
    assert statuses(pd.read_csv(tmp_path / "out.csv")) == {"'=1+1": {"gave-up"}}


def test_a_scripts_own_solver_takes_part_in_run(tmp_path):
    write(tmp_path / "suite.toml", '[[case]]\ntask = "count"\nboard = "3x4"')
    code = """if True:
        import json, solverlab
        sixteen = 16
        solverlab.solver("count", "mine")(lambda *_: sixteen)
        frame = solverlab.run("suite.toml", only="*/mine")
        print(json.dumps([*set(frame.solver), *set(frame.status), frame.attrs["csv"][:7]]))
    """
    assert json.loads(python(code, tmp_path).out) == ["mine", "solved", "results"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["defualt"], "did you mean 'default'"),
        (["--only", "nothing"], "matches no case"),
        (["--plugin", "absent.py"], "does not exist"),
        (["--jobs", "0"], "jobs must be from 1"),
        (["--out", "x.html"], ".csv"),
        (["--resume"], "no run to resume"),
    ],
)
def test_bad_flags_are_refused_before_anything_is_written(flags, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("bench", *flags).refused(words)
    assert not list(tmp_path.iterdir())
