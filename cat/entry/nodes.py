"""An entry's JSON-LD nodes, derived from its other files and minted for the library that it is going to."""

import re
from collections import defaultdict
from collections.abc import Iterator

from cat.entry import context, shapes, sidecars, title
from cat.entry.entry import MANIFEST, Entry, Json, SectionInfo
from cat.entry.images import IMAGES
from cat.entry.library import Library
from cat.entry.slugs import section_key
from cat.entry.tables import TABLES
from cat.errors import DamagedFileError

INGESTED = "ingested source material, attributed to its document"
REFERENCED = "referenced source: recorded, with its text withheld"

DERIVED = re.compile(r"(?:sections/.+|sheets/sheet-\d+|blocks/(?:prose-.+|figure-img-.+|table-\d+))\.jsonld")


def regenerate(entry: Entry, library: Library, check_only: bool = False) -> list[str]:
    """The node files of an entry in a library that had drifted, and unless `check_only` no longer do."""
    if check_only:
        return drift(entry, mint(entry, library))
    with library.lock():
        library.furnish()
        return write_nodes(Entry(entry.path), library)


def write_nodes(entry: Entry, library: Library, depth: int | None = None) -> list[str]:
    """Bring the nodes up to date, and return the names of the files that were not."""
    nodes = mint(entry, library, depth)
    stale = drift(entry, nodes)
    for name in stale:
        if name in nodes:
            entry.write_node(name, nodes[name])
        else:
            entry.remove(name)
    return stale


def drift(entry: Entry, nodes: dict[str, Json]) -> list[str]:
    """Node files that are missing, different or left over."""
    held = {f"{folder}/{name}" for folder in ("sections", "sheets", "blocks") for name in entry.names(folder)}
    held.update(entry.names())
    left_over = sorted(name for name in held - nodes.keys() if DERIVED.fullmatch(name))
    return [name for name, node in nodes.items() if name not in held or not entry.holds(name, node)] + left_over


def mint(entry: Entry, library: Library, depth: int | None = None) -> dict[str, Json]:
    """Every node by file name, the manifest last. `depth` is how far below the library the entry will be."""
    if depth is None:
        depth = len(entry.path.relative_to(library.path).parts) if entry.path.is_relative_to(library.path) else 1
    return dict(_Mint(entry, library, depth).nodes())


