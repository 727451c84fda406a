import dataclasses
import json
import re
import sys
import tomllib
import xml.etree.ElementTree as ET

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solverlab.bench.analysis.cases import STATUSES
from solverlab.bench.report.build import CLASSIC_RACES
from solverlab.bench.report.summary import report
from solverlab.solvers.parameters import label
from tests.browser import chromium, open_page
from tests.made_up import failed, save, timed
from tests.support import ROOT, cli, python

ODD_NAMES = ["<script>alert(1)</script>", 'a,"b"', "a|b", "=1+1", "constructor", "![x](y)"]
UNFOLD = "document.querySelectorAll('details').forEach(each => each.open = true)"
PICTURE = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><script>alert(1)</script></svg>'
)


def lab_run(folder):
    """Fifteen solvers over four sizes, with a bit of everything."""
    (folder / "answer.svg").write_text(PICTURE)
    rows = []
    for place, name in enumerate([*ODD_NAMES, *(f"solver-{n}" for n in range(9))], start=1):
        for n in (10, 100, 1000, 10000):
            facts = {"size": n, "race": "All <b>comers</b>", "picture": "answer.svg"}
            facts |= {"nodes": n * place, "peak_bytes": 4096 * n, "warmup_seconds": 1.25}
            if place == 15 and n == 10000:
                rows += failed(name, "timeout", f"n={n}", size=n, race=facts["race"])
            else:
                seconds = 1e-7 * n * place**2
                rows += timed(name, seconds, f"n={n}", figures={"dead_ends": place}, **facts)
    for square in range(9):
        keys = {"start": f"{square // 3},{square % 3}"}
        status = "solved" if square % 2 else "gave-up"
        rows += timed("walker", 1, f"from {square}", task="walk", keys=keys, status=status)
    rows += failed("liar", "wrong", "n=10", message="<img src=x onerror=alert(1)>|")
    rows += failed("lib:absent", "unsupported", "n=10", message="lib is not installed")
    rows += timed("parrot", 1e-8, "n=10", remembers=True)
    return save(folder / "run.csv", rows)


@pytest.fixture(scope="module")
def page_path(tmp_path_factory):
    csv = lab_run(tmp_path_factory.mktemp("report"))
    assert cli("report", csv, "--json").json["report"] == str(csv.with_suffix(".html"))
    return csv.with_suffix(".html")


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_every_chart_draws_offline(browser, page_path, scheme, width):
    view = {"color_scheme": scheme, "viewport": {"width": width, "height": 800}}
    with open_page(page_path.as_uri(), browser=browser, **view) as visit:
        page = visit.page
        assert page.locator("table:visible").count() == 0
        assert page.locator(".verdicts svg:visible").count() == 1
        page.evaluate(UNFOLD)
        charts = page.locator(".chart > svg").all()
        titles = " ".join(chart.get_attribute("aria-label") for chart in charts)
        for kind in ("Time against", "memory against", "per node", "profile", "Success by start"):
            assert kind in titles
        for chart in charts:
            assert 250 < chart.bounding_box()["width"] <= width
            assert chart.locator("path").count() >= 4
            assert not re.search("NaN|undefined", chart.inner_html())
        ink = page.locator("svg text").last.evaluate("text => getComputedStyle(text).fill")
        assert (int(re.findall(r"\d+", ink)[0]) > 128) == (scheme == "dark")
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True]
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator("script").count() == 0
        assert all(name in page.inner_text("main") for name in ODD_NAMES)
        assert visit.problems == []


def test_faults_lead_and_provenance_ends(page_path):
    text = page_path.read_text(encoding="utf-8")
    parts = [
        "Wrong answers",
        "remember their answers",
        "not installed",
        "All &lt;b&gt;comers",
        'id="sort"',
    ]
    parts += ["timeout on n=10000, seed 1", "size^1.00", "solverlab bench demo"]
    assert sorted(parts, key=text.index) == parts
    assert all(part in text for part in ("Test CPU", "abc1234", "numba 0.68.0", "1.25 s", "†"))


