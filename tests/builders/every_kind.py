"""One small, good file for each rung and format."""

import json

from tests.builders import archives, decks, documents, legacy, mail, office, scans, sheets, web

ROWS = [["Cargo", "Toll"], ["Salt", 4], ["Wool", 7]]
MEMBERS = {"a/notes.txt": b"The tide turns at noon.\n" * 20, "b.csv": b"a,b\n1,2\n"}
PAGE = "<h1>Tides</h1><p>High at <a href='x'>noon</a>.</p><ul><li>One</li></ul>"
PAGE += "<table><tr><td>a</td><td>b</td></tr></table>"


def every_kind(folder):
    folder.mkdir(parents=True, exist_ok=True)
    documents.report(folder / "report.pdf", figure=True)
    documents.note(folder / "note.md")
    documents.note(folder / "table.csv", 'Cargo;Toll\n"Salt\nfine";4\nWool;7\n')
    documents.note(folder / "page.html", f"<!DOCTYPE html><html><body>{PAGE}</body></html>")
    cells = [{"cell_type": "markdown", "source": ["# Tides\n", "Noon."]}, {"cell_type": "code", "source": "1 + 1"}]
    cells[1]["outputs"] = [{"output_type": "execute_result", "data": {"text/plain": ["2"]}}]
    documents.note(
        folder / "book.ipynb", json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5})
    )
    for write in (sheets.xlsx, sheets.xls, sheets.ods):
        write(folder / f"tolls.{write.__name__}", {"Tolls": ROWS})
    archives.zip_of(folder / "bundle.zip", MEMBERS)
    archives.tar_of(folder / "bundle.tgz", MEMBERS, "gz")
    archives.seven_zip_of(folder / "bundle.7z", MEMBERS)
    office.docx(
        folder / "letter.docx",
        office.paragraph(office.run("Tides"), "Heading1") + office.paragraph(office.run("Noon.")),
    )
    office.odf(folder / "letter.odt", "text", '<text:h text:outline-level="1">Tides</text:h><text:p>Noon.</text:p>')
    frame = "<draw:frame><draw:text-box><text:p>Noon.</text:p></draw:text-box></draw:frame>"
    office.odf(folder / "deck.odp", "presentation", f"<draw:page>{frame}</draw:page>")
    office.epub(folder / "book.epub", {"one.xhtml": PAGE})
    _deck(folder / "deck.pptx")
    _legacy(folder)
    _mail(folder)
    web.mhtml(folder / "saved.mhtml", PAGE + "<img src='a.png' alt='A square'>", {"a.png": office.png()})
    web.jats(folder / "article.xml", "<sec><title>Tides</title><p>High at noon.</p></sec>")
    for kind in ("PNG", "JPEG", "TIFF"):
        (folder / f"photo.{kind.lower()}").write_bytes(scans.encoded(scans.photograph(48, 32), kind))
    return sorted(folder.iterdir())


def _legacy(folder):
    heading = legacy.paragraph("Tides", style=1, properties=legacy.NUMBERED)
    body = [heading, legacy.paragraph("Noon.\2"), *legacy.row(["a", "b"], [0, 900, 1800])]
    legacy.doc(folder / "old.doc", body, ["Or so."])
    slide = [legacy.text_shape(0, "Tides"), legacy.text_shape(1, "m2", 500, 1), legacy.table_shape([["a", "b"]])]
    legacy.ppt(folder / "old.ppt", [slide], {0: "Noon."})
    documents.note(
        folder / "old.rtf",
        r"{\rtf1\ansicpg1252{\fonttbl{\f0\fcharset0 Arial;}}{\stylesheet{\s1 heading 1;}}\s1 Tides\par\pard "
        r"Caf\'e9\u937?{\footnote Noon.}\par\trowd\cellx900\cellx1800\intbl a\cell b\cell\row}",
    )


def _mail(folder):
    parts = {"html": PAGE, "attachments": MEMBERS.items(), "forwarded": mail.message("Ebb", "> Low at six.")}
    mail.eml(folder / "message.eml", **parts)
    mail.mbox(folder / "inbox.mbox", [mail.message(**parts), mail.message("Wind", "From the west.")])
    attachments = [{0x3707: "b.csv", 0x3701: b"a,b"}, {0x3705: 5, 0x3701: mail.item({0x1013: PAGE.encode()}, 24)}]
    mail.msg(folder / "outlook.msg", {0x0037: "Tides", 0x1000: "Café"}, attachments=attachments, encoding="cp1252")


def _deck(path):
    from pptx import Presentation

    deck = Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Tides"
    decks.text_box(slide, "Noon.")
    decks.picture(slide, "A chart")
    deck.save(path)
