"""Messages, mailboxes and Outlook files, as mail programs really write them."""

import base64
import struct
import tracemalloc

import pytest

from rungs import sniff, spool
from rungs.mail import mailbox, rtf_body
from tests.builders import mail, scans
from tests.builders.mail import eml, mbox, message, msg

HEAD = b"From: a@example.org\nMessage-ID: <1@example.org>\n"


@pytest.fixture
def raw(tmp_path, read):
    def reading(data):
        (tmp_path / "saved").write_bytes(data)
        return read(tmp_path / "saved")

    return reading


def outline(reading):
    return [(section.level, section.title) for section in reading.sections]


def test_a_message_has_its_headers_one_body_and_its_attachments_listed(tmp_path, read):
    inner = message("Première", "The first word.", attachments=[("a.csv", b"a,b\n")])
    parts = {"html": "<p>Up 10<sup>3</sup> mm.</p>", "attachments": [("../Größe.csv", b"x" * 9)], "forwarded": inner}
    reading = read(eml(tmp_path / "no-extension", "Flut über 日本", "Up 103 mm.", **parts))
    assert outline(reading) == [(1, "Flut über 日本"), (2, "Première")] and reading.title == "Flut über 日本"
    outer, forwarded = (section.text for section in reading.sections)
    assert "From: Hafenbüro" in outer and "Date: 2024-03-04 09:30:00+01:00" in outer
    assert "10<sup>3</sup>" in outer and "103" not in outer and "- Größe.csv (9 bytes)" in outer
    assert "The first word." in forwarded and "a.csv" in forwarded


def test_only_pictures_in_the_message_are_kept(tmp_path, read):
    png = scans.encoded(scans.photograph(8, 8), "PNG")
    html = f'<p>See</p><img src="cid:{len(png)}@example.org"><img src="https://tracker.invalid/open.gif" alt="Logo">'
    reading = read(eml(tmp_path / "a.eml", html=html, attachments=[("chart.png", png)]))
    assert [image.stored.read_bytes() for image in reading.images] == [png]
    assert "tracker" not in reading.sections[0].text and "not in the message" in reading.note


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        (b"Subject: =?utf-8?b?R3LD?=\n =?utf-8?b?vMOfZQ?= aus =?iso-8859-1?Q?K=F6ln?=\n\n.", "Subject: Grüße aus Köln"),
        ("Subject: Привет\nContent-Type: text/plain; charset=koi8-r\n\n.".encode("koi8-r"), "Subject: Привет"),
        ("Content-Type: text/plain; charset=iso-8859-1\n\n“5 €”".encode("cp1252"), "“5 €”"),
        ("Content-Type: text/plain; charset=iso-8859-1\n\nGrüße".encode(), "Grüße"),
        ("Content-Type: text/plain; charset=x-unknown\n\nGrüße".encode(), "Grüße"),
        ("Content-Type: text/plain; charset=gb2312\n\n朱镕基".encode("gbk"), "朱镕基"),
        ("Content-Type: text/plain; charset=ISO-2022-JP\n\n日本".encode("iso2022-jp"), "日本"),
        ("Content-Type: text/html; charset=utf-8\n\n<meta charset=big5><p>é</p>".encode(), "\né"),
        (b"Content-Type: text/plain; format=flowed\n\n> One \n> line.\nTwo \nmore.", "> One line.\n\nTwo more."),
        (b"Content-Transfer-Encoding: Base64 \n\nVGlkZXM", "Tides"),
        (b"Content-Type: multipart/mixed; boundary=lost\n\nStill here.", "Still here."),
        (b"Content-Type: multipart/mixed; boundary=b; x*0*=1; x*=2\n\n--b\n\nIn.\n--b--\n", "\nIn."),
        (
            b"Subject : Long\nline\nContent-Transfer-Encoding: base64\n\nVGlkZXM=",
            "Long line\nFrom: a@example.org\n\nTides",
        ),
        (b"Date: the day before\n\nText\nFrom here on\nNote: all one.", "From here on"),
        (b"\nSee:\nbegin 644 cat.txt\n#0V%T\n`\nend\n", "See:\n\nAttachments:\n\n- cat.txt (3 bytes)"),
        (b"Content-Type: application/pdf; name*=utf-8''%C3%A9.pdf\n\n%PDF-1.4\n1 0 obj", "- é.pdf"),
        (
            b"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
            + base64.b64encode(HEAD + b"\nInner"),
            "Inner",
        ),
    ],
)
def test_odd_messages(raw, rest, expected):
    assert expected in "\n".join(section.text for section in raw(HEAD + rest).sections)


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: b"\xef\xbb\xbf\n" + data,
        lambda data: data.decode().encode("utf-16"),
        lambda data: b"%d\n%s<plist/>" % (len(data), data),
    ],
)
def test_a_message_reads_the_same_however_it_was_saved(raw, saved):
    data = bytes(message(text="Grüße\nund mehr."))
    assert raw(saved(data)).sections[0].text == raw(data).sections[0].text


@pytest.mark.parametrize(
    "text", [b"To: All staff\nFrom: The board\n\nHello", b"From here to there\nNote: far\n", b"a,b\n"]
)
def test_other_text_is_not_mail(text):
    assert sniff.mail(text) is None


def test_what_cannot_be_read_is_said(raw):
    assert "encrypted" in raw(HEAD + b"Content-Type: application/pkcs7-mime\n\nMIAG").unread[0].why
    assert "cut short" in raw(bytes(message(attachments=[("a", b"x" * 900)]))[:-300]).unread[0].why


