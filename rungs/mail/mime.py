"""One Internet message: RFC 5322 and MIME."""

import binascii
import email.message
import re
from email.errors import CloseBoundaryNotFoundDefect
from email.parser import BytesParser
from email.policy import Compat32
from email.utils import parsedate_to_datetime
from typing import Any

from rungs.mail.charsets import decoded, header_text
from rungs.mail.message import DEEPEST_FORWARD, ENCRYPTED, Attachment, Body, Message
from rungs.reading import Unread

Part = email.message.Message

_SHOWN = ("From", "To", "Cc", "Bcc", "Reply-To", "Newsgroups", "Date")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_TNEF = ("application/ms-tnef", "application/vnd.ms-tnef")
_MESSAGES = ("message/rfc822", "message/global", "message/news")
_TEXTS = ("text/plain", "text/html", "text/enriched", "text/richtext", "text/markdown", "text/rfc822-headers")
_EXPUNGED = re.compile(r"[0-9a-f]{3}[89a-f]", re.I)
"""Thunderbird's status of a message that was deleted, but stays in the file until the folder is compacted."""
_UUENCODED = re.compile(r"^begin [0-7]{3,4} ([^\r\n]+)\r?\n((?:[ -`]{0,80}\r?\n)+?)end\s*$", re.M)
_EMPTY_LINE = re.compile(rb"\n\r?\n")
_ODD_LINE = re.compile(rb"\n(?![ \t]|[!-9;-~]+:|\Z)")
_SPACED_NAME = re.compile(rb"^([\w-]+) +:", re.M)
_NEEDED_HEADER = re.compile(rb"^(?:from|to|cc|subject|date|content-[\w-]+) *:", re.I | re.M)
_BASE64_PART = re.compile(rb"Content-Transfer-Encoding: base64\r?\n(?:[^\r\n]+\r?\n){0,9}\r?\n(?=[\w+/]{60})")
# For parts without a name. The standard library's table differs from one machine to the next.
_EXTENSIONS = {
    **{f"image/{kind}": f".{kind}" for kind in ("png", "jpeg", "gif", "tiff")},
    "application/pdf": ".pdf",
    "text/plain": ".txt",
    "text/html": ".html",
    "text/calendar": ".ics",
}


class _Raw(Compat32):
    def header_fetch_parse(self, name: str, value: str) -> str:
        """The standard policies lose 8-bit headers' bytes, or take a millisecond over each address."""
        return value


class _Part(email.message.Message):
    def get_param(self, param: str, failobj: Any = None, header: str = "content-type", unquote: bool = True) -> Any:
        try:
            return super().get_param(param, failobj, header, unquote)
        except (TypeError, ValueError):  # Some parameter is given both whole and in pieces.
            found = re.search(rf';\s*{param}="?([^";]+)', self.get(header, ""), re.I)
            return found[1] if found else failobj


_PARSER = BytesParser(_Part, policy=_Raw())


def parse(data: bytes, depth: int = 0) -> Message:
    try:
        return _message(_PARSER.parsebytes(_base64_joined(_headers_mended(data))), depth)
    except RecursionError:
        return Message(unread=[Unread("body", "its parts are nested too deeply")])


def _headers_mended(data: bytes) -> bytes:
    """The parser takes the first odd line for the body, and would then show the rest of the headers and raw MIME."""
    gap = _EMPTY_LINE.search(data)
    head = data[: gap.start()] if gap else data
    if not _ODD_LINE.search(head) or not (headers := list(_NEEDED_HEADER.finditer(head))):
        return data
    end = headers[-1].end()
    return _ODD_LINE.sub(b"\n ", _SPACED_NAME.sub(rb"\1:", head[:end])) + data[end:]


def _base64_joined(data: bytes) -> bytes:
    """The parser works line by line, and most of a mailbox's lines are attachments. As one line they cost a third."""
    pieces: list[bytes] = []
    done = 0
    while found := _BASE64_PART.search(data, done):
        # The alphabet has no hyphen, so the first is the next boundary's.
        end = max(data.find(b"-", found.end()) - 1, found.end())
        encoded = data[found.end() : end]
        is_whole = data[end : end + 3] == b"\n--" and b" " not in encoded and b"=" not in encoded.rstrip(b"=\r\n")
        pieces += data[done : found.end()], encoded.translate(None, b"\r\n") if is_whole else encoded
        done = end
    return b"".join([*pieces, data[done:]])


def headers_of(data: bytes) -> dict[str, str]:
    return _shown_headers(_PARSER.parsebytes(data, headersonly=True))[1]


def _shown_headers(part: Part) -> tuple[str, dict[str, str]]:
    """The subject, and the other headers that a reader is shown."""
    charset = next(filter(None, (_parameter(inner, "charset") for inner in part.walk())), None)
    raw: dict[str, list[str]] = {}
    for name, value in part.items():
        raw.setdefault(name.lower(), []).append(value)
    headers = {name: ", ".join(header_text(value, charset) for value in raw.get(name.lower(), ())) for name in _SHOWN}
    headers["Date"] = _date(headers["Date"])
    return header_text(raw.get("subject", [""])[0], charset), headers


def _date(stated: str) -> str:
    """On the sender's clock, and year first so that it sorts and is found by its month."""
    try:
        return parsedate_to_datetime(stated).isoformat(" ")
    except (ValueError, OverflowError):
        return stated


def _message(part: Part, depth: int) -> Message:
    message = Message(*_shown_headers(part), deleted=bool(_EXPUNGED.match(part.get("X-Mozilla-Status", ""))))
    message.bodies = _bodies(part, message, depth)
    return message


