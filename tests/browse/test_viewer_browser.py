"""The site in Chromium."""

import json
import shutil
import threading
from functools import partial
from html import escape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from cat.browse.folding import fold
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

Die Straße führt zum Café. 水泵的电源必须接地。 Балансировка деревьев. Clause 7.3.9 binds.

## Scores

Clause scores: 9, 3, 7.

## Long

Beacons are lit. {prose(1600)} Beacons are doused at dawn.
"""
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
    documents.note(ws / "in/closed.html", f"<!DOCTYPE html><h1>Herds</h1><p>{prose(20)} Zebras gallop quietly.</p>")
    sheets.xlsx(ws / "in/tolls.xlsx", {"Tolls": [["Wharfage", MARKUP], ["Salt", 4]]})
    archives.zip_of(ws / "in/bundle.zip", {"charts/soundings.txt": b"Deep."})
    ws.run("ingest", "in", "--promote", "--waive", "image-descriptions")
    ws.ingest(documents.note(ws / "notes.md", NOTES), "--text")
    ws.ingest("cited.pdf", "--reference", documents.note(ws / "identity.json", json.dumps(documents.IDENTITY)))
    item = {"path": "closed/", "reason": "No licence.", "record": {"page": "/items/1"}}
    documents.note(ws.library / "withheld.json", json.dumps({"$schema": "folio-withheld/v1", "paths": [item]}))
    ws.run("library:viz")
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


def test_a_hit_cites_its_own_page_and_leads_there(page):
    assert not any("assets/search/" in url for url in page.requested)
    (hit,) = search(page, "who trimmed or trims the lamp")[:1]
    assert hit.startswith("1 Tides Harbour Almanac p. 42 (PDF page 2)")
    page.click(".hits a")
    expect(page.locator(":target")).to_have_attribute("data-label", "p. 42")
    expect(page.locator("mark", has_text="lamps")).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".hits li").first).to_contain_text("lamps")


@pytest.mark.parametrize(
    ("query", "found", "hits"),
    [
        ("lighthouse keeper", "trims the lamps", 2),
        ('"lighthouse keeper"', "trims the lamps", 1),
        ("lighthouse -trims", "logs them", 1),
        ('keeper NOT "lighthouse keeper"', "logs them", 1),
        ("wharfage OR zeppelin", "Tolls", 1),
        ("балансировкой дерева", "деревьев", 1),
        ("clause 7.3.9", "binds", 1),
        ("trimmed logged", "lighthouse", 2),
        ("lighth", "lighthouse", 2),
        ("almanac lamps", "trims the lamps", 1),
        ("STRASSE cafe", "Straße führt zum Café", 1),
        ("电源", "水泵的电源", 1),
        ("wharfage", "Tolls", 1),
        ("soundings", "charts/soundings.txt", 1),
        ("harbour standard", "Harbour Standard Reference", 2),
        ("herds", "Herds", 2),
    ],
)
def test_search_finds(page, query, found, hits):
    results = search(page, query)
    assert found in results[0]
    assert len(results) == hits


@pytest.mark.parametrize("query", ["Zebras gallop quietly", "源电", '"keeper lighthouse"', '" ( * \\', "__proto__"])
def test_search_finds_nothing(page, query):
    assert search(page, query) == []
    expect(page.get_by_role("status")).to_have_text("Nothing was found.")


def test_a_hit_deep_in_a_section_without_pages_is_scrolled_to(page):
    search(page, "beacons doused")
    page.click(".hits a")
    expect(page.locator("mark", has_text="doused")).to_be_in_viewport()


def test_the_browser_folds_words_as_the_index_did(page):
    text = "Straße İstanbul ﬁnal x² ΟΔΌΣ ёж łódź co\u00adop ＡＢ１ 한국어 ｶﾅ 電源，𠀋 𝐁old مَاء हिन्दी a_b ™"
    terms = page.evaluate("async text => new Library(await shard('index')).tokens(text).map(one => one.term)", text)
    assert terms == fold(text).split()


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
        "entries/marked/index.html": ["h1", ".tree a", "#sections h3", "#figures th", "#figures td"],
        "entries/marked/text.html": ["h2", "th", "td"],
        "entries/notes/text.html": ["section p"],
        "entries/tolls/index.html": [".columns li"],
    }
    assert page.locator("main :is(script, img)").count() == 0
    for name, selectors in places.items():
        page.goto((site / name).as_uri())
        for selector in selectors:
            assert any(MARKUP in text for text in page.locator(selector).all_text_contents()), (name, selector)
        assert page.locator("main :is(script, img), .prose a").count() == 0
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
