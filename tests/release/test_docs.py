"""The manual is run, and checked against the code."""

import asyncio
import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest
from mcp import Client, StdioServerParameters

from cat import gate
from cat.api import Cat, CatError
from cat.model.settings import ModelSettings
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


def steps(name):
    """Each command of a page's `sh` and `console` blocks, with the lines of output that the page shows for it."""
    for language, block in re.findall(r"^```(sh|console)\n(.*?)^```", page(name), re.S | re.M):
        if language == "sh":
            yield from ((command[0], []) for command in re.finditer(r"^.*<<'END'\n(?s:.*?)^END$|^.+", block, re.M))
        else:
            for step in re.split(r"^\$ ", block, flags=re.M)[1:]:
                command, *shown = step.splitlines()
                yield command, shown


def as_pattern(shown):
    """Blank lines do not count. `…` stands for any lines, or for the rest of one."""
    lines = ("(?:.*\n)*" if line == "…" else re.escape(line).replace("…", ".*") + "\n" for line in shown if line)
    return "".join(lines)


def follow(command, shown, root):
    environment = os.environ | {"PATH": f"{CAT.parent}{os.pathsep}{os.environ['PATH']}", "BROWSER": "true"}
    if command.endswith("at a terminal"):
        terminal = pexpect.spawn("bash", ["-c", command], cwd=root, env=environment, timeout=120)
        terminal.expect(r"0\W+Stop")
        terminal.send("0")
        terminal.expect(pexpect.EOF)
        assert terminal.wait() == 0
    elif command.startswith("claude mcp add"):
        # In place of the host, start what it would start, and ask it something.
        server = StdioServerParameters(
            command="bash", args=["-c", f"exec {command.partition(' -- ')[2]}"], cwd=root, env=environment
        )
        assert "Garden Pump Manual" in asyncio.run(search_over_mcp(server, "impeller"))
    else:
        result = subprocess.run(
            ["bash", "-c", command], cwd=root, env=environment, input="", capture_output=True, text=True
        )
        assert result.returncode == command.endswith("# exits 1"), f"{command}\n{result.stderr}"
        printed = "".join(f"{line}\n" for line in result.stdout.splitlines() if line)
        assert not shown or re.fullmatch(as_pattern(shown), printed), f"{command}\n{result.stdout}"


async def search_over_mcp(server, query):
    async with Client(server) as client:
        return (await client.call_tool("search", {"query": query})).content[0].text


def test_the_manuals_commands_work_in_order_and_print_what_it_shows(checkout):
    """One reader follows the README, and then each page in the order that the README lists them."""
    (checkout / ".venv").symlink_to(CAT.parents[1])
    demo = re.findall(r"^\t\$\(BIN\)/(cat .*)", page("Makefile"), re.M)
    listed = re.findall(r"\((docs/[\w-]+\.md)\)", page("README.md").partition("## Manual")[2])
    followed = [step for name in ["README.md", *listed] if name != "docs/benchmarks.md" for step in steps(name)]
    assert len(followed) > 40
    for command, shown in followed:
        for line in demo if command.startswith("make demo") else [command]:
            follow(line, shown, checkout.root)


def test_the_manuals_settings_are_accepted(checkout):
    (checkout / "cat.toml").write_text(
        "\n".join(blocks("docs/ingest.md", "toml") + blocks("docs/link-documents.md", "toml"))
    )
    assert checkout.json("ingest", "samples/tender", "--promote")["counts"] == {"promoted": 5}
    checkout.run("link:documents")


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
        ("docs/models.md", ModelSettings.__struct_fields__),
        ("docs/api.md", [name for name, _ in inspect.getmembers(Cat, inspect.isfunction) if name[0] != "_"]),
    ],
)
def test_nothing_is_left_undocumented(name, words):
    assert [word for word in words if f"`{word}`" not in page(name)] == []


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    targets = {
        source: {
            (source.parent / link).resolve() for link in re.findall(r"\]\(([\w./-]+\.\w+)[)#]", source.read_text())
        }
        for source in PAGES
    }
    assert [path for found in targets.values() for path in found if not path.exists()] == []
    assert set(PAGES[1:]) <= targets[PAGES[0]]


@pytest.mark.parametrize("source", PAGES, ids=lambda path: path.name)
def test_every_link_to_a_heading_finds_it(source):
    for name, anchor in re.findall(r"\]\(([\w./-]+\.md)#([\w-]+)\)", source.read_text()):
        headings = re.findall(r"^#+ (.*)", (source.parent / name).read_text(), re.M)
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], name


def test_the_api_example_runs(checkout):
    [example] = blocks("docs/api.md", "python")
    result = subprocess.run([sys.executable, "-c", example], cwd=checkout.root, capture_output=True, text=True)
    assert "Garden Pump Manual" in result.stdout, result.stderr
    assert result.stdout.count("promoted") == 4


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
