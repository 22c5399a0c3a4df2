"""A mail file's messages, and its attachments as the members that --expand reads."""

from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from itertools import chain, islice
from pathlib import PurePosixPath
from typing import IO, Literal, NamedTuple

from rungs import sniff
from rungs.document.characters import one_line
from rungs.mail.message import Message
from rungs.request import Request


class MailFile(NamedTuple):
    format: Literal["eml", "mbox", "msg"]
    messages: Iterator[Message]


def open_mail(request: Request) -> MailFile:
    if sniff.magic(sniff.read_head(request.path)) == sniff.OLE:
        from rungs.mail import outlook

        return MailFile("msg", _counted(iter([outlook.read_file(request.path)]), request))
    from rungs.mail import mailbox, mime

    messages = _counted(map(mime.parse, mailbox.raw_messages(request.path)), request)
    # Many programs save one message with a mailbox's first line.
    first = list(islice(messages, 2))
    return MailFile("mbox" if len(first) > 1 else "eml", chain(first, messages))


def open_members(request: Request) -> Iterator[tuple[str, IO[bytes]]]:
    """In a mailbox, an attachment's folder is its message's number."""
    mail = open_mail(request)
    for number, message in enumerate(mail.messages, 1):
        folder = f"{number}/" if mail.format == "mbox" else ""
        for _, part in () if message.deleted and folder else message.thread():
            for attachment in part.attachments:
                if attachment.data:
                    yield folder + attachment.name, BytesIO(attachment.data)


def _counted(messages: Iterator[Message], request: Request) -> Iterator[Message]:
    for count, message in enumerate(messages, 1):
        request.limits.check("archive_members", count)
        request.heartbeat()
        _name_apart(message)
        yield message


def _name_apart(message: Message) -> None:
    """A name loses any folders of the sender's, and gains a number where two are alike."""
    taken: set[str] = set()
    copies = Counter[str]()
    for _, part in message.thread():
        for attachment in part.attachments:
            last = one_line(attachment.name).replace("\\", "/").rpartition("/")[2]
            name = PurePosixPath(last if last.strip(".") else "attachment")
            attachment.name = name.name
            while attachment.name.casefold() in taken:
                copies[name.name] += 1
                attachment.name = f"{name.stem} ({copies[name.name] + 1}){name.suffix}"
            taken.add(attachment.name.casefold())
