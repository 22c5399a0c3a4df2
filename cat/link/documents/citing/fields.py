"""The authors, title, years and identifiers in the text of one reference, whatever its style."""

import re
from collections.abc import Iterator

from cat.wording import word_set
from rungs import doi

YEAR = r"(?:1[6-9]|20)\d\d[a-z]?"
MOST_NAME_WORDS = 6

_YEAR = re.compile(rf"(?<![\w/–-])(?<!\d[.:]){YEAR}(?![\w–]|\.\d)")
_ARXIV = re.compile(
    r"(?i)(?:arxiv(?:\.org/(?:abs|pdf)/|[\s:.]*(?:preprint|e-prints?)?[\s:,]*)|\babs/)"
    r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})"
)
_QUOTED = re.compile(r"[“\"„«](.{8,}?)[,.]?[”\"“»]|(?<!\w)‘(.{8,}?)[,.]?’(?!\w)")
_PARTICLES = word_set("and others et al van von der den de del da di le la und и y eds ed of for")
_WORD = re.compile(r"[^\W\d_][\w'’-]*")
_END_OF_AUTHORS = re.compile(
    rf"[ ,.]*\(?(?<!\w){YEAR}\b[^()]{{0,15}}?\)[.,:]?\s|[ ,.]+{YEAR}[.,:]\s|\bet al\.[,:]?\s(?!\(?{YEAR})"
    r"|(?<=\w\w)\.\s(?!\(?\d)|(?<=\.):\s"
    # After an initial, only what cannot be a further name shows that the full stop closes the list.
    r"|(?<=[ .-][A-Z])\.\s(?=[A-Z][\w-]*:? (?!(?:and|et|van|von|de|und) )[a-z]|[A-Z][\w-]+:"
    r"|(?:[A-Z][\w-]+ ){2}(?!and )\w)"
)
_END_OF_TITLE = re.compile(
    r"(?<!\bvs)(?<!\b[A-Z])\.(?:\s|$)|(?<=[?!])\s(?=In\b|arXiv)|,? \(?(?:19|20)\d\d[).]|\s\(?https?:"
)


def years(text: str) -> list[str]:
    return _YEAR.findall(text)


def named_works(text: str) -> Iterator[tuple[int, str]]:
    """Each DOI and arXiv id, with its prefix, and where it starts."""
    yield from ((start, f"doi:{name}") for start, name in doi.find(text))
    yield from ((found.start(), f"arXiv:{found[1]}") for found in _ARXIV.finditer(text))


def identifiers(text: str) -> tuple[str, str]:
    """The DOI and the arXiv id, in lower case and without a version; either may be empty."""
    name = next(doi.find(text), (0, ""))[1].lower()
    preprint = _ARXIV.search(text)
    return "" if "/arxiv." in name else name, re.sub(r"\.[a-z]{2}/", "/", preprint[1].lower()) if preprint else ""


def cites_in_full(text: str) -> bool:
    quoted = _QUOTED.search(text)
    return bool(quoted and quoted.start() and years(text[quoted.end() :]) and _are_names(text[: quoted.start()]))


def authors_and_title(text: str) -> tuple[str, str]:
    """Either is empty where it cannot be told."""
    if (
        (quoted := _QUOTED.search(text))
        and _is_whole(quoted)
        and _are_names(before := _YEAR.sub("", text[: quoted.start()]))
    ):
        return before.strip(" ,.():-–—_"), quoted[1] or quoted[2]
    end = _END_OF_AUTHORS.search(text)
    authors, rest = (text[: end.start()], text[end.end() :]) if end else (text, "")
    authors += " et al." if end and end[0].startswith("et al") else ""
    parts = authors.split(", ")
    # Some styles have only commas, and there the title is the first part that is no name.
    for index, part in enumerate(parts):
        if not _are_names(part):
            return ", ".join(parts[:index]).strip(" ,-–—_"), part if index else _END_OF_TITLE.split(text, 1)[0]
    if not end or (len(parts) > 1 and len(rest) < 3):
        return ", ".join(parts[:-1]), _END_OF_TITLE.split(parts[-1], 1)[0] if len(parts) > 1 else ""
    return authors.strip(" ,-–—_"), _END_OF_TITLE.split(rest, 1)[0].strip(" ,")


def surname(authors: str) -> str:
    """The first author's: `Berg` in `J. van den Berg`, `Berg, J.` and `Berg JM`."""
    words = _WORD.findall(re.split(r"[,;&(]| (?:and|und|et|и) ", authors)[0])
    named = [word for word in words if not (word.isupper() and len(word.replace("-", "")) <= 3) and word != "Jr"]
    return "".join((named or words)[-1:])


def _is_whole(quoted: re.Match[str]) -> bool:
    """A title may also just open with a quotation."""
    return not re.match(r":| (?!in\b)[a-z]{3}", quoted.string[quoted.end() :]) or quoted[0][-2] in ",."


def _are_names(text: str) -> bool:
    for name in re.split(r"[,;&]| and ", text):
        words = [word for word in _WORD.findall(name) if word not in _PARTICLES and len(word) > 1]
        if len(words) > MOST_NAME_WORDS or any(word.islower() for word in words):
            return False
    return True
