from tests.bench.gate.repos import commit, untimed
from tests.support import cli

PLUGIN = """
    from solverlab import Result, solver
    solver("count", "<mine>")(lambda *_: Result(answer=16, nodes={}))
"""
SUITE = '[[case]]\ntask="count"\nboard="3x4"\nseeds=1'


def test_creep_shows_against_the_first_and_only_a_jump_is_a_step(tmp_path, monkeypatch):
    untimed(monkeypatch)
    monkeypatch.chdir(tmp_path)
    steps = ("100", "105", "111", "(", "222")
    first, *ids = [commit(tmp_path, {"mine.py": PLUGIN.format(nodes)}) for nodes in steps]
    (tmp_path / "suite.toml").write_text(SUITE)
    flags = "--plugin", "mine.py", "--threshold", "10%", "--json"
    ran = cli("history", "suite.toml", f"{first}..HEAD", *flags)
    assert ran.status == 0
    commits = ran.json["commits"]
    assert [each["commit"] for each in commits] == ids
    assert [[(case["ratio"], case["verdict"]) for case in each["cases"]] for each in commits] == [
        [(1.05, "same")],
        [(1.11, "slower")],
        [],
        [(2.22, "slower")],
    ]
    assert "SyntaxError" in commits[2]["note"]
    assert [(step["commit"], step["ratio"]) for step in ran.json["steps"]] == [(ids[3], 2.0)]
    assert f"suite.toml {ids[1][:10]}..{ids[3][:10]} --only" in ran.json["steps"][0]["command"]
    page = (tmp_path / ran.json["report"]).read_text(encoding="utf-8")
    assert "<svg" in page
    assert "&lt;mine&gt;" in page
    assert "<mine>" not in page
