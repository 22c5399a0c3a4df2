"""`cat mcp`, driven by the SDK's own client."""

import json
import shutil

import anyio
from mcp import Client, StdioServerParameters

from cat.api import Cat
from tests.builders.libraries import copied, notes, withhold
from tests.workspace import CAT


def serve(ws, talk, *options):
    async def session():
        arguments = ["mcp", "--workspace", str(ws.root), *options]
        async with Client(StdioServerParameters(command=str(CAT), args=arguments)) as client:

            async def call(tool, **given):
                return await client.call_tool(tool, given)

            await talk(client, call)

    anyio.run(session)


def test_an_agent_finds_reads_cites_looks_and_drafts(almanac, ws):
    async def talk(client, call):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert [name for name, tool in tools.items() if not tool.annotations.read_only_hint] == ["record_drafts"]
        assert [name for name, tool in tools.items() if not tool.output_schema] == ["picture"]
        found = await call("search", query="When do the sluices open?")
        assert json.loads(found.content[0].text) == found.structured_content
        hit = found.structured_content["hits"][0]
        assert (hit["entry"], hit["page"]) == ("almanac", 6)
        for where in ({"page": hit["page"]}, {"name": hit["section"]}):
            assert "open at noon" in (await call("read", entry="almanac", **where)).structured_content["text"]
        cited = await call("cite", quotation="The sluices open at noon", picture=True)
        assert cited.structured_content["places"][0]["citation"] == hit["citation"]
        assert cited.content[1].type == (await call("picture", entry="almanac", name="Table 1")).content[0].type
        assert "2 Sluices" in (await call("contents", entry="almanac")).structured_content["parts"][-1]

        (task,) = (await call("next_drafts", queue="summaries", n=1)).structured_content["tasks"]
        draft = {"block": task["block"], "source_hash": task["source_hash"], "text": "Lists the chapters."}
        assert not (await call("record_drafts", queue="summaries", drafts=[draft], model="test-model")).is_error
        assert len(Cat(ws.root).waiting()) == 1

        for queue in ("images", "datasets", "titles", "licences"):
            assert not (await call("next_drafts", queue=queue)).is_error

        notes(ws, later="# Later\n\nA zeppelin.\n")
        assert (await call("search", query="zeppelin")).structured_content["hits"][0]["entry"] == "later"

    serve(copied(almanac, ws), talk)


def test_nothing_withheld_or_outside_the_libraries_is_given_without_the_flag(almanac, ws):
    shutil.copytree(copied(almanac, ws).library / "facts", ws / "private")
    withhold(ws, "almanac")

    async def refused(client, call):
        assert (await call("search", query="sluices")).structured_content == {"hits": [], "total": 0}
        assert (await call("cite", quotation="The sluices open at noon")).structured_content == {"found": False}
        assert "almanac" not in (await call("next_drafts", queue="summaries", n=10)).content[0].text
        for entry in ("almanac", "library/almanac", "private", "library/../private", str(ws / "private")):
            for tool, given in [("read", {"name": "1"}), ("contents", {}), ("picture", {"page": 1})]:
                said = (await call(tool, entry=entry, **given)).content[0].text
                assert ("is withheld" if "almanac" in entry else "is not an entry") in said
        assert (await call("next_drafts", queue="summaries", entry="private")).is_error

    async def allowed(client, call):
        assert (await call("search", query="noon")).structured_content["hits"][0]["status"] == ["withheld"]

    serve(ws, refused)
    serve(ws, allowed, "--send-withheld")
