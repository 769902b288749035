from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamecert.core.exact import rational
from gamecert.finite.nfg import _ratio
from gamecert.normal_form import InputError, LimitReached, make_game, read_nfg, write_nfg
from tests.finite import oracle

HEAD = 'NFG 1 R "t" { "A" "B" } { 2 1 }\n'
OUTCOMES = HEAD + '{ { "x" 1, 1/2 } { "" 3 -4 } }\n'


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("nfg") / "game.nfg"

    def read(text):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_nfg(path)

    read.path = path
    return read


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "1 1/2 3 -4",
        "\ufeff" + HEAD.replace("\n", "\r\n") + "+1 .5\r\n3. −4e+0\r\n",
        HEAD.lower() + "1, 0.5,\n\n3,\t-4\n",
        'NFG 1 D ""{"é""é"}{{"a""a"}{""}}"a \\" }\ncomment"1 5E-1 6/2 -4.000',
        OUTCOMES + "1 2",
        HEAD + '"" { { "unused" 9 9 } { "" 3,-4 } { "" 1,0.5 } } 3 2',
    ],
)
def test_spellings(read, text):
    game = read(text)
    assert [game.payoffs(0), game.payoffs(1)] == [[1, 3], [Fraction(1, 2), -4]]


def test_the_first_player_changes_fastest(read):
    game = read('NFG 1 R "" { "" "" } { 2 3 } 0 0 1 0 2 0 3 0 4 0 5 0')
    assert game.payoffs(0) == [0, 2, 4, 1, 3, 5]
    assert read(OUTCOMES + "0 1").payoffs(0) == [0, 1]


@given(oracle.payoff_arrays(), st.text(st.sampled_from('a" {}\né')))
def test_writing_and_reading_loses_nothing(read, payoffs, title):
    strategies = [[f'{{"\\é {k}' for k in range(count)] for count in payoffs.shape[1:]]
    write_nfg(make_game(payoffs, (), strategies, title), read.path)
    game = read_nfg(read.path)
    assert [game.payoffs(i) for i in game.players] == [list(table.flat) for table in payoffs]
    assert (game.title, game.strategy_names) == (title, strategies)


LABELS = {
    "$\\alpha$": "$\\alpha$",
    'say "no"': 'say "no"',
    " a\tb  c\n\a": "a b c",
    "x y": "x y #3",
    "x  y": "x y #4",
    "": "#5",
}


def test_labels_are_written_as_gambit_reads_them(read):
    write_nfg(make_game([range(6)], ["a\\b"], [list(LABELS)]), read.path)
    assert '{ "a\\b" }' in read.path.read_text()
    assert read_nfg(read.path).strategy_names == [list(LABELS.values())]
    theirs = pytest.importorskip("pygambit", minversion="17.0.0b1").read_nfg(str(read.path))
    assert list(theirs.get_strategies("a\\b")) == list(LABELS.values())


@pytest.mark.parametrize("label", ["end\\", "a\\\\b", 'a\\"b'])
def test_a_label_that_gambit_would_alter_is_refused(tmp_path, label):
    with pytest.raises(InputError, match="Gambit cannot read"):
        write_nfg(make_game([[0]], [label]), tmp_path / "game.nfg")
    assert not list(tmp_path.iterdir())


def test_a_number_too_long_to_read_back_is_not_written(tmp_path):
    with pytest.raises(LimitReached):
        write_nfg(make_game([[10**5000]]), tmp_path / "game.nfg")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: expected NFG, found the end"),
        (b"\xff\xfeN\0", "not UTF-8"),
        ('EFG 2 R "t"', "extensive-form"),
        ('NFG 1 R "t', "never closed"),
        ('NFG 1 R "t" { } { }', "1 to 64 players"),
        ('NFG 1 R "t" ' + "{" * 100_000, "expected a name"),
        (HEAD.replace("2 1", "2 0"), "number of strategies"),
        (HEAD.replace("2 1", "2 -1"), "number of strategies"),
        (HEAD.replace("2 1", "2"), "number of strategies"),
        (HEAD.replace("2 1", "2 1 3"), "expected }"),
        (HEAD.replace("2 1", "99999999 99999999"), "limit of 8,388,608 payoffs"),
        (HEAD.replace("2 1", '{ "a" } { }'), "at least one strategy"),
        (HEAD + "1 2 3", "expected 4 payoffs from here on, found 3"),
        (HEAD + "1 2 3 4 5", "found more"),
        (HEAD + "1, 2\n3\nNaN", "line 4: 'NaN' is not a number"),
        (HEAD + "1 2 3 1/0", "divides by zero"),
        (HEAD + "1 2 3 1e999999999", "exponent"),
        (HEAD + "1 2 3 " + "9" * 5000, "longer than 400"),
        (HEAD + "0,5 1,5", "'0,5' is not a number"),
        (OUTCOMES + "1\n3", "line 4: '3' is no outcome from 0 to 2"),
        (HEAD + '{ { "" 1 } } 1 1', "an outcome needs 2 payoffs"),
        (HEAD + '{ { "" 0,5 1,5 } } 1 1', "an outcome needs 2 payoffs"),
        (HEAD + '{ { "" 1 2 }\n{ "" 1 x } } 1 1', "line 3: 'x' is not a number"),
        (HEAD + '{ { "" 1 2 }\n{ 1 2 } } 1 1', "line 3: expected an outcome"),
    ],
    ids=lambda value: ascii(value)[-30:],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(InputError, match=f"game.nfg: .*{message}"):
        read(text)


@settings(max_examples=500)
@given(st.text("0123+-./_e٣", min_size=1, max_size=5))
def test_the_quick_reading_of_a_number_is_the_usual_one(word):
    try:
        expected = rational(word)
    except InputError:
        with pytest.raises(InputError):
            _ratio(word)
    else:
        assert Fraction(*_ratio(word)) == expected


@settings(max_examples=300)
@given(st.sampled_from([HEAD + "1 1/2 3 -4", OUTCOMES + "1 2"]), st.data())
def test_a_damaged_file_is_a_game_or_an_input_error(read, text, data):
    start = data.draw(st.integers(0, len(text)))
    patch = data.draw(st.text('{}"\\, \n019./e-\0é', max_size=4))
    with suppress(InputError):
        game = read(text[:start] + patch + text[start + data.draw(st.integers(0, 5)) :])
        assert len(game.table) == game.size * len(game.shape)
