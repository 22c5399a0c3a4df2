"""What library:viz writes, and what it leaves alone."""

import base64
import json
import re
import shutil
import signal
import subprocess
import sys

import pytest
from lxml import html
from PIL import Image
from pptx import Presentation
from reportlab.lib.utils import ImageReader

from cat.api import Cat
from cat.entry import schemas
from tests.builders import documents, office, sheets
from tests.builders.pdf import Pdf, prose
from tests.review.helpers import write_verdicts
from tests.workspace import Workspace, load, snapshot

SECRETS = ("zebras gallop quietly", "okapi", "quagga", "narwhal", "pangolin")
GATES = [{"gate": "copyright", "verdict": "refused"}, {"gate": "restrictions", "verdict": "unknown"}]
DOCUMENT = "assets/library/entries/{}.doc.json"
KILLED_WHILE_WRITING = """
import os, pathlib, signal, sys
from cat.cli.main import main
replace = pathlib.Path.replace
def replace_or_die(self, target):
    if "closed" in target.parts and target.name == "text.html":
        os.kill(os.getpid(), signal.SIGKILL)
    return replace(self, target)
pathlib.Path.replace = replace_or_die
sys.argv[1:] = ["library:viz"]
main()
"""


def closed_report(path):
    """With a secret in its text, in a cell, and on a drawing; long enough that none becomes a keyword."""
    pdf = Pdf(path).heading("1 Herds", level=1).paragraph(f"{prose(12)} Here {SECRETS[0]}. {prose(12, 12)}")
    pdf.paragraph("Table 1: Counts by year").table([["Animal", "Count"], [SECRETS[1], "4"], ["Hare", "7"]])
    pdf.paragraph(prose(3, 30)).page().heading("2 Routes", level=1).paragraph(f"See Figure 1. {prose(24, 40)}")
    pdf.canvas.circle(200, 350, 60)
    pdf.canvas.line(100, 300, 320, 420)
    pdf.at(180, 445, SECRETS[2])
    pdf.at(72, 530, "Figure 1: The northern route")
    return pdf.save()


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    ws = Workspace(tmp_path_factory.mktemp("stocked"))
    documents.report(ws / "in/open.pdf", title="Harbour Report", figure=True)
    closed_report(ws / "in/closed.pdf")
    sheets.xlsx(ws / "in/counts.xlsx", {"Herds": [[SECRETS[3], "Count"], ["Hare", 4]]})
    picture = f'<img alt="A {SECRETS[4]} asleep" src="{data_address(office.png())}">'
    documents.note(ws / "in/web.html", f"<!DOCTYPE html><h1>Dens</h1><p>{prose(20)}</p>{picture}")
    ws.run("ingest", "in", "--promote", "--waive", "image-descriptions")
    first = ws.json("summaries:next", "--entry", "closed")[0]
    draft = {"block": first["block"], "source_hash": first["source_hash"], "text": "On counting herds."}
    by = {"kind": "agent", "id": "tester", "model": "none"}
    ws.run("summaries:record", documents.note(ws / "drafts.json", json.dumps({"drafted_by": by, "drafts": [draft]})))
    ws.run("library:viz")
    return ws


@pytest.fixture
def built(stocked, ws):
    shutil.copytree(stocked.root, ws.root, dirs_exist_ok=True)
    return ws


def data_address(png):
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def withhold(ws, *slugs):
    item = {"reason": "No licence was given.", "gates": GATES, "record": {"uri": "https://example.org/1"}}
    listed = {"$schema": "folio-withheld/v1", "paths": [{"path": f"{slug}/"} | item for slug in slugs]}
    (ws.library / "withheld.json").write_text(json.dumps(listed))


def published(ws):
    return b"\n".join(snapshot(ws / "site").values()).decode(errors="replace").lower()


def said(ws, slug, where="//main"):
    page = html.fromstring((ws / f"site/entries/{slug}/index.html").read_text(encoding="utf-8"))
    return " ".join(" ".join(node.text_content() for node in page.xpath(where)).split())


def test_the_document_record_is_valid_and_leads_from_the_contents_to_sections(stocked):
    for slug in ("open", "closed", "web"):
        assert schemas.problem("library-document", load(stocked / "site" / DOCUMENT.format(slug))) is None
    document = load(stocked / "site" / DOCUMENT.format("closed"))
    assert [row["section"] for row in document["toc"]] == [section["id"] for section in document["sections"]]
    first = document["sections"][0]
    assert first["summary"] == {"text": "On counting herds.", "status": "draft"}
    assert first["extractCut"]
    assert prose(12).startswith(first["extract"] + " ")
    assert document["keywords"]


