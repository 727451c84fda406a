import os
import shutil
import subprocess

import pytest

from tests.made_up import failed, save, timed
from tests.support import cli

NAMES = [r"a_b&c%d$e#f{g}~^\input{x}", "[x]*--<|>\"'`,,", "Zoë", "Ωмега", "中"]


def run(program, *arguments, folder):
    if not shutil.which(program):
        if os.environ.get("SOLVERLAB_REQUIRE_TEX") == "1":
            pytest.fail(f"SOLVERLAB_REQUIRE_TEX is set, but {program} is not installed")
        pytest.skip(f"{program} is not installed")
    ran = subprocess.run([program, *arguments], cwd=folder, capture_output=True, check=False)
    assert ran.returncode == 0, ran.stdout[-2000:]
    return ran.stdout.decode(errors="replace")


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    rows = [row for n, name in enumerate(NAMES, 1) for row in timed(name, n, race="100% <b>")]
    csv = save(folder / "run.csv", rows + failed("liar", "wrong", message="} \\end{document}"))
    assert cli("report", csv, "--out", folder / "my_paper é.tex").status == 0
    return folder / "my_paper é.tex"


@pytest.mark.parametrize(("engine", "greek"), [("pdflatex", "[U+03A9]"), ("lualatex", "Ωмега")])
def test_it_compiles_and_names_stay_text(paper, engine, greek):
    run(engine, "-interaction=nonstopmode", f"-jobname={engine}", paper.name, folder=paper.parent)
    text = run("pdftotext", "-layout", f"{engine}.pdf", "-", folder=paper.parent)
    tables = text.partition("Every case")[2].partition("Where the time goes")[0]
    assert all(name in tables for name in (*NAMES[:3], greek, "[U+4E2D]"))
    assert "} \\end{document}" in text
    assert "Shorter is better" in text  # of a chart
    assert "\\toprule" in paper.read_text(encoding="utf-8")


def test_a_chart_replaces_only_a_chart_of_ours(tmp_path):
    csv = save(tmp_path / "run.csv", timed("a", 1) + timed("b", 2))
    theirs = tmp_path / "p-sort.pdf"
    theirs.write_bytes(b"%PDF-1.7\nmine\nstartxref")
    for _ in range(2):
        assert "p-sort.solverlab.pdf" in cli("report", csv, "--out", tmp_path / "p.tex").err
    assert theirs.read_bytes() == b"%PDF-1.7\nmine\nstartxref"
    names = {path.name for path in tmp_path.glob("*.pdf")}
    assert names == {"p-sort.pdf", "p-sort.solverlab.pdf", "p-sort-1.pdf"}
    assert "p-sort.solverlab.pdf" in (tmp_path / "p.tex").read_text(encoding="utf-8")
    assert cli("report", csv, "--out", tmp_path / "5%.tex").refused("TeX cannot read")
