import json
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms.market.model import Independent, Joint, Market
from gamecert.core.errors import InputError
from instances.market.document import make_market, parse_market
from instances.market.file import read_market, write_market
from tests.algorithms.market import oracle

TOML = """\
sellers = ["maps", "rain"]
buyers = ["north", "south"]
alpha = 0.1

[gain]
south = [0, 1e-3, 0.123_456_789_012_345_678_901, -2]
north = { "rain + maps" = 0.6, maps = 0.4, rain = "1/3" }

[[externality]]
from = "south"
to = "north"
loss = [0, 0.1, 0, 0.2]

[[externality]]
from = "north"
to = "south"
[externality.joint]
maps = [0, 1, 2, 3]
rain = { maps = 4, rain = 5, "maps+rain" = 6, none = 7 }
"maps+rain" = [0, 0, 0, 9]
"""
F = Fraction
MARKET = Market(
    ((0, F(2, 5), F(1, 3), F(3, 5)), (0, F(1, 1000), F(123456789012345678901, 10**21), -2)),
    {
        (1, 0): Independent((0, F(1, 10), 0, F(1, 5))),
        (0, 1): Joint(((0, 0, 0, 0), (0, 1, 2, 3), (7, 4, 5, 6), (0, 0, 0, 9))),
    },
    F(1, 10),
    ("north", "south"),
    ("maps", "rain"),
)
JSON = '{"sellers": ["s"], "buyers": ["b"], "gain": {"b": [0, 0.10000000000000000001]}}'


@pytest.fixture
def read(tmp_path):
    def run(text, name="market.toml"):
        (tmp_path / name).write_bytes(text.encode())
        return read_market(tmp_path / name)

    return run


@pytest.mark.parametrize("text", [TOML, "\ufeff" + TOML.replace("\n", "\r\n\r\n")])
def test_numbers_mean_what_is_written(read, text):
    assert read(text) == MARKET


@pytest.mark.parametrize("name", ["market.JSON", "market.txt"])
def test_json_decimals_are_exact(read, name):
    assert read(JSON, name).gains == ((0, F(10**19 + 1, 10**20)),)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("alpha", "Alpha", "unknown key 'Alpha'; did you mean 'alpha'"),
        ("loss =", "los =", "externality 1: unknown key 'los'; did you mean 'loss'"),
        ('to = "north"', 'to = "nort"', "externality 1: unknown buyer 'nort'"),
        ('to = "north"', 'to = "south"', "externality 1: 'from' and 'to' are both 'south'"),
        (
            '"north"\nto = "south"',
            '"south"\nto = "north"',
            "externality 2: .* given twice, first as externality 1",
        ),
        ("[0, 0.1, 0, 0.2]", "[0, 0.1, 0]", "externality 1: loss: expected 4 entries.* found 3"),
        ("[0, 1, 2, 3]", "[0, 1]", "externality 2: joint: order 'maps': expected 4 entries"),
        ("loss = [0, 0.1, 0, 0.2]", "", "exactly one of"),
        ("maps = 0.4, ", "", "gain: buyer 'north': the order 'maps' is missing"),
        ("maps = 0.4", '"maps+rain" = 0.4', "'maps\\+rain' is given twice"),
        ("maps = 0.4", '"maps+maps" = 0.4', "names a seller twice"),
        ("maps = 0.4", "map = 0.4", "unknown seller 'map'"),
        ("south = [", "west = [", "gain: unknown buyer 'west'"),
        ('"south"]', '"south", "east"]', "gain: the buyer 'east' is missing"),
        ('"south"]', '"north"]', "buyers: 'north' is given twice"),
        ('"south"]', '"\\u001b[2J"]', "buyers: .*printable"),
        ('["maps", "rain"]', "[]", "sellers: expected from 1 to 20"),
        ('["maps", "rain"]', '["maps", "none"]', "would read as an order"),
        (
            '["maps", "rain"]',
            json.dumps([f"s{k}" for k in range(20)]),
            "the order 's0' is missing|unknown seller",
        ),
        ("1e-3", "nan", "buyer 'south': order 'maps': 'nan' is not a number"),
        ("1e-3", "-inf", "not a number"),
        ("1e-3", "true", "expected a number"),
        ("1e-3", '"1/0"', "divides by zero"),
        ("1e-3", '"0,5"', "not a number"),
        ("1e-3", "1e999999999", "exponent"),
        ("1e-3", "1979-05-27", "expected a number"),
        pytest.param("1e-3", "9" * 500, "more than 400 digits", id="long"),
        pytest.param("1e-3", "9" * 5000, "digits", id="longer"),
        pytest.param("1e-3", "0x" + "f" * 9000, "more than 400 digits", id="hexadecimal"),
        pytest.param("1e-3", "[" * 9000, "nested too deeply", id="deep"),
        pytest.param(TOML, "", "the key 'sellers' is missing", id="empty"),
        pytest.param(TOML, TOML[:90], "not valid TOML", id="truncated"),
        pytest.param(TOML, JSON[:-1], "not valid JSON.*line 1", id="truncated JSON"),
        pytest.param(TOML, JSON[:-1] + ', "buyers": []}', "'buyers' is given twice", id="twice"),
        pytest.param(TOML, JSON.replace("[0,", "[NaN,"), "'NaN' is not a number", id="NaN"),
        pytest.param(TOML, '{"a":' * 9000, "nested too deeply", id="deep JSON"),
    ],
)
def test_an_error_names_the_file_the_place_and_the_cause(read, old, new, message):
    assert old in TOML
    with pytest.raises(InputError, match=rf"market\.toml: .*({message})"):
        read(TOML.replace(old, new, 1))