def test_inferred_contents_show_their_confidence(built):
    path = built.library / "open/structure.json"
    structure = load(path) | {"toc_source": "inferred"}
    structure["toc"][1] |= {"source": "inferred", "confidence": 0.61}
    path.write_text(json.dumps(structure))
    built.run("library:viz")
    assert said(built, "open", "//*[@class='tree']/li/ol") == "1.1 Tolls confidence 0.61 p. 1"


def test_tables_and_figures_are_shown(stocked):
    assert said(stocked, "open", "//*[@id='figures']//tbody//*[self::th or self::td]") == "Salt 4 Wool 7"
    (shown,) = html.parse(stocked / "site/entries/open/index.html").xpath("//*[@id='figures']//img/@src")
    assert (stocked / "site/entries/open" / shown).read_bytes() == (stocked.library / "open" / shown).read_bytes()


def figures_shown(ws, slug):
    return html.parse(ws / f"site/entries/{slug}/index.html").xpath("//*[@id='figures']//img/@src")


def test_a_drawn_figure_is_shown_from_its_source_and_then_from_the_cache(built):
    (crop,) = figures_shown(built, "closed")
    assert Image.open(built / "site/entries/closed" / crop).size < (600, 400)
    first = snapshot(built / "site")
    (built / "in/closed.pdf").rename(built / "closed.pdf")
    built.run("library:viz", "--no-draw")
    assert figures_shown(built, "closed") == []
    assert built.run("library:viz").stderr == ""
    assert snapshot(built / "site") == first

    shutil.rmtree(built.library / ".cat")
    assert "closed: pictures that only the source can show are left out" in built.run("library:viz").stderr
    assert "The library holds no picture of this" in said(built, "closed")
    built.run("ingest", "closed.pdf")
    built.run("library:viz")
    assert figures_shown(built, "closed") == [crop]


@pytest.mark.parametrize("again", [["renamed.pdf"], ["closed.pdf", "--role-threshold", "0.5"]])
def test_ingesting_the_same_bytes_in_any_way_tells_where_the_source_is(built, again):
    (built / "in/closed.pdf").rename(built / again[0])
    shutil.rmtree(built.library / ".cat")
    assert built.json("library:viz")["without_source"] == ["closed"]
    built.run("ingest", *again)
    assert built.json("library:viz")["without_source"] == []


def test_removing_an_entry_takes_its_own_rendered_pages_alone(built):
    (built / "in/closed.pdf").unlink()
    built.run("library:remove", "open", "--yes")
    assert built.json("library:viz")["without_source"] == []
    built.run("library:remove", "closed", "--yes")
    assert list((built.library / ".cat").rglob("*.png")) == []


def test_a_described_drawing_is_not_counted_as_missing_beside_its_page(built):
    [task] = built.json("images:next", "--entry", "closed")
    draft = {key: task[key] for key in ("entry", "image", "source_hash")}
    draft |= {"role": "figure", "saw": "A circle.", "text": "The route crosses a circle."}
    drafts = {"drafted_by": {"kind": "agent", "id": "tester", "model": "none"}, "drafts": [draft]}
    built.run("images:record", documents.note(built / "drafts.json", json.dumps(drafts)))
    built.run("library:viz")
    assert draft["text"] in said(built, "closed")
    assert "Not shown" not in said(built, "closed")


def test_what_we_wrote_is_not_ingested_with_the_folder_around_it(built):
    built.run("library:export", "--format", "csv", "--out", "tables")
    shutil.copytree(built.library / "closed", built / "backup/closed")
    (built / "drafts.json").unlink()
    assert built.json("ingest", ".", "--text", "--dry-run")["counts"] == {"unchanged": 4, "skipped": 3}


def test_a_site_without_its_ledger_is_not_built_over(built):
    (built / "site/.cat-site.json").unlink()
    withhold(built, "closed")
    assert "delete the site and build it again" in built.run("library:viz", code=None).stderr


def test_a_withheld_entrys_page_is_neither_taken_from_the_cache_nor_rendered(built):
    withhold(built, "closed")
    built.run("library:viz")
    assert not (built / "site/entries/closed/images").exists()
    shutil.rmtree(built.library / ".cat/pages")
    built.run("library:viz")
    assert not (built.library / ".cat/pages").exists()


