"""A web page's article, without the site around it.

Only what looks like a site's furniture is taken out, so a plain document loses nothing.
"""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct
from turbohtml import Element, Text

from rungs.limits import Limits

# Lengths are in bytes of UTF-8, which weighs a Chinese character like the short word that it is.
_SENTENCE = 80
"""A shorter stretch of text is a label, a date or a menu item."""
_LABEL = 20
"""Less than this, such as "More" or a date, says nothing by itself."""
_SHORTEST_ARTICLE = 250
_MOST_OF_THE_PROSE = 0.6
"""A child that holds this share of its parent's prose holds the article."""
_FURNITURE_WEIGHT = 0.2
"""What prose counts for in a part that is named as furniture. Not nothing: wrappers get such names too."""
_SECOND_ARTICLE = 0.25
"""Prose beside the article, of this share of its length, may be more of it."""
_SITE_LINKS = 300
"""With more link text than this around its article, a page is part of a site."""
_MOSTLY_LINKS = 0.5
_MANY_LINKS = 0.25

_KINDS = {
    "cookie notices and dialogs": "cookies?|consent|gdpr|cmp|onetrust|didomi|modal|popup|overlay",
    "readers' comments": "comments?|commentlist|commentaires?|kommentare?|comentarios?|disqus|respond",
    "advertisements and offers": "ads?|advert\\w*|sponsor\\w*|promo\\w*|newsletter|subscri\\w+|signup|outbrain|taboola",
    "sharing buttons": "share|sharing|sharedaddy|social|sns|addthis|shariff",
    "links to other pages": "related\\w*|recommend\\w*|popular|trending|teasers?|recirc\\w*|tags|catlinks|pager",
    "navigation menus": "nav|navi|navbar|navbox|navigation|menu|breadcrumbs?|skip|jump|toolbar|search|login|topbar",
    "sidebars": "sidebar|sphinxsidebar|side|aside|rail|widgets?",
    "the site's footer": "footer|foot|printfooter|copyright|colophon",
    "the site's header": "masthead|banner",
}
_NAMED = re.compile("|".join(f"({words})" for words in _KINDS.values()))
_DIALOG, _COMMENTS, _OFFERS, _SHARING, _RELATED, _MENUS, _SIDEBARS, _FOOTER, _HEADER = _KINDS
_OTHER = "other text around the article"
_DECLARED = {
    **dict.fromkeys(["dialog", "alertdialog"], _DIALOG),
    **dict.fromkeys(["nav", "navigation", "menu", "menubar", "search"], _MENUS),
    **dict.fromkeys(["aside", "complementary"], _SIDEBARS),
    **dict.fromkeys(["footer", "contentinfo"], _FOOTER),
    "banner": _HEADER,
}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_DESCRIBES_PAGE = re.compile(r"(?:tag|category|has|with|no|is|format|type|topic)[-_]", re.I)
"""Classes such as tag-cookies and has-sidebar say nothing about the element itself."""
_NOTES = re.compile(r"(?:foot|end|side|margin)-?note|admonition|callout|citation", re.I)
_LEGAL = re.compile(r"©|all rights reserved|powered by", re.I)
_INLINE = frozenset(
    re.findall(r"\w+", "a abbr b bdi br cite code del em i img ins kbd mark math q s samp span sub sup time tt var")
)
_CONTENT = "pre, blockquote, figure, math, th, dl"
_HEADINGS = "h1, h2, h3, h4, h5, h6"
_MAIN = 'main, [role="main"]'
_ARTICLE = f'article, [role="article"], {_MAIN}'


class _Part(Struct, eq=False):
    """An element with the measures of all that it holds."""

    element: Element
    children: list["_Part"] = []
    text: int = 0
    links: int = 0
    loose: int = 0
    """Text outside links that no block inside it has claimed."""
    prose: int = 0
    score: float = 0
    """Its prose, less that of furniture."""
    kind: str | None = None
    """What furniture its markup says it is."""

    def linked(self, share: float) -> bool:
        return self.links > share * self.text

    def holds(self, selector: str) -> bool:
        return self.element.matches(selector) or self.element.select_one(selector) is not None


class _Page(Struct):
    core: _Part
    declares_article: bool
    title: Element | None
    is_site: bool


class LeftOut(Struct):
    kinds: set[str] = set()
    prose: bool = False
    """Whether sentences went that nothing in the markup marked as furniture."""


