"""tables/index.json: the tables that stand in an entry's sections, cell by cell."""

from collections import Counter

from cat.entry.entry import Json, NewEntry
from rungs import READER_VERSION
from rungs.document.writer import markdown
from rungs.facts import Paged
from rungs.reading import Reading, WholeTable

TABLES = "tables/index.json"


def write_tables(entry: NewEntry, reading: Reading, section_ids: list[str], source: Json) -> None:
    """And give each table's blocks its id."""
    tables = reading.tables
    if not tables and not isinstance(reading.facts, Paged):
        return
    on_page: Counter[int] = Counter()
    listed = []
    for table in tables:
        page = table.pages[0] if table.pages else table.section + 1
        on_page[page] += 1
        for part in table.parts:
            part.id = f"tab-p{page:03}-{on_page[page]:03}"
        listed.append(_table(table, section_ids[table.section]))
    index = {
        "_schema": "pdf-tables/v1",
        "doc_id": entry.slug,
        "source": {key: source[key] for key in ("file", "sha256", "bytes")},
        "producer": {
            "backend": "cat-ingest",
            "backend_version": str(READER_VERSION),
            "backends_available": ["cat-ingest"],
        },
        "status": "ok",
        "diagnostics": {"looked": True, "figures": "not listed here: see images.json and vector-labels.json"},
        "tables": listed,
        "figures": [],
    }
    entry.write_node(TABLES, index)


def _table(whole: WholeTable, section_id: str) -> Json:
    table, rows = whole.joined, whole.rows
    return {
        "id": table.id,
        "section_id": section_id,
        "caption": whole.caption,
        "caption_source": table.caption_source,
        "pages": whole.pages,
        "bbox": [round(edge, 1) for edge in table.box] if table.box else None,
        "bbox_origin": "top-left" if table.box else None,
        "col_edges": [round(edge, 1) for edge in table.column_edges],
        "n_rows": len(rows),
        "n_cols": max(map(len, rows), default=0),
        "strategy": table.strategy,
        "confidence": table.confidence,
        "rows": rows,
        "markdown": markdown([table]),
    }
