from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamecert.core.errors import InputError
from instances.trade import valuations_file as reader

CLEAN = [(F(1, 10), F(3, 5)), (F(1, 4), F(1))]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Read a file by the row reader and by the compiled scan, which must agree."""
    path = tmp_path_factory.mktemp("csv") / "v.csv"

    def outcome(scan_from, value_range):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(reader, "SCAN_FROM", scan_from)
            try:
                return reader.read_valuations(path, value_range).pairs()
            except InputError as error:
                return str(error).removeprefix(f"{path}: ")

    def both(content, value_range=None):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        plain = outcome(10**9, value_range)
        assert outcome(0, value_range) == plain
        return plain

    return both


@pytest.mark.parametrize(
    "text",
    [
        "seller,buyer\n0.1,0.6\n0.25,1",
        "\ufeffSeller;BUYER\r\n0,1;0,6\r\n0,25;1,00\r\n",
        "buyer\tseller\r.6\t1e-1\r1.\t2/8\r",
        'Rides\n\n"",seller,note,buyer,\n"1",0.1,"a, ""b""\nc",3/5,\n,,,,\n\n"2", +25E-2 ,é,1\n',
        'sep=,\nseller,buyer\n"0,1","0,6"\n"0,25", "1" \n',
        "# seller,buyer\n1.000000000000000000e-01,0.60000000000000000000000\n0.25,1\n",
    ],
)
def test_ways_of_saving(read, text):
    assert read(text) == CLEAN


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("", "no rows below"),
        ("0,1\n\n0.5", "line 4, buyer: the cell is empty"),
        ("nan,1\n", "line 2, seller: 'nan' is not a number"),
        ("1/0,1\n", "divides by zero"),
        ("1e999999999,1\n", "exponent"),
        ("0,1e400\n", "line 2, buyer: the value is outside [0, 1]"),
        ("0,1\n0,1.5\n7,1\n", "line 3, buyer: 1.5 is outside [0, 1]"),
        ("0,1.000000000000000001\n", "line 2, buyer: the value is outside"),
        ("-1e-400,1\n", "line 2, seller: the value is outside"),
        ("0,25,0,5\n", "line 2: more cells than the header's 2"),
        ('0,"1\n0,1\n', "line 2: unbalanced quotation marks"),
        ("__import__('os'),1\n", "is not a number"),
        ("0." + "1" * 500 + ",1\n", "longer than"),
    ],
)
def test_bad_rows(read, body, message):
    assert message in read("seller,buyer\n" + body)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n", "empty"),
        ("0,1\n0,1\n", "no header row"),
        ("seller,price\n0,1\n", "line 1: the header has no column 'buyer'"),
        ("seller,buyer,Buyer\n0,1,1\n", "two columns named 'buyer'"),
        (
            "day,seller,buyer\n1,0.1,0.2\nTotal,0.1,0.2\n,,\n",
            "line 3: this row looks like a summary",
        ),
        ("seller,buyer\n0,1\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_bad_files(read, content, message):
    assert message in read(content)


def test_rescaling(read):
    assert read("seller,buyer\n-8,2\n-5,10\n", (-10, 10)) == CLEAN
    assert read(f"seller,buyer\n{10**18 + 2},{10**18 + 12}\n", (10**18, 10**18 + 20)) == CLEAN[:1]
    assert "11 is outside [-10, 10]" in read("seller,buyer\n0,11\n", (-10, 10))
    assert "from low to high" in read("seller,buyer\n0,1\n", (1, 1))


def test_thousands_separators_are_never_guessed(read):
    assert read('seller,buyer\n"1,000.0",6 000\n', (0, 10_000)) == CLEAN[:1]
    assert read("seller;buyer\n1.000,0;6000\n", (0, 10_000)) == CLEAN[:1]
    assert read("seller;buyer\n1,000;6,000\n", (0, 10)) == CLEAN[:1]
    assert read("seller;buyer\n1.000;6.0\n", (0, 10)) == CLEAN[:1]
    for text in (
        'seller,buyer\n"1,000",6000\n',
        "seller;buyer\n1.000;6000\n",
        "seller\tbuyer\n1.000\t6,5\n",
    ):
        assert "decimals or thousands" in read(text, (0, 10_000))


def test_the_limit_on_rows(read, monkeypatch, tmp_path):
    monkeypatch.setattr(reader, "MAX_ROUNDS", 3)
    monkeypatch.setattr(reader, "SCAN_FROM", 0)
    (tmp_path / "v.csv").write_text("seller,buyer\n" + "0,1\n" * 4)
    with pytest.raises(InputError, match="limit of 3 rows"):
        reader.read_valuations(tmp_path / "v.csv")


@given(
    st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=1),
    st.sampled_from(["%r", "%.18e", "%.3f"]),
)
def test_a_number_is_what_is_written(read, pairs, style):
    cells = [(style % s, style % b) for s, b in pairs]
    text = "seller,buyer\n" + "".join(f"{s},{b}\n" for s, b in cells)
    assert read(text) == [(F(s), F(b)) for s, b in cells]


cell = st.one_of(
    st.from_regex(r'\A ?"?[+-]?[019]{0,3}[.,/]?[0159]{0,21}([eE][+-]?[012]{0,3})?"? ?\Z'),
    st.text('01.,;"e-/ \t\r\nx\0', max_size=4),
    st.sampled_from(["0", "0.5", "1/3"]),
)


@settings(max_examples=300)
@given(st.lists(st.lists(cell, min_size=2, max_size=4), max_size=2), st.sampled_from(",;\t"))
def test_both_readers_agree_on_anything(read, rows, separator):
    text = "".join(separator.join(row) + "\n" for row in [["buyer", "seller", "x"], *rows])
    outcome = read(text, (-1000, 1000))
    assert isinstance(outcome, list) or "\n" not in outcome
