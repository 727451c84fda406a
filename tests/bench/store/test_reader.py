import contextlib
import csv
import io
import os

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from solverlab.bench.store import reader
from solverlab.bench.store.paths import newest
from solverlab.bench.store.reader import load, read
from solverlab.bench.store.row import COLUMNS
from solverlab.solvers.errors import InputError
from tests.made_up import failed, frame_of, save, timed
from tests.support import cli

COUNT = 53_034_853_662_012_222_798
ROWS = [
    *timed("quick", 1.5e-6, samples=2, nodes=549_946, answer=str(COUNT), seed=2**64 - 1),
    *timed('a,"b"', 0.25, samples=2, figures={"dead_ends": 7, "share": 0.1}, keys={"k": 3}),
    *failed("=1+1", "error", message="naïve; status,solver,task|x", seed=None),
]


@pytest.fixture
def clean(tmp_path):
    return save(tmp_path / "clean.csv", ROWS)


def rewritten(text, change=lambda table: table, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(change(list(csv.reader(io.StringIO(text)))))
    return out.getvalue()


def german(table):
    seconds, dirty = COLUMNS.index("seconds"), COLUMNS.index("dirty")
    for row in table[1:]:
        row[seconds], row[dirty] = row[seconds].replace(".", ",").upper(), "FALSCH"
    return table


SAVED_AS = {
    "bom and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16 with tabs": lambda text: rewritten(text, delimiter="\t").encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "semicolons and decimal commas": lambda text: rewritten(text, german, delimiter=";").encode(),
    "all quoted": lambda text: rewritten(text, quoting=csv.QUOTE_ALL).encode(),
    "reordered": lambda text: rewritten(text, lambda t: [row[::-1] for row in t]).encode(),
    "extra columns": lambda text: rewritten(text, lambda t: [["", *r, "x"] for r in t]).encode(),
    "empty rows": lambda text: text.replace("\n", "\n,,,\n\n").encode(),
    "a title": lambda text: f'sep=,\n"My results, status",,\n\n{text}'.encode(),
    "through R": lambda text: text.replace(",,1,,none", ",NA,1,,none").encode(),
    "through pandas": lambda text: (
        pd.read_csv(io.StringIO(text), dtype=str).to_csv(na_rep="NA").encode()
    ),
    "a tidied header": lambda text: text.replace("case_rows", "Case Rows").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it_loads_the_same(clean, tmp_path, form):
    (tmp_path / "saved.csv").write_bytes(SAVED_AS[form](clean.read_text(encoding="utf-8")))
    pd.testing.assert_frame_equal(load(tmp_path / "saved.csv"), load(clean))


def test_values_survive(clean):
    frame = load(clean)
    assert list(frame.columns) == [*COLUMNS, "dead_ends", "share", "k"]
    assert int(frame["answer"][0]) == COUNT
    assert frame["seed"].tolist() == [2**64 - 1] * 2 + [1, 1, pd.NA]
    assert frame["solver"].unique().tolist() == ["quick", 'a,"b"', "=1+1"]
    assert frame["nodes"].tolist() == [549_946] * 2 + [pd.NA] * 3
    assert frame["dead_ends"].tolist() == [pd.NA, pd.NA, 7, 7, pd.NA]


def test_nodes_past_64_bits_and_figures_named_like_columns_survive():
    frame = frame_of(timed("a", 1, samples=1, nodes=2**70 + 1, figures={"seconds": 5}))
    assert (frame["nodes"][0], frame["figure_seconds"][0]) == (2**70 + 1, 5)


@pytest.mark.parametrize("joint", ["\n", "", "\n\ufeff"])
def test_concatenated_files_load_like_both(clean, tmp_path, joint):
    other = save(tmp_path / "other.csv", timed("b", 1, run="r2"))
    joined = clean.read_bytes().rstrip() + joint.encode() + other.read_bytes()
    (tmp_path / "both.txt").write_bytes(joined)
    pd.testing.assert_frame_equal(load(tmp_path / "both.txt"), load(clean, other))


def test_a_last_line_cut_anywhere_is_left_out_with_a_note(clean, tmp_path):
    data, whole = clean.read_bytes(), read(clean).frame
    start = data.rindex(b"\n", 0, -1) + 1
    for end in [*range(start + 1, data.rindex(b","), 5), data.index("ï".encode()) + 1]:
        (tmp_path / "cut.csv").write_bytes(data[:end])
        results = read(tmp_path / "cut.csv")
        pd.testing.assert_frame_equal(results.frame, whole[:-1])
        assert "line 6" in results.notes[0]
    with pytest.warns(UserWarning, match="cut short"):
        load(tmp_path / "cut.csv")


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("format", "4", "format version 4 is newer"),
        ("seconds", "fast", "seconds 'fast' is not a number"),
        ("seconds", "-1", "not a number"),
        ("seconds", "inf", "not a number"),
        ("status", "fine", "status 'fine' is none of"),
        ("seed", "1.84467E+19", "lost digits"),
        ("answer", "1,32674E+13", "lost digits"),
        ("seed", str(2**64), "too large"),
        ("nodes", "1.234", "disagrees with others on the decimal mark"),
        ("nodes", "1.5", "not a whole number"),
        ("figures", "[1]", "not a JSON object"),
        ("solver", "", "is empty"),
    ],
)
def test_a_bad_cell_is_refused_with_its_line(clean, column, cell, cause):
    def spoil(table):
        table[2][COLUMNS.index(column)] = cell
        return [["title"], *table]

    clean.write_bytes(rewritten(clean.read_text(encoding="utf-8"), spoil).encode())
    with pytest.raises(InputError, match=f"line 4: .*{cause}"):
        load(clean)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no results CSV"),
        ("name,age\nx,1\n", "no results CSV"),
        ("task,instance,status,seconds\na,b,solved,1\n", "no column 'solver'"),
        ("format,run,task,outcome\n7,r,a,b\n", "format version 7"),
        ("task,instance,solver,status,seconds\na,b\na,b,c,solved,1\n", "line 2: only 2 of 5"),
        ("task,instance,solver,status,seconds\na,b,c,solved,1,5\n", "line 2: 6 cells"),
        ("a,b,c,solved,1\ntask,instance,solver,status,seconds\n", "line 1: a row stands above"),
    ],
)
def test_other_files_are_refused(tmp_path, text, cause):
    (tmp_path / "x.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        load(tmp_path / "x.csv")


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with open(tmp_path / "huge.csv", "wb") as file:
        file.truncate(reader.MAX_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit"):
        load(tmp_path / "huge.csv")


def test_a_line_past_the_limit_is_refused_with_its_number(clean):
    clean.write_bytes(clean.read_bytes() + b"1," * reader.MAX_LINE_LENGTH)
    with pytest.raises(InputError, match="line 7: longer than the limit"):
        load(clean)


def test_folders_lists_and_the_newest_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="no results CSV in results"):
        load()
    (tmp_path / "results").mkdir()
    late = save(tmp_path / "results" / "a.csv", timed("late", 1))
    early = save(tmp_path / "results" / "b.csv", timed("early", 1))
    os.utime(early, (1, 1))
    assert newest(late.parent) == late
    assert set(load()["solver"]) == {"late"}
    assert len(load("results")) == len(load([late, str(early)], late)) == 16


@given(st.lists(st.tuples(st.integers(0, 2000), st.integers(0, 9), st.binary(max_size=6))))
def test_any_damage_gives_a_frame_or_an_input_error(clean, tmp_path, edits):
    data = bytearray(clean.read_bytes())
    for place, length, insert in edits:
        data[place : place + length] = insert
    (tmp_path / "fuzz.csv").write_bytes(data)
    with contextlib.suppress(InputError):
        assert list(read(tmp_path / "fuzz.csv").frame.columns[: len(COLUMNS)]) == list(COLUMNS)


@given(st.sampled_from(COLUMNS), st.text('0123456789.,_eE+-{}":[]aN \n', max_size=24))
def test_any_cell_gives_a_frame_or_an_input_error(clean, tmp_path, column, cell):
    table = list(csv.reader(clean.read_text(encoding="utf-8").splitlines()))
    table[1][COLUMNS.index(column)] = cell
    with open(tmp_path / "fuzz.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(table)
    with contextlib.suppress(InputError):
        assert len(load(tmp_path / "fuzz.csv")) == len(ROWS)


@pytest.mark.parametrize(
    "comment", ["# a note", "# a note,,,,", "# so, then, and, thus, more", "#", "# x, y"]
)
def test_a_hash_line_is_a_comment_only_without_a_rows_cells(tmp_path, comment):
    lines = ["solver,task,instance,status,seconds", comment, "#1 team,t,i,solved,1", comment]
    (tmp_path / "x.csv").write_text("\n".join([*lines, "#2,t,i,timeout,", "b,t,i,solved,2"]))
    assert load(tmp_path / "x.csv")["solver"].tolist() == ["#1 team", "#2", "b"]


@pytest.mark.parametrize("line", ["#1,t,i,solvd,1", '# he said, "so'])
def test_a_doubtful_hash_line_hides_no_row(tmp_path, line):
    lines = ["solver,task,instance,status,seconds", line, 'b,t,"i",solved,2', "c,t,i,solved,2"]
    (tmp_path / "x.csv").write_text("\n".join(lines))
    with pytest.raises(InputError, match="line"):
        load(tmp_path / "x.csv")


def test_keys_and_parameters_get_columns_and_a_clash_a_prefix():
    facts = {"keys": {"n": 8, "threads": 2, "width": 3, "cost": "x"}, "figures": {"cost": 1.5}}
    frame = frame_of(timed("a", 1, samples=1, params={"width": 4, "deep": True}, **facts))
    added = {"cost": 1.5, "n": 8, "key_threads": 2, "width": 3, "key_cost": "x"}
    assert frame.iloc[0, len(COLUMNS) :].to_dict() == added | {"param_width": 4, "deep": True}


def test_a_version_1_file_keeps_its_apostrophes(tmp_path):
    (tmp_path / "x.csv").write_text("task,instance,solver,status,seconds\nt,a;'-',' =,solved,1\n")
    assert load(tmp_path / "x.csv").loc[0, ["instance", "solver"]].tolist() == ["a;'-'", "' ="]


def timings(path, delimiter, *cells):
    """A file with a row for each time, which may have a count of nodes after a slash."""
    rows = [["t", "i", "a", "solved", *f"{cell}/".split("/")[:2]] for cell in cells]
    with open(path, "w", newline="", encoding="utf-8") as file:
        header = ["task", "instance", "solver", "status", "seconds", "nodes"]
        csv.writer(file, delimiter=delimiter).writerows([header, *rows])
    return path


@pytest.mark.parametrize(
    ("delimiter", "cells", "seconds"),
    [
        (",", ["1,234.5", "2,469.0"], [1234.5, 2469]),
        (",", ["1,234", "600.5"], [1234, 600.5]),
        (",", ["1,234", "0,617"], [1.234, 0.617]),
        (",", ["1,234/5,678", "600"], [1234, 600]),
        (",", ["1.234", "600"], [1.234, 600]),
        (",", ["0.5/1.000", "0,25"], None),
        (",", ["1,234", "600"], None),
        (",", ["1,234", "0.5", "0,5"], None),
        (";", ["1,234", "600"], [1.234, 600]),
        (";", ["1.234", "1.234,5"], [1234, 1234.5]),
        (";", ["1.234", "0.5"], [1.234, 0.5]),
        (";", ["1\u202f234,5", "1'234"], [1234.5, 1234]),
        (";", ["1.234", "600"], None),
        ("\t", ["1,234", "600"], None),
    ],
)
def test_a_file_settles_its_separators_or_is_refused(tmp_path, delimiter, cells, seconds):
    path = timings(tmp_path / "x.csv", delimiter, *cells)
    if seconds:
        assert load(path)["seconds"].tolist() == seconds
    else:
        with pytest.raises(InputError, match=r"line 2: .* could be 1(\.234)? or 1(234|000)"):
            load(path)


def test_a_time_that_a_spreadsheet_took_for_millions_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"line 3: seconds '1.234.567' disagrees"):
        load(timings(tmp_path / "x.csv", ";", "0.25", "1.234.567"))


def test_na_is_a_name_in_a_file_that_leaves_cells_empty():
    assert frame_of(timed("null", 1, "NA", race="NA")).loc[0, "race"] == "NA"


@pytest.mark.parametrize(
    "label", ["é\xa0a-b", "é  a-b", "e\u0301 a-b", "é a\u2011b", "\u200bé a-\xadb"]
)
def test_labels_that_look_alike_are_one(tmp_path, label):
    odd, plain = (
        save(tmp_path / f"{number}.csv", timed(each, 1, each, race=each, task=each))
        for number, each in enumerate([label, "é a-b"])
    )
    assert {*load(odd, plain)[["task", "race", "instance", "solver"]].to_numpy().flat} == {"é a-b"}
    assert len(cli("compare", odd, plain, "--json").json["cases"]) == 1
    assert load(odd).loc[0, "instance"] == label


def test_look_alikes_with_other_keys_are_other_instances():
    rows = [row for text in ("a b", "a  b") for row in timed("s", 1, text, keys={"text": text})]
    assert frame_of(rows)["instance"].nunique() == 2
