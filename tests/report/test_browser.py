"""The page in Chromium. Without it these skip, unless GAMECERT_REQUIRE_BROWSER is set."""

import importlib.util
import os
import re
import shutil

import pytest

from gamecert.audit.catalogue import catalogue, with_repairs
from gamecert.audit.run import audit
from gamecert.report.build import exhibit_modules
from gamecert.report.exhibit import Gallery, collect
from gamecert.report.index import report_html
from gamecert.report.model import Report

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 844}

CONTRAST = """elements => {
  const parts = colour => colour.match(/[\\d.]+/g).map(Number);
  const light = rgb => rgb.slice(0, 3).map(v => ((v / 255 + .055) / 1.055) ** 2.4)
    .reduce((sum, v, i) => sum + v * [.2126, .7152, .0722][i], .05);
  const paper = parts(getComputedStyle(document.body).backgroundColor);
  return elements.map(element => {
    const style = getComputedStyle(element), [r, g, b, alpha = 1] = parts(style.backgroundColor);
    const behind = light([r, g, b].map((v, i) => alpha * v + (1 - alpha) * paper[i]));
    const ink = light(parts(style.color));
    return Math.max(ink / behind, behind / ink);
  });
}"""

LABELS = """figures => figures.map(svg => {
  const frame = svg.getBoundingClientRect(), texts = [...svg.querySelectorAll("text")];
  const scale = frame.width / svg.viewBox.baseVal.width;
  const outside = box => box.left < frame.left - 2 || box.right > frame.right + 2;
  return [
    frame.right,
    Math.min(...texts.map(text => scale * parseFloat(getComputedStyle(text).fontSize))),
    texts.filter(text => outside(text.getBoundingClientRect())).map(text => text.textContent),
  ];
})"""


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (program and importlib.util.find_spec("playwright")):
        stop = pytest.fail if os.environ.get("GAMECERT_REQUIRE_BROWSER") else pytest.skip
        stop("needs Chromium on the PATH, and Playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def pages(tmp_path_factory, small_paper, declared):
    folder, gallery = (
        tmp_path_factory.mktemp("pages"),
        collect(exhibit_modules(catalogue().audited, [], False, []), 0, lambda *_: 0),
    )
    assert gallery.failed == {}
    papers = catalogue()
    hiding = with_repairs(papers.claims, ["trade.thm4.hiding"])
    texts = {
        "papers": report_html(declared, gallery),
        "hiding": report_html(Report(audit(papers, hiding), papers), Gallery()),
        "small": report_html(Report(audit(small_paper), catalogue(small_paper)), Gallery()),
    }
    for name, text in texts.items():
        (folder / f"{name}.html").write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def visit(browser, pages):
    """Opens a page offline. It must raise no error, and ask for nothing but itself."""
    trouble, opened = [], []

    def open_page(name, anchor="", **options):
        address = (pages / f"{name}.html").as_uri()
        page = browser.new_page(**{"viewport": DESKTOP, "offline": True} | options)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda r: r.url.startswith(address) or trouble.append(r.url))
        page.goto(address + anchor)
        opened.append(page)
        return page

    yield open_page
    for page in opened:
        page.close()
    assert trouble == []


def shown(page):
    return page.locator(".claim:visible").evaluate_all("claims => claims.map(claim => claim.id)")


def test_the_first_screen_has_every_theorem_and_every_link_has_one_target(visit, declared):
    page = visit("papers")
    bottoms = page.locator(".lead, .theorems tbody tr, .paper .leading li").evaluate_all(
        "rows => rows.map(row => row.getBoundingClientRect().bottom)"
    )
    assert len(bottoms) == 1 + 14 + 7
    assert max(bottoms) <= DESKTOP["height"]
    ids = page.locator("[id]:not(.exhibit *)").evaluate_all("all => all.map(one => one.id)")
    links = page.locator("a[href^='#']").evaluate_all("all => all.map(a => a.getAttribute('href'))")
    assert len(ids) == len(set(ids))
    assert {link[1:] for link in links} <= set(ids)
    assert page.locator(".exhibit svg:visible").count() == 5


def test_the_first_screen_speaks_the_papers_language(visit):
    text = visit("papers").locator("[id=':summary']").inner_text()
    assert not re.search(r"\b(thm|eq|lemma)\d", text)
    assert "Equation 6. The printed sets give" in text and "arXiv:2210.06846v2" in text
    assert text.count("WRaE") == text.count("welfare regret at equilibrium (WRaE)") == 1
    assert "were not checked in this run" in text
    ticked = re.findall(r"^Theorem (\d)\..*✓", text, re.MULTILINE)
    assert ticked == ["1", "2", "5", "6", "8"]  # the market paper's with a formal statement


def test_a_finding_has_its_parts_in_order_and_the_machine_s_text_folded(visit):
    finding = visit("hiding", "#finding:trade.thm4.hiding").locator(".finding")
    labels = ["Printed", "Our reading", "Counterexample", "Repair", "Effect", "Evidence"]
    assert finding.locator("dt").all_inner_texts() == labels
    # The long pair and a short one trade in the hidden block, and one pair of eight elsewhere.
    text = finding.locator(".counterexample").text_content()
    assert "the chance of a trade under S0 is 1/4, and that under S1 is 1/8" in text
    for part in (".printed", ".repair"):
        assert "⋃" in finding.locator(part).text_content()
    assert finding.locator("pre").count() == 1 and not finding.locator("pre").is_visible()


