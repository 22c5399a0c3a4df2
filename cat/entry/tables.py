"""tables/index.json: the tables that stand in an entry's sections, cell by cell."""

from collections import Counter

from cat.entry.entry import Json, NewEntry
from rungs import READER_VERSION
from rungs.facts import Paged
from rungs.reading import Reading, Table

TABLES = "tables/index.json"


def write_tables(entry: NewEntry, reading: Reading, section_ids: list[str], source: Json) -> None:
    if not reading.tables and not isinstance(reading.facts, Paged):
        return
    on_page: Counter[int] = Counter()
    listed = []
    for table in reading.tables:
        page = table.pages[0] if table.pages else table.section + 1
        on_page[page] += 1
        listed.append(_table(table, f"tab-p{page:03}-{on_page[page]:03}", section_ids[table.section]))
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


def _table(table: Table, table_id: str, section_id: str) -> Json:
    return {
        "id": table_id,
        "section_id": section_id,
        "caption": table.caption,
        "caption_source": table.caption_source,
        "pages": table.pages,
        "bbox": [round(edge, 1) for edge in table.box] if table.box else None,
        "bbox_origin": "top-left" if table.box else None,
        "col_edges": [round(edge, 1) for edge in table.column_edges],
        "n_rows": len(table.rows),
        "n_cols": max(map(len, table.rows), default=0),
        "strategy": table.strategy,
        "confidence": table.confidence,
        "rows": table.rows,
        "markdown": table.markdown,
    }