def test_each_figure_stands_over_its_own_caption_and_a_scan_can_be_one(ws):
    pdf = Pdf(ws / "guide.pdf").heading("1 Herds", level=1).paragraph(prose(4))
    pdf.canvas.drawImage(ImageReader(Image.new("RGB", (60, 40), "red")), 72, 480, 150, 100)
    pdf.at(72, 380, "Figure 1: A swatch")
    pdf.canvas.circle(200, 300, 60)
    pdf.at(72, 620, "Figure 2: A ring")
    pdf.page().canvas.drawImage(ImageReader(Image.new("RGB", (60, 80), "blue")), 0, 0, 590, 780)
    write_verdicts(ws, {"img-p002-1": "A poster."})
    ws.ingest(pdf.save(), "--ocr", "never")
    ws.run("library:viz")
    swatch, ring, poster = figures_shown(ws, "guide")
    assert swatch == "images/img-p001-1.png"
    assert poster.startswith("images/page-002")
    text = html.parse(ws / "site/entries/guide/text.html")
    shown = [(one.xpath(".//img/@src"), one.findtext(".//figcaption/p")) for one in text.iter("figure")]
    assert shown[:2] == [([swatch], "Figure 1: A swatch"), ([ring], "Figure 2: A ring")]


def test_the_same_library_gives_the_same_bytes_from_anywhere(built, stocked, tmp_path_factory):
    elsewhere = Workspace(tmp_path_factory.mktemp("elsewhere"))
    elsewhere.run("library:viz", "--library", built.library, env={"PYTHONHASHSEED": "7", "LC_ALL": "C"})
    assert snapshot(elsewhere / "site") == snapshot(stocked / "site")

    (built.library / "open/licence.json").write_text("{}")
    (built.library / "open/blocks/prose-sec-000.jsonld").write_text("{")
    elsewhere.run("library:viz", "--library", built.library)
    assert "open/blocks/prose-sec-000.jsonld" in said(elsewhere, "open")
    assert str(built.root).lower() not in published(elsewhere)


def test_withholding_takes_back_every_word_and_picture_and_keeps_the_rest(built):
    assert all(secret in published(built) for secret in SECRETS)
    assert office.png() in snapshot(built / "site").values()
    withhold(built, "closed", "counts", "web")
    assert built.json("library:viz")["withheld"] == ["closed", "counts", "web"]
    assert [secret for secret in (*SECRETS, "gallop") if secret in published(built)] == []
    assert list(snapshot(built / "site/entries/web")) == ["index.html"]

    banner = said(built, "closed", "//*[@class='banner']")
    assert "Withheld — copyright and restrictions not granted" in banner
    assert "No licence was given." in banner
    assert "1 of 2 sections summarised" in banner
    summarised, bare = (said(built, "closed", f"//*[@id='sections']/article[{n}]") for n in (1, 2))
    assert "Summary · draft, not yet reviewed On counting herds." in summarised
    assert "not granted" not in summarised
    assert "Withheld — copyright and restrictions not granted · Catalogue record" in bare
    assert "The northern route" in said(built, "closed", "//*[@id='figures']")
    assert "Counts by year" in said(built, "closed", "//*[@id='figures']")
    assert said(built, "open", "//*[@class='banner']") == ""
    assert schemas.problem("library-document", load(built / "site" / DOCUMENT.format("closed"))) is None


def test_gate_details_notes_and_findings_of_a_withheld_entry_quote_nothing(built):
    entry, quotes = built.library / "closed", ["quoted in a note", "quoted in a finding", "quoted in a verdict"]
    structure = load(entry / "structure.json") | {"structure_note": quotes[0]}
    keys = ("listed_not_found", "found_not_listed", "page_mismatch")
    structure["diagnostics"]["toc_alignment"] = {key: {"count": 1, "items": [quotes[1]]} for key in keys}
    (entry / "structure.json").write_text(json.dumps(structure))
    (entry / "errata.json").write_text(json.dumps({"entry": quotes[2]}))
    built.run("library:viz")
    assert all(quote in published(built) for quote in quotes)
    withhold(built, "closed")
    built.run("library:viz")
    assert not any(quote in published(built) for quote in quotes)


def test_an_unreadable_withheld_list_stops_the_build(built):
    before = snapshot(built / "site")
    (built.library / "withheld.json").write_text('{"paths": [')
    assert "withheld.json" in built.run("library:viz", code=1).stderr
    assert snapshot(built / "site") == before