class _Mint:
    def __init__(self, entry: Entry, library: Library, depth: int) -> None:
        self.entry = entry
        self.library = library
        self.depth = depth
        self.manifest_id = context.manifest_id(library, entry.slug)
        self.context = context.reference(library, depth + 1)
        self.top: list[str] = []

    def nodes(self) -> Iterator[tuple[str, Json]]:
        if self.entry.kind == "paged":
            yield from self._sections()
        elif self.entry.marker == "tabular.jsonld":
            yield from self._sheets()
        if self.entry.marker in ("tabular.jsonld", "contents.jsonld"):
            linked: Json = {"@context": context.reference(self.library, self.depth)}
            yield self.entry.marker, linked | self.entry.description | linked
        yield MANIFEST, self._manifest()

    def _node(self, name: str, types: list[str], keys: Json, derived_from: str | None = None) -> tuple[str, Json]:
        return f"{name}.jsonld", {
            "@context": self.context,
            "@id": self.entry.node_id(name),
            "@type": types,
            **keys,
            "derivedFrom": derived_from or self.manifest_id,
            "sourceDocument": self.manifest_id,
            "provenance": "ingested",
        }

    def _sections(self) -> Iterator[tuple[str, Json]]:
        figures, tables = self._figures(), self._tables()
        for section in self.entry.sections:
            key = section_key(section.id)
            own_id = self.entry.node_id(f"sections/{key}")
            place: Json = {"title": section.heading}
            if section.page_start is not None:
                place |= {"pageStart": section.page_start, "pageEnd": section.page_end}
            prose = {"kind": "prose", **place, "text": f"../{section.path}"}
            blocks = [self._node(f"blocks/prose-{key}", ["folio-assistant-core:Prose", "doco:Section"], prose)]
            blocks += [self._figure(image, own_id) for image in figures.get(section.id, ())]
            blocks += [self._table(*table) for table in tables.get(section.id, ())]
            yield from blocks
            yield self._node(f"sections/{key}", ["doco:Section"], place | {"contains": [n["@id"] for _, n in blocks]})
            self.top.append(own_id)

    def _figures(self) -> dict[str, list[Json]]:
        """Each figure belongs to the first section that covers its page."""
        images = sidecars.holders(IMAGES, sidecars.load(self.entry, IMAGES)).values()
        figures = [image for image in images if image["role"] == "figure"]
        owners = _first_sections(self.entry.sections) if figures else {}
        owned = defaultdict(list)
        for image in figures:
            if owner := owners.get(image["basis"]["page"]):
                owned[owner].append(image)
        return owned

    def _figure(self, image: Json, section_id: str) -> tuple[str, Json]:
        keys: Json = {"kind": "figure", "file": f"../{image['file']}"}
        if self.entry.sections[0].page_start is not None:
            keys["pageStart"] = keys["pageEnd"] = image["basis"]["page"]
        if "narrative" in image:
            keys["narrative"] = image["narrative"]
        return self._node(
            f"blocks/figure-{image['id']}", ["folio-assistant-core:Figure", "doco:Figure"], keys, section_id
        )

    def _tables(self) -> dict[str, list[tuple[int, str, list[str]]]]:
        owned: dict[str, list[tuple[int, str, list[str]]]] = defaultdict(list)
        for number, table in enumerate(self.entry.shaped(TABLES, shapes.Tables).get("tables") or [], 1):
            headers: list[str] = next(iter(table["rows"]), [])
            owned[table["section_id"]].append((number, table.get("caption") or table["id"], headers))
        return owned

    def _table(self, number: int, label: str, headers: list[str]) -> tuple[str, Json]:
        keys = {"kind": "table", "label": label, "headers": headers}
        return self._node(f"blocks/table-{number:03}", ["cat-harness:Block", "doco:Table"], keys)

    def _sheets(self) -> Iterator[tuple[str, Json]]:
        for number, sheet in enumerate(self.entry.description.get("sheets", []), 1):
            name, node = self._table(number, sheet["name"], sheet["headers"])
            if self._is_workbook():
                yield name, node
                keys = {"title": sheet["name"], "contains": [node["@id"]]}
                name, node = self._node(f"sheets/sheet-{number:03}", ["doco:Section"], keys)
            yield name, node
            self.top.append(node["@id"])

    def _is_workbook(self) -> bool:
        return self.entry.description.get("format") not in ("csv", "fixed-width")

    def _manifest(self) -> Json:
        try:
            before = self.entry.manifest
        except DamagedFileError:
            before = {}
        named = title.resolve(self.entry, self.library)
        node: Json = {
            "@context": context.reference(self.library, self.depth),
            "@id": self.manifest_id,
            "@type": ["cat-harness:SourceDocument"],
            "title": named.text,
            "contains": self.top,
            "provenance": "ingested",
        }
        if "inSubgraph" in before:
            node["inSubgraph"] = before["inSubgraph"]
        licence = self.entry.json("licence.json", Json)
        if licence is None and self.entry.record is None:
            # In another tool's entry, the manifest may be the only place that holds it.
            licence = before.get("licenceRecord") or (before.get("meta") or {}).get("licence")
        if licence:
            node |= ({"license": licence["id"]} if licence.get("status") == "stated" and "id" in licence else {}) | {
                "licenceRecord": licence
            }
        return node | {"meta": self._meta(named)}

    def _meta(self, named: title.Title) -> Json:
        entry, source = self.entry, self.entry.source
        meta: Json = {"doc_id": entry.slug, "title_source": named.source}
        if named.origin:
            meta["title_from"] = named.origin
        if named.source == "corroborated":
            meta["title_verified"] = True
        meta |= {f"source_{key}": source[key] for key in ("file", "sha256") if key in source}
        if entry.kind == "paged":
            metadata = entry.structure.get("metadata") or {}
            meta |= {"pages": source["pages"]} if "pages" in source else {}
            meta |= {key: metadata.get(key) for key in ("arxiv", "doi", "document_class", "extractor_validated")}
        elif entry.kind == "tabular":
            depth = "sheet" if self._is_workbook() else "table"
            meta |= {"tabular_record": entry.description.get("$schema"), "tabular_depth": depth}
        meta["disposition"] = REFERENCED if entry.kind == "referenced" else INGESTED
        if record := entry.record:
            meta |= {"waived": record.waived} if record.waived else {}
            if member := record.archive:
                meta["from_archive"] = {"file": member.file, "sha256": member.sha256, "member": member.member}
        return meta


def _first_sections(sections: list[SectionInfo]) -> dict[int, str]:
    """By page. Where there are no pages, a picture's place is its section's position."""
    first: dict[int, str] = {}
    for position, section in enumerate(sections, 1):
        start = section.page_start or position
        for page in range(start, (section.page_end or start) + 1):
            first.setdefault(page, section.id)
    return first
