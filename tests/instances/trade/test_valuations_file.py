import re
from contextlib import suppress
from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamecert.core import sheet
from gamecert.core.errors import InputError
from instances.trade import valuations_file as reader

CLEAN = [(F(1, 10), F(3, 5)), (F(1, 4), F(1))]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Read a file by Arrow, in tiny blocks too, and by the csv module alone. All must agree."""
    path = tmp_path_factory.mktemp("csv") / "v.csv"

    def outcome(change, value_range, columns):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(*change)
            try:
                return reader.read_valuations(path, value_range, **columns).pairs()
            except InputError as error:
                return str(error).removeprefix(f"{path}: ")

    def every_way(content, value_range=None, **columns):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        plain = outcome((sheet.Sheet, "_regular_block", lambda *_: None), value_range, columns)
        assert outcome((sheet, "BLOCK_BYTES", 2**20), value_range, columns) == plain
        tiny = outcome((sheet, "BLOCK_BYTES", 1), value_range, columns)
        assert tiny == plain or type(tiny) is type(plain) is str  # Either of two faults may show.
        return plain

    return every_way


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
        ("day,name,seller,buyer\n1,Al,0.1,0.2\n,Mean,0.1,0.2\n", "line 3: this row looks like"),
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
    (tmp_path / "v.csv").write_text("seller,buyer\n" + "0,1\n" * 4)
    with pytest.raises(InputError, match="limit of 3 rounds"):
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


@given(st.lists(cell.filter(lambda text: re.fullmatch(r"[-+0-9./eE]+", text)), min_size=1))
def test_cells_of_one_pattern_keep_their_own_values(read, cells):
    numbers = {}
    for text in cells:
        with suppress(ValueError, ZeroDivisionError):
            numbers[text] = (F(text) + 10**6) / (2 * 10**6)
    numbers = {text: value for text, value in numbers.items() if 0 <= value <= 1}
    text = "seller,buyer\n0,0.0\n" + "".join(f"{cell},{cell}\n" for cell in numbers)
    assert read(text, (-(10**6), 10**6))[1:] == [(value, value) for value in numbers.values()]


def test_a_long_file_is_read_by_compiled_code_too(tmp_path):
    cells = [f"{n**7 % 10 ** (n % 23)}e-22" if n % 3 else f"{n}/{n + 7}" for n in range(12_000)]
    path = tmp_path / "v.csv"
    path.write_text("seller,buyer\n" + "".join(f"{text},1\n" for text in cells))
    assert reader.read_valuations(path).pairs() == [(F(text), 1) for text in cells]


BY_TRADER = {"side_column": "Role", "value_column": "value", "round_column": "pair"}


@pytest.mark.parametrize(
    "text",
    [
        "pair,role,value\n1,seller,0.1\n1,buyer,0.6\n2,seller,0.25\n2,buyer,1\n",
        "Trial\nVALUE;Pair;role\n1;10;B\n0,6;9.0;b\n\n0,25;10;S\n0,1;9;s\n",
        "pair,role,value\nMon,Buyer,0.6\nFri,Buyer,1\nFri,Seller,1/4\nMon,Seller,0.1\n",
    ],
)
def test_one_row_for_each_trader(read, text):
    assert read(text, **BY_TRADER) == CLEAN


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("1,s,0\n1,b,1\n2,b,1\n", "line 4: round '2' has no seller"),
        ("1,s,0\n1,b,1\n1,s,1\n", "line 4: round '1' has a second seller"),
        ("1,s,0\n1,broker,1\n", "line 3, Role: expected seller or buyer, found 'broker'"),
        ("1,b,0\n1,s,2\n", "line 3, value: 2 is outside"),
        ("1,s,0\n,b,1\n", "line 3, pair: the cell is empty"),
    ],
)
def test_bad_rows_of_traders(read, body, message):
    assert message in read("pair,role,value\n" + body, **BY_TRADER)


def test_the_api_is_told_its_own_arguments(read):
    text = "seller,buyer,cost,wtp\n0,1,0.1,0.6\n1,0,0.25,1\n"
    assert read(text).endswith("give seller_column='cost', buyer_column='wtp'")
    assert read(text, seller_column="cost", buyer_column="WTP") == CLEAN
    assert read(text, seller_column="seller", buyer_column="buyer") == [(0, 1), (1, 0)]
    assert "column 'buyer' may only number" in read(text, seller_column="cost")
    assert "two purposes" in read(text, seller_column="cost", buyer_column="Cost")
    assert "not both" in read(text, seller_column="cost", side_column="seller")


@pytest.mark.parametrize("others", ["seller_id,buyer_id", "period,price", "seller_age,note"])
def test_other_columns_cast_no_doubt_on_whole_numbers(read, others):
    assert read(f"seller,buyer,{others}\n10,60,1,2\n25,100,3,4\n", (0, 100)) == CLEAN