def test_what_a_killed_build_published_is_removed(built, tmp_path_factory):
    shutil.rmtree(built / "site")
    temporary = {"TMPDIR": str(tmp_path_factory.mktemp("left"))}
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING], cwd=built.root, env=temporary)
    assert killed.returncode == -signal.SIGKILL
    assert SECRETS[0] in published(built)
    withhold(built, "closed")
    built.run("library:viz")
    built.run("library:viz", "--out", "fresh")
    assert snapshot(built / "site") == snapshot(built / "fresh")


def test_files_that_we_did_not_write_are_never_touched(built):
    theirs = [documents.note(built / name, "Mine.") for name in ("site/CNAME", "site/entries/open/text.html")]
    theirs.append(documents.note(built / "site/entries/open/images/mine.txt", "Mine."))
    before = snapshot(built / "site")
    assert "site/entries/open/text.html" in built.run("library:viz", code=1).stderr
    assert snapshot(built / "site") == before

    shutil.rmtree(built.library / "open")
    assert "text.html is no longer part of the site" in built.run("library:viz", code=1).stderr
    assert [path.read_text() for path in theirs] == ["Mine."] * 3
    assert sorted(snapshot(built / "site/entries/open")) == ["images/mine.txt", "text.html"]


def test_a_link_or_a_ledger_cannot_lead_out_of_the_folder(built):
    shutil.move(built / "site/entries", built / "moved")
    (built / "site/entries").symlink_to(built / "moved")
    assert "is a link" in built.run("library:viz", code=1).stderr
    (built / "site/.cat-site.json").write_text('{"../drafts.json": []}')
    assert "is damaged" in built.run("library:viz", code=1).stderr


@pytest.mark.parametrize("out", [".", "library/site"])
def test_the_site_and_the_library_are_kept_apart(stocked, out):
    assert "overlap" in stocked.run("library:viz", "--out", out, code=1).stderr


def test_a_damaged_entry_is_named_and_does_not_keep_withheld_text_published(built):
    (built.library / "open/structure.json").write_text("{")
    withhold(built, "closed")
    assert "open/structure.json" in built.run("library:viz", code=1).stderr
    assert "could not be read" in said(built, "open")
    assert SECRETS[0] not in published(built)


def test_what_an_earlier_ingest_did_not_record_is_said_and_not_shown_as_empty(built):
    entry = built.library / "open"
    assert "re-ingest" not in said(built, "open")
    kept = ("_schema", "doc_id", "source", "toc_source", "sections")
    (entry / "structure.json").write_text(json.dumps({key: load(entry / "structure.json")[key] for key in kept}))
    for name in (".ingest.json", ".locations.json", "images.json", "tables/index.json"):
        (entry / name).unlink()
    built.run("library:viz")
    for what in ("Printed page labels", "Captions", "Pictures", "Tables", "Numbering gaps", "Conflicts"):
        assert f"{what}: not recorded — re-ingest" in said(built, "open")
    assert not {"figures", "pageLabels"} & load(built / "site" / DOCUMENT.format("open")).keys()


def test_a_picture_that_the_text_does_not_place_follows_its_page_with_no_caption_guessed(built):
    entry = built.library / "open"
    (entry / ".figures.json").unlink()
    (entry / ".blocks.json").unlink()
    for section in (entry / "sections").glob("*.md"):
        section.write_text(re.sub(r"!\[.*", "", section.read_text()))
    Cat(built.root).site()
    (figure,) = html.parse(built / "site/entries/open/text.html").iter("figure")
    assert (built / "site/entries/open" / figure.find(".//img").get("src")).exists()
    assert figure.text_content().strip().startswith("From p. ")


def test_a_paper_shows_what_it_cites_and_what_cites_it(ws):
    title = "Tidal Flats and the Salt Trade of the Northern Harbours"
    documents.note(ws / "in/flats.md", f"# {title}\n\nA. Berg, 2020. doi:10.1234/flats.5\n\n{prose(9)}\n")
    listed = f"[1] A. Berg. {title}. Harbour Letters, 2020. doi:10.1234/flats.5"
    documents.note(ws / "in/wool.md", f"# Wool\n\nSalt came first [1].\n\n## References\n\n{listed}\n")
    ws.run("ingest", "in", "--text", "--promote")
    Cat(ws.root).site()
    ws.run("link:documents")
    Cat(ws.root).site()
    assert "Harbour Letters" in said(ws, "wool", "//*[@aria-label='Cites']")
    assert "Salt came first" in said(ws, "flats", "//*[@aria-label='Cited by']")