@settings(max_examples=25)
@given(
    oracle.markets("differences of 10^-40", [(2, 2), (2, 4)]),
    st.lists(
        st.text('a .="\\[]#é名😀', min_size=1).map(str.strip).filter(bool),
        min_size=2,
        max_size=2,
        unique=True,
    ),
    st.sampled_from(["toml", "json"]),
)
def test_a_written_market_reads_back(tmp_path, market, names, kind):
    path = tmp_path / f"market.{kind}"
    write_market(replace(market, buyer_names=names), path, comment="two\nlines")
    back = read_market(path)
    assert (list(back.buyer_names), back.alpha) == (names, market.alpha)
    assert list(map(list, back.gains)) == market.gains
    for pair, table in market.externality.items():
        assert np.array_equal(back.externality[pair].losses, table.losses)


def test_a_market_with_no_file_form_is_not_written(tmp_path):
    with pytest.raises(InputError, match="expected 4 entries"):
        write_market(Market([[0, 1, 2]], {}), tmp_path / "market.toml")
    assert not list(tmp_path.iterdir())


@settings(max_examples=200)
@given(
    st.integers(0, len(TOML)), st.integers(0, 12), st.text('[]{}=",.\n+-e019 amnorth\\', max_size=6)
)
def test_a_damaged_file_is_read_or_refused(read, start, length, patch):
    try:
        market = read(TOML[:start] + patch + TOML[start + length :])
    except InputError as error:
        assert "market.toml: " in str(error)
    else:
        assert set(map(len, market.gains)) == {2 ** len(market.seller_names)}


@given(
    st.sampled_from(["sellers", "buyers", "gain", "alpha", "externality"]),
    st.recursive(
        st.sampled_from([None, True, 0, "s", "b", "1/2"]),
        lambda inner: (
            st.lists(inner, max_size=2)
            | st.dictionaries(st.sampled_from(["b", "s", "from", "to", "loss", "joint"]), inner)
        ),
    ),
)
def test_any_value_under_any_key_is_read_or_refused(key, value):
    try:
        market = parse_market(json.loads(JSON) | {key: value})
    except InputError as error:
        assert str(error)
    else:
        assert len(market.gains[0]) == 2


def test_make_market_takes_arrays_strings_and_names():
    market = make_market(
        np.array([[0, 0.1], [0, 0.7]], np.float32),
        {(np.int64(0), 1): np.eye(2, dtype=np.int8), ("buyer2", "buyer1"): {"seller1": "1/3"}},
        "1/2",
    )
    assert market.gains == ((0, F(1, 10)), (0, F(7, 10)))
    assert market.externality == {
        (0, 1): Joint(((1, 0), (0, 1))),
        (1, 0): Independent((0, F(1, 3))),
    }
    assert make_market({"ann": {"maps": 1}}, sellers=["maps"]).buyer_names == ("ann",)


@pytest.mark.parametrize(
    "arguments",
    [
        ([],),
        (5,),
        ([[0, 1, 2]],),
        ([[0, 1], [0]],),
        ([[0, 1]] * 2, {(0, 2): [0, 1]}),
        ([[0, 1]] * 2, {0: [0, 1]}),
        ([[0, 1]] * 2, {(0, 1): 3}),
        ([[0, 1]] * 2, [[0, 1]]),
        ([[0, 1]] * 2, {(0, 1): [0, 1], ("buyer1", 1): [0, 1]}),
        ([[0, np.inf]],),
    ],
)
def test_make_market_refuses_what_is_no_market(arguments):
    with pytest.raises(InputError):
        make_market(*arguments)
