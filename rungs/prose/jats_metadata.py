"""The parts of a JATS article that are stored as fields, written out as lines of text."""

import re
from collections.abc import Callable, Iterator

from rungs.document.characters import one_line
from rungs.office.xml import Element, attribute, child, children, descendant, descendants, name, text_of

Text = Callable[[Element | None], str]

_PEOPLE = ("name", "string-name", "collab", "etal")
_BEFORE = {"volume": " ", "issue": "(", "fpage": ":", "lpage": "–", "elocation-id": ":"}
"""What joins these fields to the one before, as in Nature 12(3):45–67."""


def credits(article: Element, meta: Element | None, text: Text) -> Iterator[str]:
    """Who wrote it, and where it appeared."""
    roles: dict[str, list[str]] = {}
    for group in children(meta, "contrib-group"):
        for person in children(group, "contrib"):
            role = attribute(person, "contrib-type", "author").replace("_", " ").replace("-", " ")
            if (named := descendant(person, *_PEOPLE)) is not None:
                roles.setdefault(role, []).append(_person(named, given_first=True))
    for role, people in roles.items():
        yield ("" if role == "author" else f"{role.capitalize()}: ") + ", ".join(people)
    journal = text(descendant(child(article, "front/journal-meta"), "journal-title"))
    fields = [child(meta, path) for path in ("pub-date/year", "volume", "issue", "fpage", "lpage", "elocation-id")]
    ids = [one for one in children(meta, "article-id") if attribute(one, "pub-id-type") == "doi"]
    yield _joined(journal, [one for one in fields if one is not None] + ids[:1], text)


def keywords(meta: Element | None, text: Text) -> Iterator[str]:
    for group in children(meta, "kwd-group"):
        if words := ", ".join(map(text, descendants(group, "kwd"))):
            yield f"{text(child(group, 'title')).rstrip(':') or 'Keywords'}: {words}"


def citation(element: Element, text: Text) -> str:
    """A mixed citation has its own punctuation, though often not between all of its fields."""
    if not (element.text or "").strip() and not any((field.tail or "").strip() for field in element):
        return _joined("", list(element), text)
    line = element.text or ""
    for field in element:
        words = _field(field, text)
        if line[-1:].isalnum() and words:
            line += ", " if name(field) in _PEOPLE else " "
        line += words + (field.tail or "")
    return re.sub(r" ([.,;:)])", r"\1", one_line(line))


def _joined(line: str, fields: list[Element], text: Text) -> str:
    for field in fields:
        if words := _field(field, text):
            joint = _BEFORE.get(name(field), " " if line.endswith((".", "?", "!")) else ". ")
            line += (joint if line else "") + words + ")" * (bool(line) and joint == "(")
    return line


def _field(field: Element, text: Text) -> str:
    kind = name(field)
    if kind == "person-group":
        return ", ".join(_person(one) for one in field if name(one) in _PEOPLE) or text(field)
    if kind in ("pub-id", "article-id"):
        return f"{attribute(field, 'pub-id-type', 'id')}:{text(field)}"
    return _person(field) if kind in _PEOPLE else text(field) or attribute(field, "href")


def _person(person: Element, given_first: bool = False) -> str:
    if name(person) == "etal":
        return "et al."
    family, given, suffix = (text_of(child(person, part)) for part in ("surname", "given-names", "suffix"))
    whole = f"{given} {family} {suffix}" if given_first else f"{family} {given} {suffix}"
    own = (person.text or "") + "".join(
        text_of(one) + (one.tail or "") for one in person if name(one) != "contrib-group"
    )
    return one_line(whole) or one_line(own)
