"""Whether a span of prose stands where a definition would, and in which form."""

import re

from cat.link.documents.marks import Form
from cat.link.documents.scanning.passages import Passage
from cat.link.documents.vocabulary import CITING, FUNCTION_WORDS, NORMATIVE, POINTING

Found = tuple[Form | None, str]
USE: Found = (None, "")

_MARKUP = r"(?:[\s*_`@\[(]|<\w[^<>]*>|</\w+>|<!--)*+"
"""HTML, which a block keeps, and the emphasis that people type in plain text."""
_OPENING = re.compile(rf"\s*(?:\[[ xX]\]\s|[#/]+\s)?{_MARKUP}")
_NUMBERED = re.compile(rf"{_MARKUP}(?:\d+(?:\.\d+)*\.?\s{_MARKUP})?(?:[A-Z][a-z]+:?\s{_MARKUP})?")
_CLOSING = re.compile(r"(?:[*_`@\])}]|</\w+>|\s*-->)*+")
_SEPARATOR = re.compile(r"[.:)]?\s*(?:[-–—:|]\s+)?")
_SET_OFF = re.compile(r"[`\])]*(?:\*\*|:|\s+[-–—|]\s|\t|  )")
_FIELD = re.compile(
    rf"(?i)[-:\s*]*(?:(?:(?P<of>req(?:uirement)?|control)|test(?: case)?|rule|use case)[ _-])?(?:u?id|identifier)"
    rf"[* ]*[:=\t][\"']?{_MARKUP}[\"']?"
)
_ITEM_FIELD = re.compile(
    r"(?i)(?:\b(?:part|item|article|art|product|model|catalog(?:ue)?|artikel)\.?[ -]?(?:no|nr|number|nummer|code)\.?"
    r"|\b(?:order code|bestell-?nr\.?)|\b(?:model|sku)(?=[:\t]))\s*:?\s*$"
)
_LEADERS = re.compile(r"(?:\. ?){3,}\s*\d+\s*$")
_CITATION = re.compile(r"https?://|[\"“]|\b(?:19|20)\d\d\b[.,)]")
_DEFINED_TERM = re.compile(r"[\"“][^\"”]+[\"”] (?:means|includes|has the meaning|refers to)\b")
_TAG = re.compile(r"[\s>]*[a-z]{1,3}\[")
_TAGGED = re.compile(r"\. [*_`]*[\[(]$")
LOOK_BEHIND = 200
LABEL_WORDS = 4


def opening(passage: Passage, line_start: int) -> int:
    """Where a line's words begin, past any markup."""
    found = _OPENING.match(passage.text, line_start)
    return found.end() if found else line_start


def definition_form(passage: Passage, earlier: list[Passage], line: range, start: int, end: int) -> Found:
    """The form in which `passage.text[start:end]` is defined, if in any, and what the thing is called there."""
    text = passage.text
    closed = _skip(_CLOSING, text, end)
    # The text of a hyperlink is defined where the link leads.
    if passage.kind in ("example", "note") or (passage.kind != "heading" and passage.is_marked("link", start)):
        return USE
    if closed == len(text) and _TAGGED.search(text, max(0, start - 8), start) and NORMATIVE.search(text):
        return "tail", text[: min(start, LOOK_BEHIND)]
    if start - line.start > LOOK_BEHIND:
        return USE
    before = text[line.start : start]
    rest = text[_skip(_SEPARATOR, text, closed) : min(line.stop, closed + LOOK_BEHIND)].strip()
    heading = next((one.text for one in earlier[::-1] if one.kind == "heading"), "")
    if (field := _FIELD.fullmatch(before)) and (passage.kind != "row" or not rest):
        # `Requirement ID:` also stands in the tests of that requirement.
        return "lead" if field["of"] else "field", heading
    if passage.kind == "heading":
        return _in_heading(before, rest)
    if _ITEM_FIELD.search(before) and _is_field(before, rest):
        return "item", heading or (earlier[-1].text if earlier else text)[:LOOK_BEHIND]
    if passage.kind == "row":
        cell = text[closed:].partition("\t")[0].strip(" .:-–—*")
        opens = not before.strip("*[ ") and not passage.citing and _describes(cell, set_off=False)
        return ("lead", cell) if opens else USE
    if _TAG.fullmatch(before) and not rest:
        return "field", heading
    if opening(passage, line.start) < start or (line.start and before.endswith("(")):
        return USE
    return _opening_a_line(passage, earlier, line, end, rest, heading)


