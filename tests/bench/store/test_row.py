import csv
import io
import json

from hypothesis import example, given
from hypothesis import strategies as st

from solverlab.bench.store.reader import load
from tests.made_up import failed, save


@given(st.text("=+-@';|\t\n \",x3", min_size=1, max_size=8).map(lambda text: text + "."))
@example("x;=3+3;")
@example(" =2+2")
def test_no_spreadsheet_sees_a_formula_and_the_text_reads_back(tmp_path, text):
    path = save(tmp_path / "x.csv", failed("a", "error", text, message=text, keys={"name": text}))
    for delimiter in ",;\t|":
        for line in csv.reader(io.StringIO(path.read_text()), delimiter=delimiter):
            assert not any(cell.strip().startswith(tuple("=+-@")) for cell in line)
    row = load(path).iloc[0]
    assert json.loads(row["keys"]) == {"name": text}
    assert row["message"].strip() == row["instance"].strip() == text.strip()
    if text.strip().startswith(tuple("=+-@")):
        assert row["message"] == text