def test_links_are_shown_both_ways_without_a_withheld_line(ws):
    parts = "".join(f"| P {number} | Gasket of grade {number} |\n" for number in range(111, 118))
    documents.note(ws / "in/parts.md", f"# Parts\n\n| Part | Description |\n| --- | --- |\n{parts}")
    documents.note(ws / "in/manual.md", "# Manual\n\nEach spring, replace P114 and tighten P115.\n")
    for name in ("parts", "manual"):
        ws.ingest(f"in/{name}.md", "--text")
    ws.run("link:documents")
    ws.run("library:viz")
    assert "P 114 · Gasket of grade 114" in said(ws, "manual", "//*[@aria-label='Refers to']")
    assert "Table in Parts" in said(ws, "parts", "//*[@id='figures']")
    assert "replace P114" in said(ws, "parts", "//*[@aria-label='Referred to by']")
    withhold(ws, "parts")
    ws.run("library:viz")
    assert "Line withheld" in said(ws, "manual", "//*[@aria-label='Refers to']")
    assert "of grade" not in published(ws)


def test_a_link_quotes_a_heading_without_its_marks(ws):
    documents.note(
        ws / "in/spec.md", "# Spec\n\n### REQ-101 Air handling ###\n\nFans.\n\n### REQ-102 Drains\n\nPipes.\n"
    )
    documents.note(ws / "in/manual.md", "# Manual\n\nThe fans meet REQ-101, and the pipes REQ-102.\n")
    ws.ingest("in/spec.md", "in/manual.md", "--text")
    ws.run("link:documents")
    ws.run("library:viz")
    quoted = said(ws, "manual", "//*[@aria-label='Refers to']")
    assert "REQ-101 Air handling" in quoted
    assert "#" not in quoted


def test_only_what_changed_is_built_again_and_the_site_is_as_if_new(built):
    cat = Cat(built.root)
    cat.site()
    assert cat.site().built == 0

    (section,) = (built.library / "web/sections").glob("*.md")
    with section.open("a") as file:
        file.write("\nEdited in place by an aardvark.\n")
    (built / "site/entries/open/text.html").unlink()
    assert cat.site().built == 2
    assert "aardvark" in published(built)

    withhold(built, "closed")
    assert cat.site().built == 1
    assert SECRETS[0] not in published(built)
    cat.site("fresh")
    assert snapshot(built / "site") == snapshot(built / "fresh")


def test_an_entry_says_when_it_is_out_of_date_or_gone_and_keeps_nothing_of_an_earlier_edition(built):
    cat = Cat(built.root)
    cat.site(pages=True)
    before = {name: data for name, data in snapshot(built / "site/entries/closed").items() if name.endswith(".png")}
    assert {"images/page-001.png", "images/page-002.png"} < before.keys()
    Pdf(built / "in/closed.pdf").heading("1 Herds", level=1).paragraph(prose(9, 90)).save()
    cat.site(pages=True)
    assert "Out of date" in said(built, "closed")
    assert "Out of date" in (built / "site/entries/closed/text.html").read_text()
    assert "Out of date" in (built / "site/index.html").read_text()

    (built / "in/web.html").unlink()
    built.run("ingest", "in", "--promote", "--replace", "--waive", "image-descriptions")
    cat.site(pages=True)
    assert "Source gone" in said(built, "web")
    assert "Out of date" not in said(built, "closed")
    assert "Summary · stale" in said(built, "closed")
    assert [words for words in (*SECRETS[:3], "gallop", "counting") if words in published(built)] == []
    assert not set(before.values()) & set(snapshot(built / "site").values())

    withhold(built, "closed")
    cat.site(pages=True)
    assert list(snapshot(built / "site/entries/closed")) == ["index.html"]


def test_a_doubtful_block_is_marked_with_its_crop_and_its_hits_carry_the_doubt(built):
    entry, reason = built.library / "closed", "its quoted word may be zebus"
    text = next(iter(load(entry / ".locations.json").items()))
    _, page, _, box = next(origin for origin in text[1] if origin[0] == 0)
    (entry / ".doubts.json").write_text(json.dumps([{"kind": "ocr", "reason": reason, "page": page, "box": box}]))
    (entry / ".blocks.json").write_text(json.dumps({text[0]: [{"at": 0, "doubts": [0]}]}))
    Cat(built.root).site()
    (marked,) = html.parse(built / "site/entries/closed/text.html").xpath("//*[@class='doubtful']")
    assert SECRETS[0] in marked.text_content()
    assert reason in marked.text_content()
    width, height = Image.open(built / "site/entries/closed" / marked.find(".//img").get("src")).size
    assert height < 100 < width
    assert reason in said(built, "closed", "//*[@id='checks']")
    assert any(reason.encode() in data for data in snapshot(built / "site/assets/search").values())
    withhold(built, "closed")
    Cat(built.root).site()
    assert "zebus" not in published(built)