def test_each_solver_has_one_colour_of_its_own(page_path):
    swatch = r'class="dot" style="background:(#\w+)"></i>\s*(solver-\d)'
    pairs = set(re.findall(swatch, page_path.read_text(encoding="utf-8")))
    assert len(pairs) == len(dict(pairs)) == 9


def test_markdown_keeps_text_as_text_and_its_pictures_beside_it(tmp_path):
    out = tmp_path / "new folder" / "my report.md"
    assert cli("report", lab_run(tmp_path), "--out", out).status == 0
    text = out.read_text(encoding="utf-8")
    assert not re.search(r"<script|<img|<b>|!\[x\]", text)
    for table in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
        assert len({len(re.findall(r"(?<!\\)\|", line)) for line in table.splitlines()}) == 1
    names = ["verdicts", "sort", "sort.answers", "walk"]
    assert re.findall(r"\]\(my%20report-(\S+)\.svg\)", text) == names
    for name in names:
        sheet = ET.parse(out.with_name(f"my report-{name}.svg"))
        assert not [each for each in sheet.iter() if each.tag.endswith("script")]


def test_cases_of_one_size_are_charted_by_their_whole_names(tmp_path):
    names = [f"{ground} ground, costs 1 to 10, {n} queries" for ground, n in ("a2", "a3", "b2")]
    rows = [
        row
        for place, name in enumerate(names, start=1)
        for solver in ("one", "two")
        for row in timed(solver, place, name, size=100, keys={"file": name})
    ]
    assert cli("report", save(tmp_path / "run.csv", rows), "--out", tmp_path / "r.md").status == 0
    texts = ET.parse(tmp_path / "r-sort.svg").iterfind(".//{*}text")
    labels = [" ".join(text.itertext()).strip() for text in texts]
    assert {*names, "Time by case"} <= set(labels)
    assert not [label for label in labels if "against size" in label]


def test_pictures_outside_the_folder_are_not_read(tmp_path):
    (tmp_path / "runs").mkdir()
    (tmp_path / "outside.svg").write_text(PICTURE)
    (tmp_path / "runs" / "link.svg").symlink_to(tmp_path / "outside.svg")
    names = ["../outside.svg", str(tmp_path / "outside.svg"), "link.svg", "gone.svg", "run.csv"]
    rows = [row for n, name in enumerate(names) for row in timed(f"s{n}", 1, picture=name)]
    assert cli("report", save(tmp_path / "runs" / "run.csv", rows)).status == 0
    assert "<img" not in (tmp_path / "runs" / "run.html").read_text(encoding="utf-8")


def test_history_is_kept_apart_by_machine(tmp_path):
    for day, (cpu, seconds) in enumerate([("A", 4), ("B", 100), ("A", 1), ("B", 100)], start=1):
        facts = {"run": f"r{day}", "commit": f"c{day}", "started": f"2026-01-0{day}", "cpu": cpu}
        save(tmp_path / f"{day}.csv", timed("a", seconds, noise=0, **facts))
    assert cli("report", tmp_path, "--out", tmp_path / "r.md").status == 0
    on_a, on_b = (tmp_path / "r.md").read_text(encoding="utf-8").split("## History")[1:]
    assert "0.250× as long" in on_a
    assert "No solver's time moved" in on_b


def markdown(tmp_path, rows):
    assert cli("report", save(tmp_path / "run.csv", rows), "--out", tmp_path / "r.md").status == 0
    return (tmp_path / "r.md").read_text(encoding="utf-8")


def test_a_race_gives_each_cases_ratio_and_outlasts_a_later_commit(tmp_path):
    rows = []
    for case, (instance, seconds) in enumerate([("x", 1.07), ("y", 12_000)], start=1):
        facts = {"race": "First", "case": case, "case_rows": 16, "noise": 0}
        rows += timed("a", 1, instance, **facts) + timed("b", seconds, instance, **facts)
    rows += timed("b", 5, "x", race="Second", run="r2", commit="later", started="2026-02-01")
    text = markdown(tmp_path, rows)
    first = text.partition("## First")[2].partition("## Second")[0]
    assert "| b | 1.07 s | ±0.0% | 1.07× |" in first
    assert "| b | 12,000 s | ±0.0% | 12,000× |" in first
    assert "missing" not in text