def _opening_a_line(passage: Passage, earlier: list[Passage], line: range, end: int, rest: str, heading: str) -> Found:
    text = passage.text
    if passage.in_contents or _LEADERS.search(text[max(line.start, line.stop - LOOK_BEHIND) : line.stop]):
        return "contents", _LEADERS.sub("", rest).strip(" .")
    if passage.citing or _is_pointed_to(passage, earlier, line.start):
        return USE
    opens_paragraph = line.start == 0 and passage.kind == "paragraph"
    if opens_paragraph and (not rest or text.startswith("<!--")):
        under_heading = not rest and earlier and earlier[-1].kind == "heading"
        return ("field", heading) if under_heading else ("lead", text[line.stop :][:LOOK_BEHIND].strip())
    bold = passage.is_marked("strong", end - 1)
    if not _describes(rest, bold or bool(_SET_OFF.match(text, end))) or (
        line.start and _runs_on(text, line.start, end)
    ):
        return USE
    return "lead" if opens_paragraph or (line.start == 0 and bold) else "bullet", rest


def _is_field(before: str, rest: str) -> bool:
    """A label and its value, not a sentence that happens to hold them."""
    return len(before.split()) <= LABEL_WORDS and (":" in before or not rest)


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    return found.end() if (found := pattern.match(text, at)) else at


def _in_heading(before: str, rest: str) -> Found:
    if _NUMBERED.fullmatch(before):
        # `Pump P114` and `Testing REQ-1` are alike, so a word in front leaves it open.
        worded = re.search(r"([A-Z][a-z]+):?\s\W*$", re.sub("<[^<>]*>", "", before))
        return "tail" if worded and worded[1] not in ("Requirement", "Control", "Rule") else "heading", rest
    if before.rstrip("`*#").endswith(("(", "[", "{", "- ", "– ", ": ")) and not rest.strip("# "):
        return "tail", before.strip("#=([{`*-–: ")
    return USE


def _describes(rest: str, set_off: bool) -> bool:
    if not re.search(r"[^\W\d_]{2}", rest) or rest[0] in ",;/&" or rest.split()[0] in ("and", "or", "to"):
        return False
    if re.fullmatch(r"\S*[/#]\S*", rest):
        return False
    if _DEFINED_TERM.match(rest):
        return True
    if _CITATION.search(rest) and not NORMATIVE.search(rest) and (rest[0] in '"“' or "http" in rest or "," in rest):
        return False
    return set_off or not (rest[0].islower() or rest[0] == "(")


def _runs_on(text: str, line_start: int, end: int) -> bool:
    """Whether the span continues, or ends, a sentence that began on the line before."""
    if text.startswith(".", _skip(_CLOSING, text, end)):
        return True
    words = text[max(0, line_start - 20) : line_start].split()
    return bool(words) and (words[-1].casefold() in FUNCTION_WORDS or words[-1].endswith(","))


def _is_pointed_to(passage: Passage, earlier: list[Passage], line_start: int) -> bool:
    """Whether a label such as `Covers:` leads in to the line, or to the list that it is in."""
    if passage.kind == "item" or line_start == 0:
        lead_in = earlier[-1].text[-LOOK_BEHIND:] if earlier else ""
    else:
        lead_in = passage.text[max(0, line_start - LOOK_BEHIND) : line_start]
    label = lead_in.strip().rpartition("\n")[2].strip()
    if label.endswith(":") and len(label.split()) <= LABEL_WORDS:
        return bool(POINTING.search(label) or CITING.fullmatch(label))
    return bool(POINTING.fullmatch(re.sub(r" (?:by|on|to|from)$", "", label)))
