import csv

import pandas as pd
import pytest

from solverlab.bench.report.summary import report
from solverlab.bench.store.reader import load
from solverlab.solvers.errors import InputError
from tests.made_up import failed, save, timed
from tests.support import DATA, cli, needs_data

RIGHT = {"answer": "16", "verified": "published", "noise": 0}


def standings(path, *flags):
    ran = cli("report", path, "--out", path.with_name("sheet.csv"), "--json", *flags)
    return ran.json["standings"]


@pytest.fixture
def run(tmp_path):
    rows = timed("a", 1, race="R", **RIGHT) + timed("b", 4, race="R", **RIGHT)
    rows += timed("guess", 1e-6, race="R", answer="7") + failed("late", "timeout", race="R")
    return save(tmp_path / "run.csv", rows + timed("memo", 1e-6, race="R", remembers=True, **RIGHT))


def test_each_race_and_then_each_task(run):
    lines = standings(run)
    assert [line["race"] for line in lines] == ["R"] * 5 + [None] * 5
    assert lines[1] == {"race": "R", "task": "sort", "solver": "b", "rank": 2} | {
        **dict.fromkeys(("ratio", "low", "high"), pytest.approx(4)),
        **{"success": 1, "cost": None, "verified": True, "first_failure": None},
    }
    assert [(line["solver"], line["rank"], line["verified"]) for line in lines[2:5]] == [
        ("late", 3, None),
        ("guess", None, False),
        ("memo", None, True),
    ]
    assert lines[2]["first_failure"] == "timeout on small, seed 1"


def test_a_baseline_moves_the_ratios_and_not_the_ranks(run):
    a, b, *_ = standings(run, "--baseline", "b")
    assert (a["rank"], a["ratio"], b["rank"], b["ratio"]) == (1, pytest.approx(0.25), 2, 1)
    assert "0.250×" in repr(report(run, baseline="b"))
    assert cli("report", run, "--baseline", "gues").refused("did you mean 'guess'")


def test_a_baseline_may_leave_out_parameters_that_tell_nothing_apart(tmp_path):
    rows = timed("a", 1) + timed("b(n=1)", 2) + timed("c(n=1)", 3) + timed("c(n=2)", 4)
    path = save(tmp_path / "run.csv", rows)
    assert standings(path, "--baseline", "b")[1]["ratio"] == 1
    assert cli("report", path, "--baseline", "c").refused("c(n=1)", "whole name")


@needs_data
@pytest.mark.parametrize(("name", "first"), [("hash_first", "#1 team"), ("equal_times", "a")])
def test_the_reference_files(name, first):
    made = report(DATA / "typed" / "results" / f"{name}.csv")
    assert made.standings.loc[0, ["solver", "rank"]].tolist() == [first, 1]
    assert made.standings["rank"].tolist() == [1, 2]
    assert f"{first} 1.00 s" in " ".join(repr(made).split())


def test_a_class_sheet_has_every_submission_in_every_race(tmp_path):
    rows = []
    for race in ("One", "Two"):
        rows += timed("ours", 1, race, race=race, **RIGHT)
        rows += timed("bo", 2, race, race=race, submission="bo", calls_lab=True, **RIGHT)
        rows += failed("=x", "wrong", race, race=race, submission="x;=3+3;", message="off by one")
    rows += timed("cy", 3, "One", race="One", submission="cy", **RIGHT)
    for name, status in (("di", "error"), ("ed", "unsupported")):
        rows += failed(
            name, status, name, task="plug-in", submission=name, message=f"{status}: why"
        )
    assert cli("report", save(tmp_path / "run.csv", rows), "--out", tmp_path / "g.csv").status == 0
    with open(tmp_path / "g.csv", newline="", encoding="utf-8") as file:
        sheet = list(csv.DictReader(file))
    columns = ("submission", "rank", "success", "first_failure", "calls_lab")
    assert [[row[name] for name in columns] for row in sheet if row["race"] == "Two"] == [
        ["", "", "1", "", "False"],
        ["bo", "1", "1", "", "True"],
        ["x;'=3+3;", "2", "0", "wrong on Two, seed 1", "False"],
        ["cy", "", "0", "it has no solver in these cases", ""],
        ["di", "", "0", "error: why", ""],
        ["ed", "", "0", "unsupported: why", ""],
    ]
    assert len(sheet) == 3 * 6


def test_a_sheet_replaces_a_sheet_but_no_results_and_is_not_read_as_results(run):
    other = save(run.with_name("other.csv"), timed("c", 1))
    before = other.read_bytes()
    assert cli("report", run, "--out", other).refused("not overwritten")
    assert other.read_bytes() == before
    assert standings(run) == standings(run)
    assert "c" in set(load(run.parent)["solver"])


def test_a_frame_reports_like_its_file_however_it_was_read(run):
    expected = report(run).standings
    pd.testing.assert_frame_equal(report(load(run)).standings, expected)
    pd.testing.assert_frame_equal(report(pd.read_csv(run)).standings, expected)
    assert set(report(load(run).query("solver == 'b'")).standings["solver"]) == {"b"}
    with pytest.raises(InputError, match="no line names"):
        report(pd.DataFrame({"x": [1]}))


def test_a_report_prints_and_draws_itself(run, tmp_path):
    made = report(load(run), out=tmp_path / "r.html")
    assert "a wins: 4.00×" in repr(made)
    assert made._repr_html_().startswith("<iframe")
    assert "Unverified answers" in made._repr_html_()
    assert "a wins" in (tmp_path / "r.html").read_text(encoding="utf-8")
