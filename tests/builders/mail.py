"""Messages, mailboxes and Outlook files."""

from email.message import EmailMessage
from struct import pack

from tests.builders.compound import compound

SEPARATOR = b"From harbour@example.org Mon Mar  4 09:30:00 2024\n"


def message(subject="Tides", text="High at noon.", html=None, attachments=(), forwarded=None):
    made = EmailMessage()
    made["From"], made["To"] = "Hafenbüro <harbour@example.org>", "crew@example.org"
    made["Subject"], made["Date"] = subject, "Mon, 04 Mar 2024 09:30:00 +0100"
    made.set_content(text)
    if html:
        made.add_alternative(html, subtype="html")
    for name, data in attachments:
        made.add_attachment(data, "application", "octet-stream", filename=name, cid=f"<{len(data)}@example.org>")
    if forwarded:
        made.add_attachment(forwarded)
    for index, part in enumerate(made.walk()):
        if part.get_content_maintype() == "multipart":
            part.set_boundary(f"={len(subject)}-{index}=")
    return made


def eml(path, *arguments, **parts):
    path.write_bytes(bytes(message(*arguments, **parts)))
    return path


def mbox(path, messages):
    path.write_bytes(b"".join(SEPARATOR + bytes(one).replace(b"\nFrom ", b"\n>From ") + b"\n" for one in messages))
    return path


def item(properties, header=32, recipients=(), attachments=(), encoding=None):
    """Strings are 8-bit if there is an `encoding`. A dict is a message within an attachment."""
    tree, fixed = {}, bytes(header)
    for key, value in properties.items():
        if isinstance(value, int):
            fixed += pack("<HHIQ", 3, key, 0, value)
        elif isinstance(value, str):
            tree[f"__substg1.0_{key:04X}001{'E' if encoding else 'F'}"] = value.encode(encoding or "utf-16-le")
        else:
            tree[f"__substg1.0_{key:04X}{'000D' if isinstance(value, dict) else '0102'}"] = value
    for kind, members in (("recip", recipients), ("attach", attachments)):
        tree |= {f"__{kind}_version1.0_#{n:08X}": item(one, 8, encoding=encoding) for n, one in enumerate(members)}
    return tree | {"__properties_version1.0": fixed}


def msg(path, properties, **parts):
    return compound(path, item({0x001A: "IPM.Note"} | properties, **parts))
