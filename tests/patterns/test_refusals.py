"""What is not a pattern that we can run is refused in one line that says why."""

import gzip
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifereplay.kernels.errors import InputError
from lifereplay.replay.patterns import parse_pattern, read_pattern, reading

FULL_TREE = "".join(f"{level}{f' {level - 3}' * 4}\n" for level in range(4, 61))


def refusal(data: bytes) -> str:
    with pytest.raises(InputError, match=r"\Asample: .*\Z") as caught:
        parse_pattern(data, "sample")
    return str(caught.value)


@pytest.mark.parametrize(
    "prose", ["hello world", "bob", "box!", "Oh boy!", "2024", "3.14", "o dear", "* item", "1 2"]
)
def test_prose_is_no_pattern(prose):
    assert "line 1" in refusal(prose.encode())


@pytest.mark.parametrize(
    ("rule", "named"),
    [
        ("B3/S23:K10,10*", "Klein bottle"),
        ("B3/S23:C10,10", "cross-surface"),
        ("B3/S23:S10", "sphere"),
        ("B3/S23:T30+7,20", "shifted"),
        ("B3/S23:T0,68", "zero side"),
        ("B3/S23:Q", ":Q"),
        ("B3/S23:P9000,5", ":P9000,5"),
        ("/2/3", "/2/3"),
        ("B2z/S", "B2z/S"),
        ("B2/S015V", "B2/S015V"),
        ("WireWorld:T31,20", "WireWorld"),
    ],
)
def test_other_rules_and_grids_are_named(rule, named):
    assert named in refusal(f"x = 1, y = 1, rule = {rule}\no!".encode())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no cells"),
        (b"#C only a comment\n", "no cells"),
        (b"###\n...\n.#.", "'#' is not a cell"),
        ("3o!".encode("utf-16"), "UTF-16"),
        (b"#MCell 4.00\n#L 3A", "MCell"),
        (b"x = 2, y = 1\nAB!", "'B' is a state above 1"),
        (b"x = 2, y = 1\no?!", "'?' is not RLE"),
        (b"x = 2, y = 1\no$12", "ends in a count"),
        (b"x = 2, y = 1\no0bo!", "count is 0"),
        (b"x = 2, y = 1\no0$o!", "count is 0"),
        (b"x = 2, y = 1\n" + b"9" * 30 + b"o!", "far too large"),
        (b"x = 3, y = 3\nbo$2bo$", "cut short: it has 2 of 3 rows"),
        (b"x = 3, y = 3, rule = B3/S2", "cut short"),
        (b"x = 3, y = 3\nbo$\n#C look!\n2b", "cut short"),
        (b"[M2]\n*$\n.*$\n4 1 2 0 0\n**$", "cut short"),
        (b"[M2]\n*$\n4 1 0 0 0\n4 0 1 0 0", "cut short"),
        (b"x = two, y = 1\no!", "header"),
        (b"!note\n.O\nO O", "line 3: ' ' is not a cell"),
        (b".O\n  OO", "line 2"),
        (b"#Life 1.05\n#P 1\n*", "line 2: #P"),
        (b"#Life 1.06\n0 0\n\n1 1.5\n", "line 4"),
        (b"#Life 1.06\n0 0 0\n", "line 2"),
        (b"[M2]\n1 0 1 1 0", "more than two states"),
        (b"[M2]\n*$\n4 2 0 0 0", "node 2 is not made"),
        (b"[M2]\n*$\n5 1 0 0 0", "node 2 is not made"),
        (b"[M2]\n#C\n*$\n4 1 0 0 0*", "line 4 is neither"),
        (b"[M2]\n*$\n4 1 0 0", "line 3 is neither"),
        (b"[M2]\n*$\n4 1 0 0 -1", "line 3 is neither"),
        (b"[M2]\n*********$", "line 2 is neither"),
        (b"[M2]\n$$$$$$$$*$", "line 2 is neither"),
        (gzip.compress(b"3o!", mtime=0)[:-6], "gzip"),
        (b"\x1f\x8b" + b"junk" * 9, "gzip"),
    ],
)
def test_the_message_gives_the_cause(data, cause):
    assert cause in refusal(data)


@pytest.mark.parametrize(
    ("text", "extent"),
    [
        ("8193o!", "8193x1"),
        ("o$59999bo14000$o!", "60000x14002"),
        ("o" + "$" * 9000 + "o!", "x9001"),
        ("O" * 9000, "9000x1"),
        ("#Life 1.05\n#P 0 0\n*\n#P 99999 -99999\n*", "100000x100000"),
        ("#Life 1.06\n0 0\n99999 99999", "100000x100000"),
        (f"[M2]\n*$\n{FULL_TREE}", "at least"),
    ],
    ids=lambda value: value[:20],
)
def test_a_huge_pattern_is_refused_before_it_is_allocated(text, extent):
    tracemalloc.start()
    try:
        message = refusal(text.encode())
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert extent in message and "8192x8192" in message
    assert peak < 1_000_000


def test_the_widest_and_tallest_patterns_are_read():
    assert parse_pattern(b"8192o!").cells.shape == (1, 8192)
    assert parse_pattern(b"o8191$o!").cells.shape == (8192, 1)


def test_inflation_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 10**6)
    # A reader that went on past the limit would report the damaged end instead.
    assert "more than 1 MB" in refusal(gzip.compress(b" " * 10**7)[:-6])


def test_too_many_lines():
    assert "lines" in refusal(b"#Life 1.05\n" + b"*\n" * 2_000_001)


def test_a_missing_file_and_a_misspelt_name(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*gone\.rle: No such file"):
        read_pattern(tmp_path / "gone.rle")
    with pytest.raises(InputError, match="cannot read"):
        read_pattern(tmp_path)
    with pytest.raises(InputError, match="did you mean 'glider'"):
        read_pattern("glidr")


STARTS = ["", "x = 1, y = 1\n", "#Life 1.05\n", "#Life 1.06\n", "[M2]\n", "!\n", "#CXRLE Pos="]
PIECES = [*"bo$!.*O#-+,: \n\r\t\0\x0b\x1c\xa0²٣0149", "#P ", "#R ", "4 1 0 0 1\n", "9" * 19, "T8"]
near_patterns = st.builds(
    lambda start, pieces: (start + "".join(pieces)).encode(),
    st.sampled_from(STARTS),
    st.lists(st.sampled_from(PIECES), max_size=20),
)


@settings(derandomize=True, deadline=None, max_examples=600)
@given(st.binary() | near_patterns | near_patterns.map(gzip.compress))
@pytest.mark.filterwarnings("error")
def test_any_bytes_give_a_pattern_or_our_error(data):
    try:
        cells = parse_pattern(data).cells
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert (cells.dtype, cells.ndim) == (np.uint8, 2)
        assert cells.max(initial=0) <= 1