def _bodies(part: Part, message: Message, depth: int) -> list[Body]:
    """The text in a part. Whatever else it holds is added to the message."""
    kind = part.get_content_type().split()[0].rstrip(",")
    if kind in _ENCRYPTED:
        message.unread.append(Unread("body", ENCRYPTED))
    if kind in _MESSAGES:
        _add_forwarded(part, message, depth)
        return []
    if kind == "message/delivery-status":
        return [Body("plain", "\n\n".join(map(_status, _inner(part))))]
    if part.is_multipart():
        if any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in part.defects):
            message.unread.append(Unread("its end", "the message is cut short"))
        versions = [bodies for inner in _inner(part) if (bodies := _bodies(inner, message, depth))]
        # Outlook's winmail.dat holds the formatted version of the plain text beside it.
        is_packed = len(versions) == 2 and _inner(part)[-1].get_content_type() in _TNEF
        if kind == "multipart/alternative" or (is_packed and len(_inner(part)) == 2):
            return _best(versions)
        return [body for version in versions for body in version]
    name, data = _file_name(part), _content(part)
    is_text = kind in _TEXTS or kind.startswith("multipart/")
    # A text that is to be shown in line is part of the message, even if it has a name.
    shown = part.get_content_disposition() or ("attachment" if name and "From" not in part else "inline")
    if is_text and shown != "attachment":
        return [_body(part, kind, decoded(data, _parameter(part, "charset")), message)]
    if kind in _TNEF:
        from rungs.mail import outlook, tnef

        if packed := tnef.unpack(data):
            inner = outlook.message_of(packed, depth)
            message.take_parts(inner)
            return inner.bodies
    name = name or f"attachment{_EXTENSIONS.get(kind, '')}"
    message.attachments.append(Attachment(name, data, header_text(part.get("Content-ID", ""), None).strip("<>")))
    return []


def _status(group: Part) -> str:
    """One group of a delivery report's fields. Some servers write sentences there."""
    fields = [f"{name}: {header_text(value, None)}" for name, value in group.items()]
    return "\n".join([*fields, decoded(_content(group), None)])


def _best(versions: list[list[Body]]) -> list[Body]:
    """HTML keeps tables, links and raised figures, which the plain version has lost."""
    ranked = sorted(versions, key=lambda bodies: not any(body.kind == "html" for body in bodies))
    ranked = [bodies for bodies in ranked if any(body.text.strip() for body in bodies)]
    if len(ranked) > 1 and len(ranked[0]) == 1:
        ranked[0][0].fallback = ranked[1]
    return ranked[0] if ranked else []


def _inner(part: Part) -> list[Part]:
    payload = part.get_payload()
    return [inner for inner in payload if isinstance(inner, Part)] if isinstance(payload, list) else []


def _add_forwarded(part: Part, message: Message, depth: int) -> None:
    if depth >= DEEPEST_FORWARD:
        message.unread.append(Unread("forwarded message", f"it lies more than {DEEPEST_FORWARD} messages deep"))
        return
    for inner in _inner(part):
        # The standard forbids encoding a message, and some programs do. The parser then sees one without headers.
        if not inner.keys() and (encoding := part.get("Content-Transfer-Encoding")):
            inner["Content-Transfer-Encoding"] = encoding
            message.forwarded.append(parse(_content(inner), depth + 1))
        else:
            message.forwarded.append(_message(inner, depth + 1))
        message.forwarded[-1].attached_as = _file_name(part)


def _content(part: Part) -> bytes:
    if encoding := part.get("Content-Transfer-Encoding"):
        part.replace_header("Content-Transfer-Encoding", encoding.strip().strip('";').lower().partition(" ")[0])
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _parameter(part: Part, name: str, header: str = "content-type") -> str | None:
    value = part.get_param(name, header=header)
    if isinstance(value, tuple):
        return decoded(value[2].encode("latin-1", "surrogateescape"), value[0])
    return value


def _file_name(part: Part) -> str:
    stated = _parameter(part, "filename", "content-disposition") or _parameter(part, "name")
    return header_text(stated or "", None)


def _body(part: Part, kind: str, text: str, message: Message) -> Body:
    if kind == "text/html":
        return Body("html", text)
    if kind in ("text/enriched", "text/richtext"):
        text = re.sub(r"<param>.*?</param>|<(<)|</?[\w-]+>", lambda found: found[1] or "", text, flags=re.S | re.I)
    if (_parameter(part, "format") or "").lower() == "flowed":
        text = _unwrapped(text, (_parameter(part, "delsp") or "").lower() == "yes")

    def take_out(found: re.Match[str]) -> str:
        try:
            data = b"".join(binascii.a2b_uu(line) for line in found[2].splitlines() if line)
        except binascii.Error:
            return found[0]
        message.attachments.append(Attachment(found[1].strip(), data))
        return ""

    return Body("plain", _UUENCODED.sub(take_out, text) if "begin " in text else text)


def _unwrapped(text: str, drops_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, at the same depth of quotation."""
    lines: list[list[str]] = []
    goes_on = False
    for line in text.splitlines():
        rest = line.lstrip(">")
        marks, rest = line[: len(line) - len(rest)], rest.removeprefix(" ")
        if not (goes_on and lines[-1][0] == marks):
            lines.append([marks])
        goes_on = rest.endswith(" ") and rest != "-- "
        lines[-1].append(rest[:-1] if goes_on and drops_space else rest)
    return "\n".join(f"{marks} {''.join(pieces)}" if marks else "".join(pieces) for marks, *pieces in lines)
