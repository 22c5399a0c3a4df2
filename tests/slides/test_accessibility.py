from tests.builders.decks import append_xml, picture, text_box
from tests.builders.office import odf
from tests.workspace import load

DECORATIVE = '<a:extLst><a:ext><d:decorative xmlns:d="urn:decorative" val="1"/></a:ext></a:extLst>'


def test_only_an_authors_words_count_as_alt_text(deck, read):
    slide = deck.slide("Pictures")
    alts = {
        "red": "Sales doubled",
        "blue": "",
        "green": "A cat\n\nDescription automatically generated",
        "pink": "IMG_1.JPG",
    }
    for colour, alt in alts.items():
        picture(slide, alt, colour)
    append_xml(picture(slide, "", "grey").element.nvPicPr.cNvPr, DECORATIVE)
    picture(deck.slide(), "", "red")
    reading = read(deck.save())
    check = reading.facts.checks["alt-text"]
    assert (check["pictures"], check["ok"], check["decorative"]) == (6, 1, 1)
    failing = [(entry["slide"], entry["verdict"]) for entry in check["failing"]]
    assert failing == [(1, "missing"), (1, "auto-generated"), (1, "filename"), (2, "missing")]
    assert [image.alt for image in reading.images] == ["Sales doubled", None, None, None, None]
    assert [placement.page for placement in reading.images[0].placements] == [1, 2]


def test_the_entry_records_each_check(deck, ws):
    deck.presentation.core_properties.title = "PowerPoint Presentation"
    deck.slide("Named").notes_slide.notes_text_frame.text = "Notes"
    text_box(deck.slide(), "Bonjour").text_frame.paragraphs[0].runs[0].font._element.set("lang", "fr-FR")
    checks = load(ws.ingest(deck.save()) / "accessibility.json")["checks"]
    assert checks["slide-titles"]["failing_slides"] == [2]
    assert (checks["language"]["languages"], checks["language"]["scope"]) == (["fr-FR"], "per-run")
    assert (checks["document-title"]["title"], checks["document-title"]["pass"]) == ("PowerPoint Presentation", False)
    assert checks["speaker-notes"]["slides_with_notes"] == [1]
    assert checks["reading-order"]["loose_text_shapes"] == 1
    assert {checks[name]["state"] for name in ("reading-order", "images-of-text", "contrast")} == {"undetermined"}


def test_copies_are_compared_side_by_side_and_nothing_is_written(deck, ws):
    picture(deck.slide("Named"), "A square")
    deck.save()
    odf(ws / "deck.odp", "presentation", "<draw:page/>")
    lines = [" ".join(line.split()) for line in ws.run("slides:a11y", "deck.pptx", "deck.odp").stdout.splitlines()]
    assert lines[0] == "deck.pptx deck.odp"
    assert "slide-titles 1 titled, 0 untitled 0 titled, 1 untitled" in lines
    assert "alt-text 1 ok no pictures" in lines
    assert sorted(path.name for path in ws.root.iterdir()) == ["deck.odp", "deck.pptx"]


def test_a_bad_file_does_not_stop_the_comparison(deck, ws):
    deck.slide("Named")
    deck.save()
    odf(ws / "letter.odt", "text", "")
    report = ws.json("slides:a11y", "letter.odt", "absent.pptx", "deck.pptx", code=1)
    assert [entry["file"] for entry in report["decks"]] == ["deck.pptx"]
    assert [entry["file"] for entry in report["refused"]] == ["letter.odt", "absent.pptx"]
    assert "not a deck" in report["refused"][0]["why"]
