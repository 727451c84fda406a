import io

from rich.console import Console

from solverlab.bench.analysis.scopes import Analysis
from solverlab.bench.report.terminal import print_analysis
from tests.made_up import failed, frame_of, timed


def printed(rows, verbose=True):
    out = io.StringIO()
    print_analysis(Analysis(frame_of(rows)), Console(file=out, width=80), verbose)
    return out.getvalue()


def test_tables_then_races_then_faults():
    rows = timed("a", 0.002, race="A or B", nodes=1234, noise=0) + timed(
        "b", 0.006, race="A or B", noise=0
    )
    rows += failed("c", "timeout") + failed("d", "wrong", message="bad jump")
    text = printed(rows + failed("lib:e", "unsupported", message="lib is not installed"))
    lines = [line.split() for line in text.splitlines()]
    assert ["a", "2.00", "ms", "±0.0%", "1.00×", "1,234", "100%"] in lines
    assert ["c", "timeout", ">", "2", "s", "–", "0%"] in lines
    parts = [
        "A or B",
        "a wins: 3.00×",
        "d: wrong answer on small, seed 1: bad jump",
        "not installed",
    ]
    assert sorted(parts, key=text.index) == parts


def test_the_tables_wait_to_be_asked_for():
    lines = printed(timed("a", 1) + timed("b", 3), verbose=False).splitlines()
    assert [line.split()[:2] for line in lines] == [["sort"], ["a", "wins:"]]


def test_many_verdicts_and_faults_share_one_screen():
    rows = [r for n in range(20) for s in (1, 2) for r in timed(f"s{s}", s, f"i{n}", race=f"r{n}")]
    rows += [r for n in range(60) for r in failed(f"bad{n}", "error", message="long story " * 30)]
    text = printed(rows, verbose=False)
    assert len(text.splitlines()) <= 47  # a blank line and the two paths follow
    assert all(part in text for part in ("s1 wins", "more verdicts", "bad0: crash", "and 58 more"))


def test_names_stay_text():
    text = printed(timed("[red]:smile:", 1, "[/x]") + failed("b", "error", message="\x1b[2Jgone"))
    assert "[red]:smile:" in text
    assert "\x1b" not in text


def test_a_huge_sweep_stays_short():
    rows = [r for n in range(2000) for s in (1, 2) for r in timed(f"s{s}", s, f"i{n}", samples=1)]
    assert len(printed(rows).splitlines()) < 15


def test_no_rows():
    assert printed([]) == "No results.\n"


def test_games_show_their_results():
    text = printed(timed("a", 1, noise=0, figures={"wins": 7, "draws": 2, "losses": 1}))
    lines = [line.split() for line in text.splitlines()]
    assert ["a", "70%", "20%", "10%", "1.00", "s", "±0.0%", "1.00×", "100%"] in lines
