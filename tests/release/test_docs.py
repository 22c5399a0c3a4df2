"""The manual is run, and checked against the code."""

import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cat import gate
from cat.api import Cat, CatError
from rungs.limits import Limits
from tests.review.helpers import AGENT, guide
from tests.workspace import CAT

PROJECT = Path(__file__).parents[2]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]


def page(name):
    return (PROJECT / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page(name), re.S | re.M)


@pytest.fixture
def checkout(ws):
    for name in ("uploads", "samples"):
        shutil.copytree(PROJECT / name, ws / name)
    return ws


def test_the_readmes_commands_run(checkout):
    lines = [line for block in blocks("README.md", "sh") for line in block.splitlines() if line.startswith("cat ")]
    demo = re.findall(r"^\t\$\(BIN\)/(cat .*)", page("Makefile"), re.M)
    assert len(lines) > 5
    environment = os.environ | {"PATH": f"{CAT.parent}{os.pathsep}{os.environ['PATH']}", "BROWSER": "true"}
    script = "\n".join(["set -eo pipefail", *demo, *lines])
    result = subprocess.run(["bash", "-c", script], cwd=checkout.root, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    for shown in blocks("README.md", "text")[0].splitlines():
        assert shown in result.stdout


def test_the_command_reference_has_not_drifted():
    generated = subprocess.run(
        [sys.executable, PROJECT / "scripts/command_reference.py"], capture_output=True, text=True
    )
    assert generated.stdout == page("docs/commands.md"), "run `make docs`"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("docs/gate.md", list(gate.REQUIREMENTS)),
        ("docs/ingest.md", Limits.__struct_fields__),
        ("docs/api.md", [name for name, _ in inspect.getmembers(Cat, inspect.isfunction) if name[0] != "_"]),
    ],
)
def test_nothing_is_left_undocumented(name, words):
    assert [word for word in words if f"`{word}" not in page(name)] == []


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    targets = {
        source: {
            (source.parent / link).resolve() for link in re.findall(r"\]\(([\w./-]+\.\w+)[)#]", source.read_text())
        }
        for source in PAGES
    }
    assert [path for found in targets.values() for path in found if not path.exists()] == []
    assert set(PAGES[1:]) <= targets[PAGES[0]]


def test_the_api_example_runs(checkout):
    [example] = blocks("docs/api.md", "python")
    result = subprocess.run([sys.executable, "-c", example], cwd=checkout.root, capture_output=True, text=True)
    assert "Garden Pump Manual" in result.stdout, result.stderr
    assert result.stdout.endswith("1 draft waits for a person\n")


def test_the_api_works_on_a_folder_that_is_not_the_working_directory(checkout):
    cat = Cat(checkout.root, library="lib")
    guide(checkout / "guide.pdf", pictures=["red"])
    cat.ingest("guide.pdf")
    cat.ingest("samples/tender", text=True)
    [image] = cat.next_images()
    verdict = {"entry": "guide", "image": image.image, "source_hash": image.source_hash, "saw": "Red.", "text": "Red."}
    cat.record_images({"drafted_by": AGENT, "drafts": [verdict]})
    assert {outcome.status for outcome in cat.promote()} == {"promoted"}
    assert all(gate.passes(findings) for findings in cat.check().values())

    [dataset] = cat.next_datasets()
    draft = {"entry": dataset.entry, "source_hash": dataset.source_hash, "text": "Parts."}
    cat.record_datasets({"drafted_by": AGENT, "drafts": [draft]})
    assert len(cat.waiting()) == 2
    assert cat.write_keywords()
    assert [row.heading for row in cat.contents("guide").rows] == ["Harbour", "Orchard"]
    assert "in every season" in cat.section("guide", "Orchard").text
    assert cat.link_documents().links
    assert cat.link_records("samples/crm/contacts.csv", "samples/crm/leads.csv").groups
    assert len(cat.query("SELECT ?d WHERE { ?d a cat-harness:SourceDocument }")) == len(cat.entries())
    cat.export("chunks", "chunks.jsonl")
    assert "in every season" in (checkout / "chunks.jsonl").read_text()
    assert cat.build_site() == checkout / "site/index.html"
    with pytest.raises(CatError, match="no such entry"):
        cat.contents("absent")