def keep_article(body: Element, limits: Limits) -> LeftOut | None:
    """Take the furniture out of `body`. None, with nothing changed, if it has no clear article."""
    path = _path_to_article(_measure(body, limits))
    core = path[-1]
    root = next((part for part in reversed(path) if part.element.matches(_ARTICLE)), None)
    if root is None and (core.prose < _SHORTEST_ARTICLE or core.linked(_MOSTLY_LINKS)):
        return None
    title = _title(core.element)
    page = _Page(core, root is not None, title, path[0].links - core.links > _SITE_LINKS)
    dropped = _without_article_text(list(_inside(core, core)), core)
    inside = root is not None and root is not core
    for parent, child in zip(path[-2::-1], path[:0:-1], strict=True):
        place = parent.children.index(child)
        for index, part in enumerate(parent.children):
            if index == place:
                continue
            alike = _alike(part, child)
            own = list(_inside_or_itself(part, core) if inside or alike else _outside(part, page, index > place))
            is_emptied = page.is_site and index > place and not alike and _only_heads_links(part, own)
            dropped += [*own, (part, _RELATED)] if is_emptied else own
        inside = inside and parent is not root
    left_out = LeftOut()
    for part, kind in dropped:
        if title is not None and part.element in title.ancestors:
            part.element.replace_with(title.extract())
        elif part.element != title:
            part.element.extract()
        if part.text:
            left_out.kinds.add(kind)
            left_out.prose |= kind == _OTHER and part.score >= _SHORTEST_ARTICLE
    return left_out


def _measure(element: Element, limits: Limits, depth: int = 1) -> _Part:
    limits.check("xml_depth", depth)
    part = _Part(element, kind=_kind(element))
    for node in element:
        if isinstance(node, Text):
            size = len(" ".join(node.data.split()).encode(errors="replace"))
            part.text, part.loose = part.text + size, part.loose + size
        elif isinstance(node, Element):
            child = _measure(node, limits, depth + 1)
            part.children.append(child)
            part.text, part.links, part.loose = (
                part.text + child.text,
                part.links + child.links,
                part.loose + child.loose,
            )
            part.prose += child.prose
            part.score += child.score * (_FURNITURE_WEIGHT if child.kind else 1)
    if element.tag in ("select", "button") or (element.tag == "a" and element.attr("href") is not None):
        part.links, part.loose, part.prose, part.score = part.text, 0, 0, 0
    elif element.tag not in _INLINE:
        own = part.loose if part.loose >= _SENTENCE else 0
        part.prose, part.score, part.loose = part.prose + own, part.score + own, 0
    return part


def _kind(element: Element) -> str | None:
    classes, identifier = element.attr("class") or "", element.attr("id") or ""
    role = element.attr("role") or ""
    if _NOTES.search(f"{classes} {identifier} {role}") or role.startswith("doc-") or element.tag in ("main", "body"):
        return None
    # Generated manuals name a section after its heading, which may well be "Cookies" or "Related work".
    if identifier and (heading := element.select_one(f":scope > :is({_HEADINGS})") or element).tag[1:].isdigit():
        identifier = "" if _words(identifier) == _words(heading.text) else identifier
    for name in (identifier, *classes.split()):
        for word in () if _DESCRIBES_PAGE.match(name) else _words(name):
            if found := _NAMED.fullmatch(word):
                return list(_KINDS)[(found.lastindex or 1) - 1]
    return _DECLARED.get(role) or _DECLARED.get(element.tag)


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _path_to_article(page: _Part) -> list[_Part]:
    """From the body down to the smallest element that holds most of the prose."""
    path = [page]
    while path[-1].children:
        parent = path[-1]
        best = max(parent.children, key=_weight)
        if not parent.score:
            mains = [part for part in parent.children if part.text and part.holds(_MAIN)]
            if len(mains) != 1:
                break
            best = mains[0]
        elif _weight(best) < _MOST_OF_THE_PROSE * parent.score or best.element.matches(
            "p, li, ul, ol, pre, blockquote"
        ):
            break
        path.append(best)
    return path


def _weight(part: _Part) -> float:
    return part.score * (_FURNITURE_WEIGHT if part.kind else 1)


def _title(core: Element) -> Element | None:
    """The headline above the article, which sites often put in a wrapper of its own."""
    if core.select_one("h1") is not None:
        return None
    above = (node for node in core.preceding if isinstance(node, Element) and node.tag == "h1" and node.text.strip())
    title = next(above, None)
    if title is None or title.closest("a, nav, aside, dialog, [role=dialog], [role=banner]") is not None:
        return None
    return None if title.select_one('a[href="/"], a[rel~="home"]') is not None else title


def _inside(parent: _Part, core: _Part) -> Iterator[tuple[_Part, str]]:
    if parent.element.tag not in ("pre", "p", "math", "svg"):
        for part in parent.children:
            yield from _inside_or_itself(part, core)


