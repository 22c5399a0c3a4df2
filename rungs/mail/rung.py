"""The mail rung: a section for each message, with those forwarded in it beneath."""

import re
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import unquote

from rungs import decoding
from rungs.document.blocks import AnyBlock, Figure, Heading, ListItem, Paragraph
from rungs.document.characters import one_line
from rungs.document.marking import unmarked
from rungs.facts import Prose
from rungs.mail.message import Attachment, Body, Message
from rungs.mail.source import open_mail
from rungs.office.ledger import Ledger
from rungs.reading import Reading, Section
from rungs.refusal import RefusalError
from rungs.request import Request
from rungs.spool import SpooledSections

NO_SUBJECT = "(no subject)"
_DIVISION = "One section for each message, with any forwarded message beneath it."
_QUOTE_MARK = re.compile(r"^ {0,3}> ?", re.M)
_BLANK_LINES = re.compile(r"\n\s*\n")


def read(request: Request) -> Reading:
    ledger, mail = Ledger(request), open_mail(request)
    sections = SpooledSections(request.scratch, request.heartbeat)
    figures: list[tuple[Figure, int, float | None]] = []
    messages = attachments = 0
    for number, outer in enumerate(mail.messages, 1):
        if outer.deleted and mail.format == "mbox":
            ledger.left_out.add("messages that were deleted but are still in the file")
            continue
        messages += 1
        ledger.place = f"message {number}" if mail.format == "mbox" else ""
        for level, message in outer.thread():
            blocks = _blocks(message, ledger)
            label = str(number) if mail.format == "mbox" and level == 1 else None
            figures += [(block, len(sections) + 1, None) for block in blocks if isinstance(block, Figure)]
            sections.append(Section(_line(message.subject) or NO_SUBJECT, blocks, level=level, number=label))
            attachments += len(message.attachments)
    if not messages:
        raise RefusalError("every message in it was deleted; there is nothing to ingest")
    listed = " Attachments are listed; --expand ingests them." if attachments else ""
    return Reading(
        Prose(mail.format),
        sections,
        title=sections[0].title if messages == 1 and sections[0].title != NO_SUBJECT else None,
        note=ledger.note(_DIVISION + listed),
        images=ledger.images(figures),
        unread=ledger.unread,
        doubts=ledger.doubts,
    )


def _line(text: str) -> str:
    return one_line(unmarked(decoding.plain(text)))


def _blocks(message: Message, ledger: Ledger) -> list[AnyBlock]:
    from rungs.office.blocks import arranged

    for unread in message.unread:
        ledger.miss(unread.where, unread.why)
    shown = {"Subject": message.subject, **message.headers}
    head = "\n".join(f"{name}: {text}" for name, value in shown.items() if (text := _line(value)))
    body = arranged(block for body in message.bodies for block in _body(body, message, ledger))
    listed: list[AnyBlock] = [ListItem(_listed(attachment)) for attachment in message.attachments]
    names = (_line(inner.attached_as or inner.subject) or NO_SUBJECT for inner in message.forwarded)
    listed += [ListItem(f"{name} (a message, which follows)") for name in names]
    if head:
        body.insert(0, Paragraph(head))
    return [*body, Paragraph("Attachments:"), *listed] if listed else body


def _listed(attachment: Attachment) -> str:
    size = "not stored as a file" if attachment.data is None else f"{len(attachment.data):,} bytes"
    return f"{_line(attachment.name)} ({size})"


def _body(body: Body, message: Message, ledger: Ledger) -> list[AnyBlock]:
    if body.kind == "plain":
        return list(_paragraphs(body.text))
    try:
        blocks = _from_html(body.text, message, ledger) if body.kind == "html" else _from_rtf(body.text, ledger)
    except RefusalError as error:  # One message must not cost the whole mailbox.
        ledger.miss("formatted body", str(error))
        blocks = []
    if any(block.text and not isinstance(block, Figure) for block in blocks):
        return blocks
    return [block for other in body.fallback for block in _body(other, message, ledger)] + blocks


def _paragraphs(text: str) -> Iterator[Paragraph]:
    """The sender's line breaks are kept: they may be a list, a table or a signature."""
    lines = unmarked(decoding.plain(text)).replace("\xa0", " ").split("\n")
    for quoted, run in groupby(map(str.rstrip, lines), lambda line: line[:4].lstrip().startswith(">")):
        passage = _QUOTE_MARK.sub("", "\n".join(run))
        yield from (Paragraph(words, quoted) for piece in _BLANK_LINES.split(passage) if (words := piece.strip()))


def _from_html(markup: str, message: Message, ledger: Ledger) -> list[AnyBlock]:
    from rungs.prose import html

    class Parts(html.Web):
        def picture(self, address: str, alt: str, decorative: bool) -> list[AnyBlock]:
            wanted = unquote(address).removeprefix("cid:")
            for part in message.attachments:
                if wanted and part.data and wanted in (part.content_id, part.name):
                    return [ledger.picture(part.name, part.data, alt, decorative)]
            if address.lower().startswith("data:"):
                return super().picture(address, alt, decorative)
            # Most are there to tell the sender that the message was opened, so no viewer must get their address.
            ledger.left_out.add("pictures that are not in the message")
            return [Paragraph(words)] if (words := _line(alt)) else []

    return html.page_blocks(html.parse(markup), ledger, Parts(ledger))


def _from_rtf(source: str, ledger: Ledger) -> list[AnyBlock]:
    from rungs.legacy import rtf

    reading = rtf.translate(source.encode("latin-1"), ledger.request).read(ledger.request, Prose("rtf"))
    for unread in reading.unread:
        ledger.miss(unread.where, unread.why)
    ledger.doubts += [doubt for doubt in reading.doubts if doubt.kind == "hidden-text" and doubt not in ledger.doubts]
    pictures = {image.digest: image for image in reading.images}
    blocks: list[AnyBlock] = []
    for section in reading.sections:
        blocks += [Heading(section.title)] if section.unit == "heading" else []
        for block in section.blocks:
            if not isinstance(block, Figure):
                blocks.append(block)
            elif (image := pictures.get(block.image or "")) and image.stored:
                blocks.append(ledger.picture(f"picture.{image.extension}", image.stored.read_bytes(), block.text))
    return blocks