def test_a_stranger_is_told_the_task_the_solvers_and_their_units(tmp_path):
    facts = {"task": "carve", "race": "DFS against Kruskal", "task_description": "Carve a maze."}
    rows = timed("dfs", 1, description="Depth first.", unit="cell visited", nodes=9, **facts)
    text = markdown(tmp_path, rows + timed("c", 2, startup_seconds=0.0012, **facts))
    assert "Carve a maze." in text
    assert "- dfs: Depth first. A node is one cell visited." in text
    assert "(http://127.0.0.1:8642/#/classic?race=DFS+against+Kruskal)" in text
    assert "(start-up 1.20 ms)" in text


def test_sizes_and_bare_values_get_their_words(tmp_path):
    rows = []
    for n in (3, 9):
        keys = {"width": n, "height": n, "carver": "dfs"}
        rows += timed("a", n, f"{n}x{n} dfs", keys=keys, size=n * n)
    assert "| 3x3 dfs (carver dfs) |" in markdown(tmp_path, rows)
    assert "cells (width × height)" in (tmp_path / "r-sort.svg").read_text(encoding="utf-8")


def test_the_races_with_a_replay_are_the_default_suites():
    suite = tomllib.loads((ROOT / "bench" / "suites" / "default.toml").read_text(encoding="utf-8"))
    assert {case["race"]: case["task"] for case in suite["case"] if "race" in case} == CLASSIC_RACES


@pytest.mark.parametrize("values", [(1, 4, 64), (0.0, 0.5), ("wide", "deep", None)])
def test_costs_and_parameters_are_drawn(tmp_path, values):
    rows = []
    for n, value in enumerate(values, start=1):
        facts = {"params": {"width": value}, "figures": {"cost": 9 - n}, "nodes": n}
        rows += timed(label("beam", facts["params"]), n, **facts)
    text = markdown(tmp_path, rows)
    assert "Cost against time: small; Time against width; Nodes against width; Cost against" in text
    assert not re.search("NaN|undefined", (tmp_path / "r-sort.svg").read_text(encoding="utf-8"))


def test_only_a_table_that_scrolls_says_so(browser, page_path):
    with open_page(
        page_path.as_uri(), browser=browser, viewport={"width": 360, "height": 800}
    ) as visit:
        visit.page.evaluate(UNFOLD)
        visit.page.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
        tables = visit.page.locator(".scroll:visible").evaluate_all(
            "all => all.map(box => [box.scrollWidth > box.clientWidth,"
            " getComputedStyle(box, '::before').visibility == 'visible'])"
        )
    assert {tuple(table) for table in tables} == {(True, True), (False, False)}


def test_games_show_results_and_time_a_move(tmp_path):
    figures = {"wins": 7, "draws": 2, "losses": 1, "seconds_per_move": 0.002}
    text = markdown(tmp_path, timed("a", 1, figures=figures))
    assert "| instance | solver | wins | draws | losses | time |" in text
    assert "| losses | time per move |" in text
    assert "| small | a | 70% | 20% | 10% |" in text
    assert "| 2.00 ms |" in text
    assert "![Wins, draws and losses" in text


@pytest.mark.parametrize(
    "code",
    [
        pytest.param(
            "import resource; resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31)); ",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces it"),
            id="a cap on virtual memory",
        ),
        pytest.param("import sys; sys.modules['vl_convert'] = None; ", id="no renderer"),
    ],
)
def test_where_charts_cannot_be_drawn_the_report_says_so(tmp_path, code):
    save(tmp_path / "run.csv", timed("a", 1) + timed("b", 3))
    code += "from solverlab._cli.app import run; raise SystemExit(run(['report', 'run.csv']))"
    assert python(code, cwd=tmp_path).status == 0
    text = (tmp_path / "run.html").read_text(encoding="utf-8")
    assert "a wins" in text
    assert "There are no charts" in text


