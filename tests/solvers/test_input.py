import contextlib
import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from solverlab.solvers.errors import InputError
from solverlab.solvers.io import files, parse


@pytest.mark.parametrize("text", ["5x6", " 5 X 6 ", "5×6", "5*6", (5, 6), ["5", "6"]])
def test_boards_as_people_type_them(text):
    assert parse.board(text, 64) == (5, 6)


@pytest.mark.parametrize("text", ["3,4", "(3, 4)", "[3,4]", "3 4", "3;4", (3, 4), np.array([3, 4])])
def test_pairs_as_people_type_them(text):
    assert parse.pair("start", text, "row,col") == (3, 4)


def test_sizes_and_shares():
    sizes = [parse.byte_size("", size) for size in ("512M", "1.5 GiB", "2gb", 2**20)]
    assert sizes == [2**29, 3 * 2**29, 2**31, 2**20]
    assert [parse.percentage("", share) for share in ("5%", "5", "0.05")] == [0.05] * 3
    assert parse.percentage("", "0.5%") == 0.005


def test_a_seed_is_itself_or_a_fixed_stand_in():
    assert parse.seed(" 42 ") == 42
    assert parse.seed("18_446_744_073_709_551_615") == 2**64 - 1
    assert parse.seed("abc") == 0xBA7816BF8F01CFEA  # the start of its SHA-256
    assert parse.seed(-1) == parse.seed("-1") != parse.seed(2**64)


@given(st.one_of(st.text(), st.text("0123456789x,-.%( "), st.integers(), st.floats(), st.none()))
def test_any_value_gives_a_result_or_our_error(value):
    assert 0 <= parse.seed(value) < 2**64
    with contextlib.suppress(InputError):
        assert min(parse.board(value, 64)) >= 1
    with contextlib.suppress(InputError):
        assert len(parse.pair("start", value, "row,col")) == 2
    for reader in (parse.seconds, parse.byte_size, parse.percentage):
        with contextlib.suppress(InputError):
            assert reader("value", value) > 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_text_reads_the_same_however_it_was_saved(encoding, end):
    assert files.decode(f"a=é{end}b{end}".encode(encoding)) == "a=é\nb\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("sign", ["×", "→", "\xa0", "“a”", "名前", "─│┌", "█ █", "😀", ""])
def test_a_short_text_with_few_letters_is_not_misread(encoding, sign):
    assert files.decode(f"a={sign}\n".encode(encoding)) == f"a={sign}\n"


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    (tmp_path / "huge").touch()
    os.truncate(tmp_path / "huge", 2**36)
    with pytest.raises(InputError, match="limit of 1 MiB"):
        files.read_text(tmp_path / "huge", 2**20)


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (tmp_path / "kept").write_text("old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write whatever the mode
    with pytest.raises(InputError, match="read-only"), files.writing(tmp_path / "kept") as file:
        file.write(b"new")
    assert (tmp_path / "kept").read_text() == "old"


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    def fill_the_disk():
        with files.writing(tmp_path / "kept") as file:
            file.write(b"new")
            raise OSError(28, "No space left on device")

    (tmp_path / "kept").write_text("old")
    with pytest.raises(InputError, match="no space left"):
        fill_the_disk()
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept", "old")]
