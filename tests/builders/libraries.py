"""Small libraries for the commands that read one."""

import json
import shutil

from cat.entry import narrative
from cat.entry.entry import Entry
from cat.entry.summaries import Summaries
from tests.builders.documents import note
from tests.workspace import load

AGENT = {"kind": "agent", "id": "summariser", "model": "test-model"}
EARLIER_CONTEXT = "https://litlfred.github.io/folio-assistant/ns/content/v1.jsonld"


def notes(ws, **texts):
    """An entry for each Markdown text, named by its keyword."""
    paths = [note(ws / "notes" / f"{name}.md", text) for name, text in texts.items()]
    ws.run("ingest", *paths, "--text", "--promote", "--replace", "--jobs", 1)


def copied(source, ws):
    """A workspace that a test may change, without ingesting everything again."""
    shutil.copytree(source.root, ws.root, dirs_exist_ok=True)
    return ws


def withhold(ws, *slugs):
    paths = [{"path": f"{slug}/", "reason": "Copyright not granted."} for slug in slugs]
    (ws.library / "withheld.json").write_text(json.dumps({"$schema": "folio-withheld/v1", "paths": paths}))


def summarise(folder, position, text):
    summaries = Summaries(Entry(folder))
    summaries.add(summaries.blocks()[position], narrative.draft(text, AGENT, "2020-01-01T00:00:00Z", "en"))
    summaries.save()


def as_earlier_dialect(folder):
    """Without our dot-files, and with nodes that name the earlier context by its URL."""
    for path in folder.glob(".*"):
        path.unlink()
    for path in folder.rglob("*.jsonld"):
        node = load(path)
        node["@context"][0] = EARLIER_CONTEXT
        path.write_text(json.dumps(node, indent=1))


def holding(folder, word):
    """The files, caches included, in whose bytes a word stands."""
    return [path.name for path in folder.rglob("*") if path.is_file() and word.encode() in path.read_bytes().lower()]