def test_the_newest_run_with_only_the_basic_columns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("report").refused("no results CSV", "solverlab bench")
    (tmp_path / "results").mkdir()
    path = save(tmp_path / "results" / "x.csv", timed("a", 1) + timed("b", 3))
    pd.read_csv(path)[["task", "instance", "solver", "status", "seconds"]].to_csv(path)
    assert cli("report").status == 0
    assert "a wins" in path.with_suffix(".html").read_text(encoding="utf-8")


def test_bad_input(tmp_path):
    csv = save(tmp_path / "run.csv", timed("a", 1))
    assert cli("report", csv, "--out", csv).refused("overwrite the input")
    assert cli("report", csv, "--out", csv / "x.html").refused("cannot write")
    assert cli("report", tmp_path / "gone.csv").refused("cannot read")
    assert cli("report", save(tmp_path / "empty.csv", [])).refused("no rows")


def test_a_hundred_thousand_rows_make_a_small_report(tmp_path):
    [sample] = timed("a", 1, samples=1)
    rows = [
        dataclasses.replace(
            sample,
            task=f"t{n % 5}",
            solver=f"s{n // 5 % 20}",
            instance=f"i{n // 100}",
            size=n // 100 + 1,
            seconds=(n + 1) * 1e-6,
            nodes=n + 1,
        )
        for n in range(100_000)
    ]
    assert cli("report", save(tmp_path / "big.csv", rows)).status == 0
    assert (tmp_path / "big.html").stat().st_size < 5e6


ANY_ROW = st.fixed_dictionaries(
    {
        "solver": st.sampled_from(["a", "b", "c:a"]),
        "instance": st.sampled_from("xyz"),
        "status": st.sampled_from(STATUSES + ["solved"] * 8),
        "seconds": st.sampled_from([None, 0.0, 1e-9, 0.5, 1e9]),
        "size": st.sampled_from([None, 0, 4, 10**15]),
        "nodes": st.sampled_from([None, 0, 7, 2**70]),
        "peak_bytes": st.sampled_from([None, 0, 2**30]),
        "seed": st.sampled_from([None, 1]),
        "time_limit": st.sampled_from([None, 0.0, 2.0]),
        "race": st.sampled_from(["", "r"]),
        "run": st.sampled_from(["r1", "r2"]),
        "keys": st.sampled_from([{}, {"k": [1]}, {"start": "0,1"}]),
        "figures": st.sampled_from(
            [{}, {"wins": 0, "losses": 0}, {"cost": -1.5}, {"cost": 0}, {"x": "text"}]
        ),
        "params": st.sampled_from([{}, {"n": 0}, {"n": [2]}]),
        "worker": st.sampled_from([None, 0, 1]),
        "answer": st.sampled_from(["", "", "7"]),
        "plugin": st.sampled_from(["", "", "a.py", "b.py"]),
        "submission": st.sampled_from(["", "s"]),
        "random": st.booleans(),
    }
)


@settings(max_examples=12)
@given(st.lists(ANY_ROW, min_size=1, max_size=14))
def test_any_rows_give_a_report_and_a_comparison(tmp_path, changes):
    [sample] = timed("a", 1, samples=1)
    csv = save(tmp_path / "any.csv", [dataclasses.replace(sample, **each) for each in changes])
    made = report(csv, out=tmp_path / "any.md")
    assert json.dumps(made.standings_json(), allow_nan=False) != "[]"
    assert made.save(tmp_path / "sheet.csv").stat().st_size
    assert repr(made)
    assert not re.search(r"\bnan\b|\binf\b|NA\b", (tmp_path / "any.md").read_text(encoding="utf-8"))
    assert {c["verdict"] for c in cli("compare", csv, csv, "--json").json["cases"]} <= {
        "same",
        "unsure",
        "broken",
    }


def test_reporting_loads_no_compiler(tmp_path):
    csv = save(tmp_path / "run.csv", timed("a", 1))
    code = "import sys; from solverlab._cli.app import run; "
    code += f"run(['report', {csv.name!r}]); print('numba' in sys.modules)"
    assert python(code, cwd=tmp_path).out.split()[-1] == "False"
