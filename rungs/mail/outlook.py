"""Outlook's messages, which are sets of numbered properties: [MS-OXMSG] and [MS-OXPROPS]."""

import re
import struct
from datetime import UTC, datetime, timedelta
from email.utils import parseaddr
from pathlib import Path

from msgspec import Struct

from rungs import decoding
from rungs.legacy.compound import FOREIGN_WORD, WESTERN, Compound, codec, locale_codec, number, open_compound
from rungs.mail import mime, rtf_body
from rungs.mail.charsets import decoded
from rungs.mail.message import DEEPEST_FORWARD, ENCRYPTED, Attachment, Body, Message
from rungs.reading import Unread

NARROW, WIDE = 0x1E, 0x1F
CLASS, SUBJECT, PLAIN, RTF, HTML, DATA, SHORT_NAME = 0x001A, 0x0037, 0x1000, 0x1009, 0x1013, 0x3701, 0x3704
CODE_PAGE = 0x3FFD

_LOCALE, _INTERNET_CODE_PAGE, _HEADERS = 0x3FF1, 0x3FDE, 0x007D
_SENT, _DELIVERED, _START, _END = 0x0039, 0x0E06, 0x0060, 0x0061
_NAME, _RECIPIENT_KIND, _LONG_NAME, _CONTENT_ID, _METHOD, _EMBEDDED_MESSAGE = 0x3001, 0x0C15, 0x3707, 0x3712, 0x3705, 5
# A name, then the Internet address, then one that may be Exchange's own.
_AUTHOR, _SENDER, _RECIPIENT = (0x0042, 0x5D02, 0x0065), (0x0C1A, 0x5D01, 0x0C1F), (_NAME, 0x39FE, 0x3003)
_RECIPIENTS = {"To": (1, 0x0E04), "Cc": (2, 0x0E03), "Bcc": (3, 0x0E02)}
"""Each one's kind, and the property that lists just the names."""
_CONTACT = {
    "Name": _NAME,
    "Company": 0x3A16,
    "Job title": 0x3A17,
    "Work phone": 0x3A08,
    "Home phone": 0x3A09,
    "Mobile phone": 0x3A1C,
    "Address": 0x3A15,
}
_NOT_MAIL = re.compile(r"IPM\.(Appointment|Contact|Task|DistList|Activity|Schedule)", re.I)
_PROPERTY_STREAM = re.compile(r"__substg1\.0_([0-9a-f]{4})([0-9a-f]{4})", re.I)
_NESTED = "__substg1.0_3701000D"
_FIXED_SIZE = (0x02, 0x03, 0x0B, 0x14, 0x40)
# The Windows code page in which Outlook stores what arrived in one of these.
_STORED_AS = {"koi8-r": "cp1251", "koi8-u": "cp1251", "iso8859-5": "cp1251", "iso8859-2": "cp1250"}
_STORED_AS |= {"iso2022_jp_ext": "cp932", "euc_jp": "cp932", "iso8859-7": "cp1253", "iso8859-9": "cp1254"}


class Item(Struct):
    """A message, a recipient or an attachment."""

    values: dict[int, tuple[int, bytes]] = {}
    """Each property's type and bytes."""
    recipients: "list[Item]" = []
    attachments: "list[Item]" = []
    nested: "Item | None" = None

    def data(self, key: int) -> bytes:
        return self.values.get(key, (0, b""))[1]

    def text(self, key: int, encoding: str) -> str:
        kind, data = self.values.get(key, (0, b""))
        return data.decode("utf-16-le" if kind == WIDE else encoding, "replace").replace("\0", "")

    def time(self, key: int) -> str:
        try:
            seconds = number(self.data(key), size=8) // 10**7
            return (datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)).isoformat(" ") if seconds else ""
        except OverflowError:
            return ""


def read_file(path: Path) -> Message:
    with open_compound(path) as compound:
        return message_of(_item(compound, compound.paths(), [], header=32), 0)