def test_a_document_in_two_libraries_is_shown_from_each(built):
    built.ingest("in/open.pdf", "--library", "lib")
    assert built.json("library:viz")["entries"] == 5
    assert "in/open.pdf in the library library" in said(built, "open")
    assert "in/open.pdf in the library lib " in said(built, "open~2")


def test_a_proposed_title_stands_beside_the_files_name_and_is_not_the_title(ws):
    pdf = Pdf(ws / "scan0042.pdf").heading("Tides of the Northern Harbours", 24).paragraph(prose(30))
    ws.ingest(pdf.heading("1 Neaps", level=1).paragraph(prose(9)).save())
    Cat(ws.root).site()
    (card,) = html.parse(ws / "site/index.html").xpath("//*[@class='cards']/li")
    assert "scan0042 scan0042.pdf Proposed title Tides of the Northern Harbours" in " ".join(
        card.text_content().split()
    )


def test_a_notebook_shows_its_plots_and_a_deck_its_slides_and_links(ws):
    plot = {
        "output_type": "display_data",
        "metadata": {},
        "data": {"image/png": base64.b64encode(office.png()).decode()},
    }
    cell = {"cell_type": "code", "metadata": {}, "source": "plot()", "outputs": [plot], "execution_count": 1}
    documents.note(
        ws / "in/plots.ipynb", json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]})
    )
    documents.note(ws / "in/spec.md", "# Spec\n\n## REQ-101 Air\n\nFans.\n\n## REQ-102 Drains\n\nPipes.\n")
    deck = Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Plan"
    run = slide.placeholders[1].text_frame.paragraphs[0].add_run()
    run.text, run.hyperlink.address = "The fans meet REQ-101, and the pipes REQ-102", "https://example.org/"
    deck.save(ws / "in/plan.pptx")
    ws.run("ingest", "in", "--text", "--promote", "--waive", "image-descriptions")
    ws.run("link:documents")
    Cat(ws.root).site()
    assert len(figures_shown(ws, "plots")) == 1
    assert "slide 1" in said(ws, "plan", "//*[@id='links']")
    assert "PDF" not in said(ws, "plan") + said(ws, "spec")
    assert "](" not in (ws / "site/entries/plan/text.html").read_text() + said(ws, "plan")


def test_open_hands_the_library_page_to_the_browser(built):
    program = documents.note(built / "browser", '#!/bin/sh\necho "$1" > opened\n')
    program.chmod(0o755)
    built.run("library:viz", "--open", "--title", "<Harbour>", env={"BROWSER": str(program)})
    assert (built / "opened").read_text().strip() == (built / "site/index.html").as_uri()
    assert html.parse(built / "site/index.html").findtext(".//h1") == "<Harbour>"


def test_mail_is_called_mail_and_has_no_tab_for_pages(ws):
    (ws / "tide.eml").write_text(
        "From: a@example.org\nDate: 1 Jun 2020 09:00 +0000\nSubject: Tide\n\nIt turns at six.\n"
    )
    Cat(ws.root).ingest("tide.eml", promote=True)
    page = html.parse(Cat(ws.root).build_site().parent / "entries/tide/index.html")
    assert page.xpath("//*[text()='Mail']") and page.xpath("//a[@href='#contents']")
    assert not page.xpath("//a[@href='#pages'] | //*[@id='pages']")


def test_the_site_says_what_it_lacks(ws):
    head = "From: a@example.org\nDate: 1 Jun 2020 09:00 +0000\nSubject: Tide\n"
    (ws / "cut.eml").write_text(f"{head}Content-Type: multipart/mixed; boundary=b\n\n--b\n\nIt turns at")
    (ws / "tolls.csv").write_text("cargo,toll\nsalt,4\nwool,7\n")
    cat = Cat(ws.root)
    cat.ingest("cut.eml", promote=True)
    index = cat.build_site()
    page = (index.parent / "entries/cut/index.html").read_text()
    assert "1 part could not be read" in page and "its end: the message is cut short" in page
    assert "Page-label conflicts" not in page and "Their rows are not" not in index.read_text()
    cat.ingest("tolls.csv", promote=True)
    assert "Their rows are not in this site" in cat.build_site().read_text()
