import contextlib
import json

import pandas as pd
import pytest

from solverlab.bench.store import writer
from solverlab.bench.store.reader import load
from solverlab.bench.store.row import COLUMNS
from solverlab.solvers.errors import InputError
from tests.made_up import save, timed
from tests.support import ROOT


def test_a_long_sweep_leaves_room_for_later_pictures(tmp_path):
    with contextlib.closing(writer.ResultsFile(tmp_path / "run.csv")) as results:
        for n in range(writer.MAX_PICTURES + 1):
            results.add(timed("early", 1, str(n), samples=1, size=n), {"early": f"<svg>{n}</svg>"})
        results.add(timed("late", 1, samples=1), {"late": "<svg>late</svg>"})
    pictures = load(tmp_path / "run.csv").query("picture != ''")
    assert list(pictures["solver"]) == ["early"] * writer.PICTURED_SIZES + ["late"]
    assert (tmp_path / pictures["picture"].iloc[-1]).read_text() == "<svg>late</svg>"


def test_only_one_run_writes_a_file_and_it_leaves_no_lock(tmp_path):
    with contextlib.closing(writer.ResultsFile(tmp_path / "run.csv")):
        for _ in range(2):
            with pytest.raises(InputError, match="another run is writing"):
                writer.ResultsFile(tmp_path / "run.csv", resume=True)
    assert [path.name for path in tmp_path.iterdir()] == ["run.csv"]


def test_a_version_1_run_resumes_and_loses_nothing(tmp_path):
    whole = (ROOT / "tests" / "stored" / "results.csv").read_bytes()
    whole = whole.replace(b"Recursive against iterative", b"'=x;=1;'-")
    whole = whole.replace(b",16,published", b",53_034_853_662_012_222_798,published")
    path = tmp_path / "run.csv"
    path.write_bytes(whole)
    before = load(path).drop(columns="format")
    path.write_bytes(whole + b"1,cut short")

    writer.ResultsFile(path, resume=True).close()  # as when the resume is then refused
    assert path.read_bytes() == whole + b"1,cut short"
    with contextlib.closing(writer.ResultsFile(path, resume=True)) as results:
        assert results.row_count == len(before)
        results.add(timed("a", 1, samples=1, worker=0), {})
    after = load(path)
    assert tuple(pd.read_csv(path).columns) == COLUMNS
    pd.testing.assert_frame_equal(after[:-1].drop(columns="format"), before)
    assert after["solver"].iloc[-1] == "a"


def test_a_file_of_any_format_is_untouched_until_rows_are_added(tmp_path):
    old = (ROOT / "tests/stored/format-2/results.csv").read_bytes()
    for name, whole in {
        "old": old,
        "new": save(tmp_path / "a", timed("a", 1)).read_bytes(),
    }.items():
        (path := tmp_path / f"{name}.csv").write_bytes(whole)
        before = load(path).drop(columns="format")
        path.write_bytes(whole + b"3,cut")
        with contextlib.closing(writer.ResultsFile(path, resume=True)) as results:
            assert path.read_bytes() == whole + b"3,cut"
            results.add(timed("b", 1, samples=1, curve=[(1 / 3, -1234567.5)]), {})
        after = load(path)
        pd.testing.assert_frame_equal(after[:-1].drop(columns="format"), before)
        assert json.loads(after["curve"].iloc[-1]) == [[0.333333, -1234567.5]]


def test_each_rivals_best_answer_is_kept(tmp_path):
    with contextlib.closing(writer.ResultsFile(tmp_path / "run.csv")) as results:
        for solver, cost in (("../a", 5), ("../a", 3), ("../a", 4), ("../A", 9)):
            results.keep_answer(timed(solver, 1, figures={"cost": cost})[0], f"[{cost}]")
    kept = [json.loads(file.read_text()) for file in tmp_path.glob("run.answers/*.json")]
    assert {each["solver"]: each["answer"] for each in kept} == {"../a": [3], "../A": [9]}