def _item(compound: Compound, paths: list[list[str]], here: list[str], header: int) -> Item:
    """`paths` are those of all the streams beneath `here`."""
    item, below = Item(), dict[str, list[list[str]]]()
    fixed = compound.stream(*here, "__properties_version1.0")[header:]
    for kind, key, value in struct.iter_unpack("<HH4x8s", fixed[: len(fixed) // 16 * 16]):
        if kind in _FIXED_SIZE:
            item.values[key] = kind, value
    for path in paths:
        if len(path) > len(here) + 1:
            below.setdefault(path[len(here)], []).append(path)
        elif found := _PROPERTY_STREAM.fullmatch(path[-1]):
            item.values[int(found[1], 16)] = int(found[2], 16), compound.stream(*path)
    for name, inner in sorted(below.items()):
        if name.startswith(("__recip", "__attach")):
            listed = item.recipients if name.startswith("__recip") else item.attachments
            listed.append(_item(compound, inner, [*here, name], header=8))
        elif name.lower() == _NESTED.lower():
            item.nested = _item(compound, inner, [*here, name], header=24)
    return item


def message_of(item: Item, depth: int, outer_encoding: str | None = None) -> Message:
    rtf = rtf_body.decompressed(item.data(RTF))
    encoding = _encoding(item, rtf, outer_encoding)
    message = Message(item.text(SUBJECT, encoding), _headers(item, encoding), _bodies(item, rtf, encoding))
    if item.data(RTF) and not message.bodies and not rtf:
        message.unread.append(Unread("body", "it is damaged"))
    kind = item.text(CLASS, encoding)
    if found := _NOT_MAIL.match(kind):
        message.headers |= {"Start": item.time(_START), "End": item.time(_END)}
        message.headers |= {label: " ".join(item.text(key, encoding).split()) for label, key in _CONTACT.items()}
        message.unread.append(Unread(f"{found[1].lower()} fields", "only the main ones are read; open it in Outlook"))
    for attachment in item.attachments:
        _attach(attachment, message, encoding, depth, is_smime="smime" in kind.lower())
    return message


def _encoding(item: Item, rtf: bytes, outer: str | None) -> str:
    """Of 8-bit strings. Older files do not state it, and the hints that they do have can disagree."""
    items = [item, *item.recipients, *item.attachments]
    narrow = [data for one in items for key, (kind, data) in one.values.items() if kind == NARROW and key != HTML]
    sample = b"\n".join(data for data in narrow if not data.isascii()).replace(b"\0", b"")
    if (stated := codec(number(item.data(CODE_PAGE)))) and _fits(sample, stated):
        return stated
    if not sample:
        return outer or WESTERN
    arrived_in = codec(number(item.data(_INTERNET_CODE_PAGE))) or ""
    in_rtf = re.search(rb"\\ansicpg(\d{1,5})", rtf[:200])
    locale = number(item.data(_LOCALE))
    hints = [locale_codec(locale) if locale else outer, _STORED_AS.get(arrived_in, arrived_in)]
    hints.append(codec(int(in_rtf[1])) if in_rtf else None)
    fitting = [hint for hint in dict.fromkeys(hints) if hint and _fits(sample, hint)]
    if _fits(sample, "utf-8"):
        return "utf-8"
    if len(fitting) == 1 and fitting != [WESTERN]:
        return fitting[0]
    detected = decoding.encoding_of(sample) or WESTERN
    if detected in fitting or not fitting or (fitting == [WESTERN] and FOREIGN_WORD.search(sample)):
        return detected
    return next((hint for hint in fitting if hint != WESTERN), WESTERN)


def _fits(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeError:
        return False
    return "utf-16" not in encoding


def _person(item: Item, keys: tuple[int, int, int], encoding: str) -> str:
    name, *addresses = (item.text(key, encoding).strip("' ") for key in keys)
    address = next((address for address in addresses if "@" in address and not address.startswith("/")), "")
    return f"{name} <{address}>" if name and address and name != address else name or address


def _headers(item: Item, encoding: str) -> dict[str, str]:
    """From the properties. The headers that it arrived with, if kept, have the sender's clock and Internet address."""
    kept = item.text(_HEADERS, encoding).removeprefix("Microsoft Mail Internet Headers Version 2.0").lstrip()
    arrived = mime.headers_of(kept.encode()) if kept else {}
    author = _person(item, _AUTHOR, encoding) or _person(item, _SENDER, encoding)
    if "@" not in author and (address := parseaddr(arrived.get("From", ""))[1]):
        author = f"{author} <{address}>" if author else arrived["From"]
    headers = {"From": author}
    for label, (kind, names) in _RECIPIENTS.items():
        listed = (one for one in item.recipients if (number(one.data(_RECIPIENT_KIND)) & 3 or 1) == kind)
        people = ", ".join(_person(one, _RECIPIENT, encoding) for one in listed)
        headers[label] = people or item.text(names, encoding) or arrived.get(label, "")
    return headers | {"Date": arrived.get("Date") or item.time(_SENT) or item.time(_DELIVERED)}


def _bodies(item: Item, rtf: bytes, encoding: str) -> list[Body]:
    plain = [Body("plain", text)] if (text := item.text(PLAIN, encoding)).strip() else []
    if markup := item.data(HTML):
        own = re.search(rb"""charset=["']?([\w-]+)""", markup[:4096])
        charset = codec(number(item.data(_INTERNET_CODE_PAGE))) or (own[1].decode() if own else encoding)
        is_text = item.values[HTML][0] == WIDE
        return [Body("html", item.text(HTML, encoding) if is_text else decoded(markup, charset), plain)]
    if rtf_body.wraps_html(rtf):
        return [Body("html", rtf_body.wrapped_html(rtf), plain)]
    if rtf and not (plain and b"\\fromtext" in rtf[:200]):
        return [Body("rtf", rtf.decode("latin-1"), plain)]
    return plain


def _attach(item: Item, message: Message, encoding: str, depth: int, is_smime: bool) -> None:
    name = next(filter(None, (item.text(key, encoding) for key in (_LONG_NAME, SHORT_NAME, _NAME))), "")
    data = item.data(DATA) if DATA in item.values else None
    if item.nested and (number(item.data(_METHOD)) == _EMBEDDED_MESSAGE or CLASS in item.nested.values):
        if depth < DEEPEST_FORWARD:
            message.forwarded.append(message_of(item.nested, depth + 1, encoding))
            message.forwarded[-1].attached_as = name
        else:
            message.unread.append(Unread("forwarded message", f"it lies more than {DEEPEST_FORWARD} messages deep"))
    elif is_smime and data and re.match(rb"[\w-]+:", data):
        # A signed message is kept whole, as one attachment, so that its signature still holds.
        signed = mime.parse(data, depth + 1)
        message.bodies = signed.bodies or message.bodies
        message.take_parts(signed)
    else:
        if is_smime and not message.bodies:
            message.unread.append(Unread("body", ENCRYPTED))
        message.attachments.append(Attachment(name, data, item.text(_CONTENT_ID, encoding).strip("<>")))
