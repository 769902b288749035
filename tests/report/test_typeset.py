import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from gamecert.audit.catalogue import load
from gamecert.report.typeset import markdown, plain, prose

PIECES = [
    *"$$$${}{}^_&<>\"'`*[]()|#!\\ x1-\x1b\n", "<b>", "</math>", "&#x3c;", "&lt;", "&#xD800;",
    r"\text{", r"\href{javascript:a}", r"\style{a:b}", r"\class{c}", r"\frac", r"\sqrt",
    r"\color{\" onclick=\"}", r"\hspace{", r"\operatorname{", r"\unicode{x3c}", r"\left(",
]  # fmt: skip
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@given(TEXTS, TEXTS)
def test_no_text_makes_a_tag_or_an_attribute_of_its_own(outside, inside):
    html = re.sub('<span class="glued">|</span>', "", prose(f"{outside} $a{inside}b$."))
    for name, attributes in re.findall(r"<(\w+)([^>]*)>", html):
        assert name in ("code", "sup") or re.fullmatch("m[a-z]+", name)
        assert re.fullmatch(r'( [a-z]+="[\w.-]*")*', attributes)
        assert not re.search(r" (on\w+|href|style|class|id)=", attributes)
    well_formed = re.sub(r"[\x00-\x1f\ud800-\udfff]", "", html)
    ElementTree.fromstring(f"<p>{well_formed}</p>")


@given(TEXTS)
def test_markdown_and_the_terminal_get_text_only(text):
    tokens = MarkdownIt("commonmark").parseInline(markdown(text))[0].children
    assert {token.type for token in tokens} <= {"text", "code_inline"}
    assert plain(text).isprintable()


@pytest.mark.parametrize(
    ("latex", "linear"),
    [
        (r"$\frac{\alpha}{2} \le x^2$", "α/2 ≤ x^2"),
        (r"$\frac{a + b}{2c} = -1$", "(a + b)/(2c) = −1"),
        (r"$5\sqrt{T \ln T}$", "5√(T ln T)"),
        (r"$\frac{1}{2} x$", "(1/2)x"),
        (r"$x / \frac{a}{b}$", "x/(a/b)"),
        (r"$\frac{a}{b}^2$", "(a/b)^2"),
        (r"$2^{k - 1} a_i b$", "2^(k − 1) a_i b"),
        (r"$\binom{k}{j}$", "(k choose j)"),
        ("between $5 and $6", "between $5 and $6"),
        (r"$\frac{$", "\\frac{"),
    ],
)
def test_a_formula_on_one_line_means_the_same(latex, linear):
    assert plain(latex) == linear


def test_a_power_in_plain_text_is_raised_and_one_in_code_is_not():
    assert prose("2^(k/4) `a^(b)`") == "2<sup>k/4</sup> <code>a^(b)</code>"


def test_an_id_becomes_a_link():
    assert prose("By a.b, not a.c.", {"a.b"}) == 'By <a href="#a.b">a.b</a>, not a.c.'


def test_every_formula_of_the_papers_is_typeset():
    for id, claim in load().items():
        heading = claim.heading
        texts = heading.title, heading.statement, heading.printed, heading.effect, *heading.remarks
        for text in texts:
            assert not re.search(r"\$|\\[a-zA-Z]|[\x00-\x1f]", prose(text)), (id, text)
