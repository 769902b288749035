"""The page in Chromium. Without it these skip, unless GAMECERT_REQUIRE_BROWSER is set."""

import importlib.util
import os
import shutil

import pytest

from gamecert.audit.catalogue import catalogue
from gamecert.audit.run import audit
from gamecert.report.build import exhibit_modules
from gamecert.report.exhibit import Gallery, collect
from gamecert.report.index import report_html
from gamecert.report.model import Report

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}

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
    texts = {
        "papers": report_html(declared, gallery),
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
    bottoms = page.locator(".lead, .theorems tbody tr, .paper dt:first-child").evaluate_all(
        "rows => rows.map(row => row.getBoundingClientRect().bottom)"
    )
    assert len(bottoms) == 1 + len(declared.theorems) + len(declared.papers)
    assert max(bottoms) <= DESKTOP["height"]
    ids = page.locator("[id]:not(.exhibit *)").evaluate_all("all => all.map(one => one.id)")
    links = page.locator("a[href^='#']").evaluate_all("all => all.map(a => a.getAttribute('href'))")
    assert len(ids) == len(set(ids))
    assert {link[1:] for link in links} <= set(ids)
    assert page.locator(".exhibit svg").count() == 5


@pytest.mark.parametrize("name", ["papers", "small"])
def test_a_phone_does_not_scroll_sideways(visit, name):
    page = visit(name, viewport=PHONE)
    page.get_by_text("Open all").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_the_filters(visit):
    page = visit("small")
    page.check("input[value=refuted]")
    assert shown(page) == ["toy.eq1"]
    page.check("input[value=open]")
    assert shown(page) == ["toy.eq3", "toy.thm10"]
    page.check("input[value=holds]")
    page.select_option("select", "conditional")
    assert shown(page) == ["toy.thm1", "toy.thm2"]
    page.fill("input[type=search]", "VARIANCE coins")
    assert shown(page) == ["toy.thm1"]


def test_a_node_opens_its_claim_even_if_that_is_filtered_out(visit):
    page = visit("small")
    page.check("input[value=open]")
    page.click(".graph a[data-id='toy.eq1']")
    details = page.locator("[id='toy.eq1'] > dl")
    details.wait_for()
    assert 0 < details.bounding_box()["y"] < DESKTOP["height"]
    for text in ("x = 1/2", "0 ≤ x ≤ 1", "certificates/toy.eq1.json", "gamecert claim toy.eq1"):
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
    assert not page.locator("nav").is_visible()
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(26, 26, 27)"
