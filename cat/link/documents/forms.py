"""Whether a span of prose stands where a definition would, and in which form."""

import re

from cat.link.documents.marks import Form
from cat.link.documents.passages import Passage
from cat.link.documents.wording import CITING, FUNCTION_WORDS, NORMATIVE, POINTING

_MARKUP = r"(?:[\s#=>*_`@\[(]|<\w[^<>]*>|</\w+>|<!--)*+"
_OPENING = re.compile(rf"\s*(?:[-*+•]\s+(?:\[[ xX]\]\s)?|\d{{1,3}}[.)]\s)?{_MARKUP}")
_NUMBERED = re.compile(rf"{_MARKUP}(?:\d+(?:\.\d+)*\.?\s{_MARKUP})?(?:[A-Z][a-z]+:?\s{_MARKUP})?")
_CLOSING = re.compile(r"(?:[*_`@\])}]|</\w+>|\s*-->)*+")
_SEPARATOR = re.compile(r"[.:)]?[*_]*\s*(?:[-–—:|]\s+)?[*_]*")
_SET_OFF = re.compile(r"[`\])]*(?:\*\*|:|\s+[-–—|]\s|\t|  )")
_FIELD = re.compile(
    rf"(?i)[-:|\s*_]*(?:(?:req(?:uirement)?|control|test(?: case)?|rule|use case)[ _-])?(?:u?id|identifier)"
    rf"[*_ ]*[:=|][\"']?{_MARKUP}[\"']?"
)
_ITEM_FIELD = re.compile(
    r"(?i)(?:\b(?:part|item|article|art|product|model|order|catalog(?:ue)?|artikel|bestell)\.?[ -]?"
    r"(?:no|nr|number|nummer|code)\.?|\b(?:model|sku)(?=[*_]*[:|]))[*_ ]*[:|]?[*_ ]*$"
)
_LEADERS = re.compile(r"(?:\. ?){3,}\s*\d+\s*$")
_CITATION = re.compile(r"https?://|[\"“]|\b(?:19|20)\d\d\b[.,)]")
LOOK_BEHIND = 200


def opening(passage: Passage, line_start: int) -> int:
    """Where a line's words begin, past any bullet and markup."""
    found = _OPENING.match(passage.text, line_start)
    return found.end() if found else line_start


def of(passage: Passage, earlier: list[Passage], line: range, start: int, end: int) -> tuple[Form | None, str]:
    """The form in which `passage.text[start:end]` is defined, if in any, and what the thing is called there."""
    text = passage.text
    if passage.kind == "code" or start - line.start > LOOK_BEHIND:
        return None, ""
    closed = _skip(_CLOSING, text, end)
    if text[closed - 1 : closed + 1] in ("](", "][") and passage.kind != "heading":
        return None, ""  # The text of a hyperlink is defined where the link leads.
    rest = text[_skip(_SEPARATOR, text, closed) : line.stop].strip()[:LOOK_BEHIND]
    before = text[line.start : start]
    heading = next((one.text.strip("#= ") for one in reversed(earlier) if one.kind == "heading"), "")
    if _FIELD.fullmatch(before) and not rest.strip("\"'| "):
        return "field", heading
    if passage.kind == "heading":
        return _in_heading(before, rest)
    if _ITEM_FIELD.search(before) and _is_field(before, rest):
        return "item", heading
    if passage.kind == "row" or opening(passage, line.start) < start or (line.start and before.endswith("(")):
        return None, ""
    if passage.in_contents or _LEADERS.search(text[line.start : line.stop][-LOOK_BEHIND:]):
        return "contents", _LEADERS.sub("", rest).strip(" .")
    if passage.body.citing or _is_pointed_to(passage, earlier, line.start):
        return None, ""
    if not rest and line.start == 0 and passage.kind == "paragraph":
        under_heading = bool(earlier) and earlier[-1].kind == "heading"
        return ("field", heading) if under_heading else ("bullet", "")
    set_off = bool(_SET_OFF.match(text, end))
    if not _describes(rest, set_off) or (line.start and (_runs_on(text, line.start) or text[closed] == ".")):
        return None, ""
    first = line.start == 0 and (passage.kind == "paragraph" or "**" in before)
    return "lead" if first else "bullet", rest


def _is_field(before: str, rest: str) -> bool:
    """A label and its value, not a sentence that happens to hold them."""
    return len(before.split()) <= 4 and (":" in before or not rest.strip("| "))


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    return found.end() if (found := pattern.match(text, at)) else at


def _in_heading(before: str, rest: str) -> tuple[Form | None, str]:
    if _NUMBERED.fullmatch(before):
        # `Pump P114` and `Testing REQ-1` are alike, so a word in front leaves it open.
        worded = re.search(r"([A-Z][a-z]+):?\s\W*$", re.sub("<[^<>]*>", "", before))
        return "tail" if worded and worded[1] not in ("Requirement", "Control", "Rule") else "heading", rest
    if before.rstrip("`*#").endswith(("(", "[", "{", "- ", "– ", ": ")) and not rest.strip("# "):
        return "tail", before.strip("#=([{`*-–: ")
    return None, ""


def _describes(rest: str, set_off: bool) -> bool:
    if not re.search(r"[^\W\d_]{2}", rest) or rest[0] in ",;/&" or rest.split()[0] in ("and", "or", "to"):
        return False
    if _CITATION.search(rest) and not NORMATIVE.search(rest) and (rest[0] in '"“' or "http" in rest or "," in rest):
        return False
    return set_off or not (rest[0].islower() or rest[0] == "(")


def _runs_on(text: str, line_start: int) -> bool:
    """Whether the line before breaks off in mid-sentence."""
    words = text[max(0, line_start - 20) : line_start].split()
    return bool(words) and (words[-1].casefold() in FUNCTION_WORDS or words[-1].endswith(","))


def _is_pointed_to(passage: Passage, earlier: list[Passage], line_start: int) -> bool:
    """Whether a label such as `Covers:` leads in to the line, or to the list that it is in."""
    if passage.kind == "item":
        lead_in = earlier[-1].text if earlier else ""
    else:
        lead_in = passage.text[max(0, line_start - LOOK_BEHIND) : line_start]
    label = lead_in[-LOOK_BEHIND:].strip().rpartition("\n")[2].strip("#*_ ")
    is_label = len(label.split()) <= 3 or (label.endswith(":") and len(label.split()) <= 8)
    return is_label and bool(POINTING.search(label) or CITING.search(label))
