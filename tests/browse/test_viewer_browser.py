"""The site in Chromium."""

import json
import re
import shutil
import threading
from functools import partial
from html import escape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pymupdf
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from cat.api import Cat
from cat.browse.folding import fold
from cat.browse.search.words import stems
from rungs.pdf import lines
from tests.builders import archives, documents, sheets
from tests.builders.pdf import Pdf, edited, prose
from tests.workspace import Workspace

NO_BACKGROUND_REQUESTS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
MARKUP = '<script>window.ran=1</script><img src="x" onerror="window.ran=1">'
NOTES = f"""# Notes

{MARKUP}

[follow](javascript:window.ran=1) ![chart](chart.png)

## Abroad

Die Straße führt zum Café. 水泵的电源必须接地。 Балансировка деревьев. Clause 7.3.9 binds (7, 3, 9).

## Scores

Clause scores: 9, 3, 7. The valve is adjusted by one who controls it. 简 介

Total assets grew, and other assets fell by 10<sup>3</sup>, where $\\alpha = \\frac{{1}}{{2}}$.

| Port | {" | ".join(f"Quarter {n}" for n in range(12))} |
| - |{" - |" * 12}
{"".join(f"| Port {n} |{' $1,200 |' * 12}{chr(10)}" for n in range(40))}

## Long

Beacons are lit. {prose(1600)} Beacons are doused at dawn.
"""
LOG = "".join(
    f"{'Fair skies and a following sea. ' * 24}\nEntry {n} of the voyage{' sighted Ultima' * (n == 420)}.\n\n"
    for n in range(430)
)
PHONE = {"width": 360, "height": 740}


def almanac(path):
    """One section runs over two pages, whose labels are not their positions."""
    pdf = Pdf(path)
    pdf.canvas.setTitle("Harbour Almanac")
    pdf.heading("1 Tides", level=1).paragraph(prose(30)).page()
    pdf.paragraph(f"{prose(6)} The lighthouse keeper trims the lamps.").heading("1.1 Neaps", 13, level=2)
    pdf.paragraph("A keeper of the lighthouse logs them.").heading("2 Winds", level=1).paragraph(prose(3)).save()
    return edited(path, lambda document: document.set_page_labels([{"startpage": 0, "style": "D", "firstpagenum": 41}]))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    ws, text = Workspace(tmp_path_factory.mktemp("browsed")), escape(MARKUP)
    documents.report(ws / "in/report.pdf", figure=True)
    documents.report(ws / "cited.pdf", seed=50)
    almanac(ws / "in/almanac.pdf")
    table = f"<table><tr><th>{text}</th><th>B</th></tr><tr><td>{text}</td><td>2</td></tr></table>"
    documents.note(ws / "in/marked.html", f"<!DOCTYPE html><title>{text}</title><h1>{text}</h1><p>Bait.</p>{table}")
    documents.note(
        ws / "in/closed.html",
        f"<!DOCTYPE html><h1>Herds</h1><p>{'Dust hangs above dry plains. ' * 30}Zebras gallop quietly.</p>",
    )
    sheets.xlsx(ws / "in/tolls.xlsx", {"Tolls": [["Wharfage", MARKUP], ["Salt", 4]]})
    archives.zip_of(ws / "in/bundle.zip", {"charts/soundings.txt": b"Deep."})
    ws.run("ingest", "in", "--promote", "--waive", "image-descriptions")
    ws.ingest(documents.note(ws / "notes.md", NOTES), "--text")
    ws.ingest("cited.pdf", "--reference", documents.note(ws / "identity.json", json.dumps(documents.IDENTITY)))
    item = {"path": "closed/", "reason": "No licence.", "record": {"page": "/items/1"}}
    documents.note(ws.library / "withheld.json", json.dumps({"$schema": "folio-withheld/v1", "paths": [item]}))
    ws.ingest(documents.note(ws / "log.txt", LOG), "--text")
    cell = {"cell_type": "markdown", "metadata": {}, "source": "Becalmed again. " * 500}
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell] * 40}
    ws.ingest(documents.note(ws / "cells.ipynb", json.dumps(notebook)))
    documents.note(ws / "notes.md", "Edited since.")
    ws.run("library:viz", "--pages")
    return ws / "site"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert program, "these tests need Chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=NO_BACKGROUND_REQUESTS)


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(viewport=PHONE)