@pytest.mark.parametrize("chunk", [97, 2**22])
def test_a_mailbox_has_a_section_for_each_message_still_in_it(tmp_path, read, monkeypatch, chunk):
    monkeypatch.setattr(mailbox, "CHUNK_BYTES", chunk)
    messages = [message(f"Day {day}", f"Calm.\n\nFrom noon, {day} knots.") for day in range(20)]
    messages[3]["X-Mozilla-Status"] = "0009"
    reading = read(mbox(tmp_path / "Inbox", messages))
    assert outline(reading) == [(1, f"Day {day}") for day in range(20) if day != 3] and "deleted" in reading.note
    assert reading.sections[-1].text.endswith("\n\nFrom noon, 19 knots.") and reading.title is None


def test_a_mailbox_is_never_held_in_memory(tmp_path, read, monkeypatch):
    monkeypatch.setattr(mailbox, "CHUNK_BYTES", 2**16)
    monkeypatch.setattr(spool, "IN_MEMORY_BYTES", 2**16)
    path = mbox(tmp_path / "Inbox", [HEAD + b"\n" + (b"tide " * 200 + b"\n") * 30] * 200)
    read(mbox(tmp_path / "imports", [HEAD]))
    tracemalloc.start()
    sections = read(path).sections
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(sections) == 200 and peak < path.stat().st_size / 3


def test_an_outlook_message_with_one_inside(tmp_path, read):
    inner = mail.item({0x001A: "IPM.Note", 0x0037: "First", 0x1000: "Original."}, header=24)
    properties = {0x0037: "FW: First", 0x0C1A: "Harbour", 0x0C1F: "/O=PORT/CN=H", 0x5D01: "h@example.org"}
    properties |= {0x1000: "See below.", 0x0039: 133_540_182_000_000_000}
    recipients = [{0x3001: "Crew", 0x3003: "crew@example.org", 0x0C15: 2}]
    attachments = [{0x3705: 5, 0x3701: inner}, {0x3707: "tolls.csv", 0x3701: b"a,b\n"}]
    reading = read(msg(tmp_path / "a.msg", properties, recipients=recipients, attachments=attachments))
    assert outline(reading) == [(1, "FW: First"), (2, "First")]
    assert reading.sections[0].blocks[0].text.splitlines()[1:] == [
        "From: Harbour <h@example.org>",
        "Cc: Crew <crew@example.org>",
        "Date: 2024-03-04 09:30:00+00:00",
    ]
    assert "tolls.csv (4 bytes)" in reading.sections[0].text


@pytest.mark.parametrize(
    ("subject", "encoding", "hints"),
    [
        ("Ответ", "cp1251", {0x3FFD: 1251}),
        ("Ответ", "cp1251", {0x3FDE: 20866}),
        ("格式測試", "cp950", {0x3FF1: 1028, 0x3FDE: 20127}),
        ("Größe", "cp1252", {0x3FF1: 1031, 0x3FDE: 65001}),
        ("Автоматический ответ подсистемы обмена данными", "cp1251", {0x3FF1: 1033}),
    ],
)
def test_an_eight_bit_outlook_message(tmp_path, read, subject, encoding, hints):
    assert read(msg(tmp_path / "a.msg", {0x0037: subject} | hints, encoding=encoding)).title == subject


@pytest.mark.parametrize(
    "rtf",
    [
        rb"{\rtf1\ansi 10{\super 3} caf\'e9\par}",
        rb"{\rtf1\fromhtml1 10{\*\htmltag84 <sup>}\htmlrtf{\b no\htmlrtf0 3\htmlrtf}\htmlrtf0{\*\htmltag </sup>}"
        rb" caf\'e9}",
    ],
)
def test_an_outlook_body_that_is_only_in_rtf(tmp_path, read, rtf):
    stored = struct.pack("<II4sI", len(rtf) + 12, len(rtf), b"MELA", 0) + rtf
    assert read(msg(tmp_path / "a.msg", {0x1009: stored})).sections[0].text == "10<sup>3</sup> café"


def test_compressed_rtf_copies_from_the_primer_and_from_itself():
    # Six bytes from the start of the window, "ab", six from two back, and the end.
    packed = bytes([0b11001]) + b"\x00\x04ab" + struct.pack(">HH", 213 << 4 | 4, 221 << 4)
    assert rtf_body.decompressed(struct.pack("<II4sI", 0, 14, b"LZFu", 0) + packed) == rb"{\rtf1abababab"


def test_winmail_dat_is_unpacked(raw):
    attributes = (0x9002, b""), (0x8010, b"tolls.csv\0"), (0x800F, b"a,b\n")
    packed = b"\x78\x9f\x3e\x22\0\0" + b"".join(
        struct.pack("<BHHI", 2, k, 6, len(v)) + v + b"\0\0" for k, v in attributes
    )
    head = HEAD + b"Content-Type: application/ms-tnef\nContent-Transfer-Encoding: base64\n\n"
    assert "tolls.csv (4 bytes)" in raw(head + base64.b64encode(packed)).sections[0].text


def test_a_delivery_report_keeps_its_sentences(tmp_path, read):
    head = "From: a@example.org\nSubject: Returned\nContent-Type: message/delivery-status\n\n"
    (path := tmp_path / "a.eml").write_text(head + "The mailbox is full.\n\nAction: failed\n")
    assert read(path).sections[0].text.endswith("The mailbox is full.\n\nAction: failed")