def _inside_or_itself(part: _Part, core: _Part) -> Iterator[tuple[_Part, str]]:
    if part.kind and _is_furniture_inside(part, core):
        yield part, part.kind
    elif part.element.tag == "form" and not part.prose and not part.holds("table"):
        yield part, _MENUS if part.holds("input[type=search]") else _OTHER
    else:
        yield from _inside(part, core)


def _is_furniture_inside(part: _Part, core: _Part) -> bool:
    """Inside the article, a name alone is not enough to take out words, cells, a picture or the headline."""
    element, headline = part.element, core.element.select_one("h1")
    in_text = (
        element.tag in _INLINE - {"a"} or element.matches("tr, td, th, p > a") or (element.tag == "p" and part.prose)
    )
    if (
        in_text
        or (part.kind == _DIALOG and part.holds("img"))
        or (part.prose and _weight(part) > _SECOND_ARTICLE * core.score)
    ):
        return False
    if headline is not None and (element == headline or element in headline.ancestors):
        return False
    if part.kind in (_COMMENTS, _OFFERS, _DIALOG, _SHARING, _RELATED) or part.linked(_MANY_LINKS):
        return True
    return element.matches("body > *") or (part.links > 0 and element.closest(_ARTICLE) is None)


def _without_article_text(dropped: list[tuple[_Part, str]], core: _Part) -> list[tuple[_Part, str]]:
    """A name that much of the article's prose bears, such as subscriber-only, marks no furniture."""
    prose: Counter[str] = Counter()
    for part, kind in dropped:
        prose[kind] += part.prose
    limit = _SECOND_ARTICLE * (core.prose - prose[_COMMENTS])
    return [(part, kind) for part, kind in dropped if kind == _COMMENTS or not part.prose or prose[kind] <= limit]


def _alike(part: _Part, other: _Part) -> bool:
    """Sections of one document, or posts of one thread."""
    (tag, classes), theirs = ((one.element.tag, one.element.attr("class")) for one in (part, other))
    return (tag, classes) == theirs and (tag == "section" or bool(classes and part.prose)) and not part.kind


def _outside(part: _Part, page: _Page, after: bool) -> Iterator[tuple[_Part, str]]:
    element, core, title = part.element, page.core, page.title
    kind = part.kind or (_HEADER if element.tag == "header" or "header" in _words(element.attr("id") or "") else None)
    substantial = part.score >= _SECOND_ARTICLE * core.score > 0 and not part.linked(_MOSTLY_LINKS)
    heads_article = title is not None and element in title.ancestors and not part.linked(_MOSTLY_LINKS)
    outside_main = element.closest(_MAIN) is None
    if heads_article or (substantial and not kind) or _NOTES.search(element.attr("class") or element.attr("id") or ""):
        yield from _inside(part, core)
    elif part.kind or (kind and part.links) or (page.is_site and page.declares_article and outside_main):
        yield part, kind or _OTHER
    elif _is_menu(part):
        yield part, _MENUS
    elif not part.prose and part.links and _LEGAL.search(element.text):
        yield part, _FOOTER
    elif page.is_site and part.links and element.tag == "div" and _stands_apart(part, core, after):
        yield part, _OTHER
    elif element.tag not in ("p", "pre", "li") and not element.matches(_HEADINGS) and not _is_data(element):
        for child in part.children:
            if child.element.tag not in _INLINE:
                yield from _outside(child, page, after)


def _only_heads_links(part: _Part, dropped: list[tuple[_Part, str]]) -> bool:
    """Whether all that would be left of a box is links and its headings, which would then become sections."""
    gone = {id(one) for one, _ in dropped}
    waiting, headings, words, others = [part], 0, 0, bool(gone)
    while waiting:
        if id(one := waiting.pop()) in gone:
            continue
        if one.element.matches(_HEADINGS):
            headings += 1
        elif one.links == one.text:
            others |= one.links > 0
        else:
            words += one.text - sum(child.text for child in one.children)
            waiting += one.children
    return headings > 0 and others and words < _LABEL and not part.holds("pre, table, math, h1")


def _stands_apart(part: _Part, core: _Part, after: bool) -> bool:
    """Teasers have sentences too, but only what is right beside the article can be its lead or its end."""
    beside = part.element.parent == core.element.parent
    return not part.holds(_CONTENT) and (not part.prose or (after and not beside))


def _is_menu(part: _Part) -> bool:
    if part.element.matches(_HEADINGS) or part.holds(_CONTENT):
        return part.linked(_MOSTLY_LINKS) and part.element.tag == "div" and not part.holds("pre")
    return part.linked(_MOSTLY_LINKS if part.prose else _MANY_LINKS) or (not part.prose and part.holds("form"))


def _is_data(element: Element) -> bool:
    return element.tag == "table" and element.select_one("table, div, ul") is None