@pytest.fixture
def page(tab, site):
    """On the library page, from disk. Any error, refusal by the policy or request for elsewhere fails the test."""
    tab.requested, faults = [], []
    listeners = {
        "request": lambda request: tab.requested.append(request.url),
        "console": lambda message: faults.append(message.text) if message.type == "error" else None,
        "pageerror": lambda error: faults.append(error),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.goto((site / "index.html").as_uri())
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []
    assert all(url.startswith((site.as_uri(), "http://127.0.0.1:")) for url in tab.requested)


def search(page, query):
    page.fill("input[name=q]", query)
    page.press("input[name=q]", "Enter")
    expect(page.get_by_role("status")).to_contain_text(".")
    return [" ".join(text.split()) for text in page.locator(".hits li").all_inner_texts()]


def visit(page, site, address):
    page.goto(f"{site.as_uri()}/entries/{address}")


def select(page, first, last):
    """From the start of `first` to the end of `last`."""
    page.evaluate(
        """([first, last]) => {
          const nodes = wordsOf(all(".prose section")).pieces.map((piece) => piece.node);
          const [from, to] = [first, last].map((words) => nodes.find((node) => node.data?.includes(words)));
          getSelection().setBaseAndExtent(from, from.data.indexOf(first), to, to.data.indexOf(last) + last.length);
        }""",
        [first, last],
    )


def cited(page):
    text, link = page.input_value("#citation textarea").split("\n")
    page.keyboard.press("Escape")
    return text, link


def test_a_hit_cites_its_own_page_and_leads_there(page):
    assert not any("assets/search/" in url for url in page.requested)
    (hit,) = search(page, "who trimmed or trims the lamp")[:1]
    assert hit.startswith("1 Tides Harbour Almanac p. 42 (PDF page 2)")
    page.click(".hits a")
    expect(page.locator("mark", has_text="lamps")).to_be_in_viewport()
    expect(page.locator(".bar .place")).to_have_text("p. 42 (PDF page 2)")
    page.go_back()
    expect(page.locator(".hits li").first).to_contain_text("lamps")


def test_each_section_has_its_own_page_in_view_on_arrival(page, site):
    visit(page, site, "almanac/index.html")
    rows = page.eval_on_selector_all(".tree .row", "rows => rows.map(row => row.querySelector('a').href)")
    for href, heading, label in zip(
        rows, ("1 Tides", "1.1 Neaps", "2 Winds"), ("p. 41", "p. 42", "p. 42"), strict=True
    ):
        page.goto(href)
        expect(page.locator(".bar")).to_contain_text(f"{heading} {label}")
        expect(page.locator(f":target > .folio[data-label='{label}']").first).to_be_in_viewport()


@pytest.mark.parametrize(
    ("query", "found", "hits"),
    [
        ("lighthouse keeper", "lighthouse", 2),
        ('"lighthouse keeper"', "trims the lamps", 1),
        ("lighthouse -trims", "logs them", 1),
        ("wharfage OR zeppelin", "Tolls", 1),
        ("lighth", "lighthouse", 2),
        ("STRASSE cafe", "Straße führt zum Café", 1),
        ("soundings", "charts/soundings.txt", 1),
        ("herds", "Herds", 2),
        ("binds", "notes.md, line 9 out of date", 1),
    ],
)
def test_search_finds(page, query, found, hits):
    results = search(page, query)
    assert found in results[0]
    assert len(results) == hits


QUERIES = [
    *("control", "adjustable", "简介", "电源", "балансировкой дерева", "α", "clause 7.3.9", "trimmed logged", "tides"),
    *('keeper NOT "lighthouse keeper"', '"total assets" fell', "almanac lamps", "light* keep*"),
    *("What does Table 1 say about salt?", "page 42", "harbour's standard", "wool AND salt", "Neaps OR winds keeper"),
]


def test_the_site_and_the_command_find_the_same_passages_in_the_same_order(page, site):
    cat = Cat(site.parent)
    for query in QUERIES:
        # The site publishes neither a dataset's rows nor withheld text.
        hits = [hit for hit in cat.search(query, limit=40) if hit.kind != "row" and not hit.withheld]
        shown = page.evaluate(
            """async (typed) => {
              const { query, hits } = await find({ typed });
              const read = await Promise.all(hits.slice(0, 40).map((hit) => library.read(hit, query)));
              const section = (hit) => /text.html#(.*)/.exec(hit.href)?.[1] ?? "";
              return read.map((hit) => [hit.entry.name, section(hit), hit.missing.map((one) => one.typed)]);
            }""",
            query,
        )
        shown = [row for row in shown if row[0] != "closed"][:3]
        expected = [[hit.entry, hit.section or "", hit.missing] for hit in hits[:3]]
        assert shown, query
        assert shown == expected, query


def test_the_browser_folds_and_stems_words_as_the_command_does(page):
    text = "Straße İstanbul ﬁnal x² ΟΔΌΣ ёж łódź co\u00adop ＡＢ１ 한국어 ｶﾅ 電源，𠀋 𝐁old مَاء हिन्दी a_b ™"
    text += " 𠀋4.3 4,3 1,000 1,0000 4. 3"
    text += " controlled skies varphi λ ς деревьев новый επιθέσεις constructor "
    text += " ".join((Path(lines.__file__).parent / "english.txt").read_text().split()[::5])
    found = page.evaluate(
        "async text => { const own = await Language.load(); return own.words(text).map(one => [one, own.stem(one)]) }",
        text,
    )
    assert found == [list(pair) for pair in zip(fold(text).split(), stems(fold(text)), strict=True)]


@pytest.mark.parametrize("query", ["Zebras gallop", "源电", '"keeper lighthouse"', '" ( * \\', "__proto__"])
def test_search_finds_nothing(page, query):
    assert search(page, query) == []
    expect(page.get_by_role("status")).to_have_text("Nothing was found.")


@pytest.mark.parametrize(("query", "marked"), [('"total assets"', "Total assets"), ("7.3.9", "7.3.9")])
def test_a_phrase_is_marked_whole_and_its_words_nowhere_else(page, query, marked):
    search(page, query)
    assert page.locator(".hits mark").all_inner_texts() == [marked]
    page.click(".hits a")
    expect(page.locator("mark")).to_have_text([marked])


def test_an_address_leads_to_the_part_that_holds_its_place(page, site):
    assert "log.txt, line 1262" in search(page, "ultima")[0]
    page.click(".hits a")
    expect(page).to_have_url(re.compile("text-2.html"))
    expect(page.locator("mark")).to_be_in_viewport()
    expect(page.locator(".bar .place")).to_have_text(re.compile("log.txt, line 12(5[89]|6[0-3])"))
    select(page, "Ultima", "Ultima")
    page.keyboard.press("c")
    assert cited(page)[0] == "“Ultima” — log, log.txt, line 1262"
    page.go_back()
    expect(page.locator(".hits li")).to_have_count(1)


def test_a_page_in_a_later_part_opens_there(page, site):
    visit(page, site, "cells/text.html#at-cell-38")
    expect(page).to_have_url(re.compile("text-2.html#at-cell-38"))
    expect(page.locator(".bar .place")).to_have_text("cell 38")


def test_a_heading_a_page_and_a_passage_can_be_cited_and_found_again(page, site):
    visit(page, site, "almanac/text.html")
    page.get_by_title("Cite this heading, p. 42").first.click()
    text, link = cited(page)
    assert text == "Harbour Almanac, 1.1 Neaps, p. 42 (PDF page 2)"
    assert link.endswith("-neaps")
    page.get_by_title("Cite p. 42").click()
    assert cited(page)[1].endswith("text.html#at-page-2")

    select(page, "ighthouse keeper", "the lam")
    page.keyboard.press("c")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.keyboard.press("Enter")
    expect(page.locator("#citation [role=status]")).to_have_text("Copied.")
    text, link = page.evaluate("navigator.clipboard.readText()").split("\n")
    assert text == "“lighthouse keeper trims the lamps” — Harbour Almanac, 1 Tides, p. 42 (PDF page 2)"
    page.goto(link)
    assert "".join(page.locator("mark").all_text_contents()) == "lighthouse keeper trims the lamps"
    expect(page.locator("mark").first).to_be_in_viewport()


def test_a_quotation_keeps_its_exponents_and_formulas_and_says_that_it_is_out_of_date(page, site):
    visit(page, site, "notes/text.html")
    assert page.locator("mfrac").bounding_box()["height"] > page.locator("mfrac mn").first.bounding_box()["height"]
    select(page, "fell by", ", where ")
    page.evaluate("getSelection().extend(document.querySelector('.math').nextSibling, 1)")
    page.click("#cite")
    quotation = "“fell by 10^3, where $\\alpha = \\frac{1}{2}$.”"
    assert cited(page)[0] == f"{quotation} — notes, Scores, notes.md, line 15 [out of date]"


def test_the_original_page_opens_with_the_passage_boxed(page, site):
    visit(page, site, "almanac/text.html")
    select(page, "A keeper", "logs them")
    page.get_by_role("button", name="See the page").click()
    expect(page.locator(".sheet img")).to_have_attribute("src", "images/page-002.png")
    sheet, box = page.locator(".sheet").bounding_box(), page.locator(".box").bounding_box()
    with pymupdf.open(site.parent / "in/almanac.pdf") as document:
        (printed,) = document[1].search_for("A keeper of the lighthouse logs them.")
        scale = document[1].rect.width / sheet["width"]
    shown = [box["x"] - sheet["x"], box["y"] - sheet["y"], box["width"]]
    assert [edge * scale for edge in shown] == pytest.approx([printed.x0, printed.y0, printed.width], abs=5)


def test_a_wide_table_keeps_its_header_and_row_labels_in_view(page, site):
    visit(page, site, "notes/text.html")
    table = page.locator(".cells")
    table.evaluate("box => { box.scrollIntoView(); box.scrollTo(box.scrollWidth, box.scrollHeight) }")
    expect(table.get_by_role("columnheader", name="Quarter 11")).to_be_in_viewport(ratio=0.9)
    expect(table.get_by_role("rowheader", name="Port 39")).to_be_in_viewport(ratio=0.9)
    expect(table.get_by_role("columnheader", name="Quarter 3")).not_to_be_in_viewport()
    expect(table.get_by_role("cell").last).to_have_css("text-align", "end")


def test_back_returns_to_the_list_the_further_results_and_the_open_tree(page, site):
    search(page, "season")
    page.get_by_role("button", name="More results").click()
    expect(page.locator(".hits li")).not_to_have_count(20)
    page.locator(".hits a").nth(25).click()
    page.wait_for_url(re.compile("entries"))
    page.go_back()
    expect(page.locator(".hits a").nth(25)).to_be_in_viewport()
    page.go_back()
    expect(page.locator("#catalogue")).to_be_visible()
    expect(page.locator("input[name=q]")).to_have_value("")

    page.get_by_role("link", name="Harbour Almanac").click()
    page.click(".twig")
    page.get_by_role("link", name="1.1 Neaps").click()
    page.wait_for_url(re.compile("text.html"))
    page.go_back()
    expect(page.locator(".tree a", has_text="Neaps")).to_be_in_viewport()


def test_a_page_that_returns_from_the_cache_takes_the_theme_chosen_since(page):
    page.evaluate("localStorage.theme = 'dark'; dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.evaluate("localStorage.clear()")


def test_a_hit_deep_in_a_section_without_pages_is_scrolled_to(page):
    search(page, "beacons doused")
    page.click(".hits a")
    expect(page.locator("mark", has_text="doused")).to_be_in_viewport()


def test_a_search_can_keep_to_one_entry_and_give_more(page, site):
    page.goto((site / "entries/almanac/index.html").as_uri())
    page.fill("input[name=q]", "season")
    page.press("input[name=q]", "Enter")
    expect(page.locator("#scope")).to_contain_text("Only in Harbour Almanac")
    assert {link.get_attribute("href").split("/")[1] for link in page.locator(".hits a").all()} == {"almanac"}
    page.get_by_role("button", name="Search every entry").press("Enter")
    expect(page.locator(".hits li")).to_have_count(20)
    page.get_by_role("button", name="More results").press("Enter")
    expect(page.locator(".hits a").nth(20)).to_be_focused()


def test_html_and_script_show_as_text(page, site):
    assert MARKUP in search(page, "bait")[0]
    places = {
        "index.html": [".cards h2"],
        "entries/marked/index.html": ["h1", ".tree a", "#sections h3", "#figures th"],
        "entries/marked/text.html": ["h2", "thead th", "tbody th"],
        "entries/notes/text.html": ["section p"],
        "entries/tolls/index.html": [".columns li"],
    }
    assert page.locator("main :is(script, img)").count() == 0
    for name, selectors in places.items():
        page.goto((site / name).as_uri())
        for selector in selectors:
            assert any(MARKUP in text for text in page.locator(selector).all_text_contents()), (name, selector)
        assert page.locator("main :is(script, img), .prose a:not(.folio)").count() == 0
        assert page.evaluate("window.ran") is None


def test_every_action_works_by_keyboard(page):
    press = page.keyboard.press
    press("/")
    page.keyboard.type("almanac")
    expect(page.locator(".hits a")).to_have_text("Harbour Almanac")
    for key in ("Tab", "Tab", "Enter"):
        press(key)
    page.get_by_role("tab", name="Contents").focus()
    expect(page.locator(".tree a", has_text="Neaps")).to_be_hidden()
    for key in ("Tab", "Tab", "Enter"):
        press(key)
    expect(page.locator(".tree a", has_text="Neaps")).to_be_visible()
    for key in ("Shift+Tab", "Shift+Tab", "ArrowRight"):
        press(key)
    expect(page.get_by_role("tabpanel")).to_contain_text("Printed label")
    page.reload()
    expect(page.get_by_role("tabpanel")).to_have_id("pages")

    for scheme in ("dark", "light"):
        page.get_by_role("button", name="Dark theme").press("Space")
        page.reload()
        expect(page.locator("html")).to_have_css("color-scheme", scheme)
    page.evaluate("localStorage.clear()")


@pytest.mark.parametrize(
    ("address", "scheme"),
    [
        ("index.html", "light"),
        ("index.html?q=tolls", "dark"),
        ("entries/report/index.html", "light"),
        ("entries/report/index.html", "dark"),
        ("entries/report/text.html", "dark"),
        ("entries/notes/text.html", "light"),
        ("entries/closed/index.html", "light"),
        ("entries/tolls/index.html", "dark"),
        ("entries/bundle/index.html", "light"),
        ("entries/cited/index.html", "light"),
    ],
)
def test_pages_are_accessible_and_fit_a_phone(page, site, address, scheme):
    page.emulate_media(color_scheme=scheme)
    page.goto(f"{site.as_uri()}/{address}")
    expect(page.locator("[aria-busy]")).to_have_count(0)
    # One pass then covers every tab.
    page.evaluate("document.querySelectorAll('.panel').forEach(panel => panel.hidden = false)")
    results = Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_the_site_works_under_a_path_on_a_web_host(page, site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            page.goto(f"http://127.0.0.1:{server.server_port}/site/")
            search(page, "salt wool")
            page.click(".hits a")
            expect(page.locator(".prose img")).to_have_js_property("naturalWidth", 60)
        finally:
            server.shutdown()


def test_without_script_every_tab_is_on_the_page(browser, site):
    page = browser.new_page(java_script_enabled=False)
    page.goto((site / "entries/almanac/index.html").as_uri())
    assert page.locator(".panel:visible").count() == 6
    assert page.locator(".tree a", has_text="Neaps").is_visible()
    page.close()
