"""winmail.dat, in which Outlook packs a message's formatted text and its attachments: [MS-OXTNEF]."""

from rungs.legacy.compound import number
from rungs.mail.message import DEEPEST_FORWARD
from rungs.mail.outlook import CODE_PAGE, DATA, NARROW, PLAIN, SHORT_NAME, SUBJECT, WIDE, Item

_SIGNATURE = b"\x78\x9f\x3e\x22"
_NEW_ATTACHMENT, _PROPERTY_LISTS, _OF_ATTACHMENT = 0x9002, (0x9003, 0x9005), 2
_BINARY, _OBJECT, _MANY = 0x102, 0x0D, 0x1000
_ATTRIBUTES = {
    0x8004: (SUBJECT, NARROW),
    0x800C: (PLAIN, NARROW),
    0x8010: (SHORT_NAME, NARROW),
    0x800F: (DATA, _BINARY),
    0x9007: (CODE_PAGE, _BINARY),
}
_SIZES = {0x05: 8, 0x06: 8, 0x07: 8, 0x14: 8, 0x40: 8, 0x48: 16}
"""Of the fixed types that take more than four bytes."""


def unpack(data: bytes, depth: int = 0) -> Item | None:
    """None if it is not whole, and so is better listed as the file that it is."""
    if not data.startswith(_SIGNATURE) or depth > DEEPEST_FORWARD:
        return None
    message, at = Item(), 6
    while at + 9 <= len(data):
        level, attribute, size = data[at], number(data, at + 1, 2), number(data, at + 5)
        value, at = data[at + 9 : at + 9 + size], at + 9 + size + 2
        if len(value) < size:
            return None
        if attribute == _NEW_ATTACHMENT:
            message.attachments.append(Item())
        item = message.attachments[-1] if level == _OF_ATTACHMENT and message.attachments else message
        if attribute in _ATTRIBUTES:
            key, kind = _ATTRIBUTES[attribute]
            item.values[key] = kind, value
        elif attribute in _PROPERTY_LISTS:
            _add_properties(item, value, depth)
    return message


def _add_properties(item: Item, data: bytes, depth: int) -> None:
    at = 4
    while at < len(data):
        kind, key, at = number(data, at, 2), number(data, at + 2, 2), at + 4
        if key >= 0x8000:  # A named property: its set, then a number or a name.
            at += 24 + (_padded(number(data, at + 20)) if number(data, at + 16) else 0)
        varies = kind & ~_MANY in (NARROW, WIDE, _BINARY, _OBJECT)
        count, at = (number(data, at), at + 4) if varies or kind & _MANY else (1, at)
        while count and at < len(data):
            size, at = (number(data, at), at + 4) if varies else (_SIZES.get(kind & ~_MANY, 4), at)
            if kind == _OBJECT:
                item.nested = unpack(data[at + 16 : at + size], depth + 1)
            else:
                item.values[key] = kind, data[at : at + size]
            count, at = count - 1, at + _padded(size)


def _padded(size: int) -> int:
    return -size % 4 + size