def test_a_theorem_lists_its_own_repairs(visit):
    page = visit("papers")

    def repairs(id):
        links = page.locator(f"[id='{id}'] a[href^='#finding:']").all()
        return {link.get_attribute("href").partition(":")[2] for link in links}

    assert {"trade.eq21", "trade.eq11"} <= repairs("trade.thm6")
    assert repairs("market.thm4") == set()


def test_set_minus_is_the_sign_that_fonts_have(visit):
    text = visit("papers").locator("main").text_content()
    assert "\N{SET MINUS}" in text and "\u29f5" not in text


def test_on_a_phone_each_figure_fits_and_can_be_read(visit):
    page = visit("papers", viewport=PHONE)
    figures = page.locator("figure svg:visible").evaluate_all(LABELS)
    assert len(figures) == 5
    for right, least, clipped in figures:
        assert right <= PHONE["width"] and least >= 10 and clipped == []
    assert page.locator(".proof-graph li:visible").count() > 50


@pytest.mark.parametrize("name", ["papers", "small"])
def test_a_phone_does_not_scroll_sideways(visit, name):
    page = visit(name, viewport=PHONE)
    page.get_by_text("Open all").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_the_filters(visit):
    page = visit("small")
    page.select_option("[name=kind]", "refuted")
    assert shown(page) == ["toy.eq1"]
    page.select_option("[name=kind]", "open")
    assert shown(page) == ["toy.eq3", "toy.thm10"]
    page.select_option("[name=kind]", "main")
    page.select_option("[name=evidence]", label="steps checked, argument not checked")
    assert shown(page) == ["toy.thm1", "toy.thm2"]
    page.fill("input[type=search]", "the  VARIANCE")
    assert shown(page) == ["toy.thm1"]
    page.click("text=Reset")
    assert len(shown(page)) == 9
    page.fill("input[type=search]", "thm1")
    assert shown(page) == ["toy.thm1"]


def test_a_search_matches_the_phrase_and_back_returns_to_it(visit, declared):
    page = visit("papers")
    page.fill("input[type=search]", "Lemma 3")
    page.select_option("[name=paper]", "trade")
    found = shown(page)
    assert "trade.lemma3" in found and len(found) < 8
    assert all("Lemma 3" in str(declared.entries[id].heading) for id in found)
    page.click("[id='trade.lemma3'] > summary")
    link = page.locator("[id='trade.lemma3'] a[href='#trade.lemma2']")
    link.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    link.click()
    assert page.locator("[id='trade.lemma2'] > dl").is_visible()
    page.go_back()
    page.wait_for_function("document.forms[0].words.value")
    assert shown(page) == found and page.evaluate("scrollY") == place


def test_every_box_opens_its_claim_and_the_legend_has_every_sign(visit):
    page = visit("papers")
    boxes = page.locator(".graph a").evaluate_all(
        "all => all.map(a => [a.getAttribute('href'), a.dataset.id, a.children[2].textContent])"
    )
    legend = page.locator(".legend").inner_text()
    assert boxes and all(link == f"#{id}" and sign in legend for link, id, sign in boxes)


def test_a_node_opens_its_claim_even_if_that_is_filtered_out(visit):
    page = visit("small")
    page.select_option("[name=kind]", "open")
    page.click(".graph a[data-id='toy.eq1']")
    details = page.locator("[id='toy.eq1'] > dl")
    details.wait_for()
    assert 0 < details.bounding_box()["y"] < DESKTOP["height"]
    for text in ("= 1/2", "0 ≤ x ≤ 1", "certificates/toy.eq1.json", "gamecert claim toy.eq1"):
        assert text in details.inner_text()


def test_formulas_are_typeset_and_markup_is_text(visit):
    page = visit("small", "#toy.eq1.repaired")
    top, bottom = (n.bounding_box() for n in page.locator("[id='toy.eq1.repaired'] mfrac mn").all())
    assert top["y"] + top["height"] <= bottom["y"]
    assert page.title() == "Audit of small_paper.py"
    assert (
        page.locator("main :is(img, script, i, u, [href^=javascript], math [style])").count() == 0
    )
    assert "</math><img\xa0src=y>" in page.locator("[id='toy.markup']").text_content()


@pytest.mark.parametrize(("scheme", "paper"), [("light", "255, 255, 255"), ("dark", "21, 23, 26")])
def test_text_has_enough_contrast(visit, scheme, paper):
    page = visit("small", color_scheme=scheme)
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == f"rgb({paper})"
    assert min(page.locator(".badge, a, dt, p, pre, .chip span").evaluate_all(CONTRAST)) >= 4.5


def test_print_is_light_has_the_statements_and_needs_no_script(visit):
    page = visit("small", color_scheme="dark", java_script_enabled=False)
    assert len(shown(page)) == 9 and not page.locator("form").is_visible()
    assert page.locator("[id='toy.eq1']").bounding_box()["height"] < 60
    page.emulate_media(media="print")
    assert page.locator("[id='toy.eq1']").bounding_box()["height"] > 100
    for evidence in ("pre", "a[href^=certificates]", "dd:has-text('replayed')"):
        assert page.locator(f"[id='toy.eq1'] {evidence}").is_visible()
    assert not page.locator("nav").is_visible()
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(26, 26, 27)"
