"""Papers that cite papers."""

import shutil

import pytest

from cat.link.documents.citing import fields
from cat.link.review import ReviewSession
from cat.workspace import Workspace as Opened
from tests.builders import tender
from tests.builders.pdf import Pdf, prose
from tests.workspace import Workspace, load

LACKING = "Harbour seiches and their causes"
FILES = {
    "drift.md": "# Drift Bounds for Coastal Sensors\n\nNadia Fenwick\n\nDOI: 10.5555/JCM.0142\n\n## 1 Method\n",
    "sparse.md": "# Sparse Calibration of Tide Gauges\n\nIlse Müller and Tomas Quell\n\n## 1 Method\n\nText.\n",
    "numeric.md": f"""# Numeric

Both are known [1–2], as is a third [3, Section 1]. It lies in [0, 1], and `x[2]` holds it.

## References

[1] I. Muller and T. Quell, “Sparse calibration of tide gauges,” in Proc. Tides, 2020.
[2] P. Oyelaran. {LACKING}. Coasts, 3:1–9, 2011.
[3] N. Fenwick, J. Coastal Methods 12 (2022), https://doi.org/10.5555/jcm.0142.
""",
    "raised.md": f"""# Raised

Gauges drift over the years,<sup>1,2</sup> by some 10<sup>3</sup> parts in each m<sup>3</sup> of water.

## References

1. Müller I, Quell T. Sparse calibration of tide gauges. Tides. 2020;4:1-9.
2. Oyelaran P. {LACKING}. Coasts. 2011;3:1-9.
3. Brandt K. Sparse calibration of tide gauges. Other Tides. 2001;1:1-2.
""",
    "lettered.md": """# Lettered

It was shown in [MQ20, Fen22].

## Bibliography

[MQ20] I. Müller and T. Quell, Sparse calibration of tide gauges revisited, Tides 5 (2021), 1–9.

[Fen22] N. Fenwick, Drift bounds for coastal sensors, J. Coastal Methods 12 (2022), 4–8.
""",
}


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    ws = Workspace(tmp_path_factory.mktemp("papers"))
    pdf = Pdf(ws / "dated.pdf").heading("Dated", size=20).paragraph(prose(6))
    pdf.paragraph("However, Müller and Quell (2020) differ from others (Oyelaran, 2011a, b; Fenwick et al., 2022).")
    pdf.heading("References")
    for first, second in (
        ("Fenwick, N., Ames, B., & Cole, D. (2022). Drift bounds for coastal", "sensors. Coastal Methods, 12, 4-8."),
        ("Müller, I., & Quell, T. (2020). Sparse calibration of tide gauges.", "Tides, 4, 1-9."),
        (f"Oyelaran, P. (2011a). {LACKING}. Coasts of the", "World, 3, 1-9."),
        ("Oyelaran, P. (2011b). A note on moorings and on their chains. Journal of", "Moorings, 1, 2."),
    ):
        pdf.lines(first).lines(second, x=90)
    ws.run("ingest", pdf.save(), "--promote")
    tender.ingest_texts(ws, FILES)
    return ws, ws.json("link:documents")


@pytest.fixture
def ws(linked, tmp_path):
    shutil.copytree(linked[0].root, tmp_path, dirs_exist_ok=True)
    return Workspace(tmp_path)


def cited(report, state="linked"):
    links = (link for link in report["links"] if link["kind"] == "reference" and link["state"] == state)
    return {(link["from"]["entry"], link["span"], link["to"]["entry"]) for link in links}


def test_each_style_of_mark_finds_its_references(linked):
    found = [
        (link["from"]["entry"], link["span"], link["identifier"])
        for link in linked[1]["links"]
        if link["kind"] == "citation" and link["from"]["entry"] == link["to"]["entry"]
    ]
    assert found == [
        ("dated", "Müller and Quell (2020)", "Müller 2020"),
        ("dated", "Oyelaran, 2011a, b", "Oyelaran 2011a"),
        ("dated", "Oyelaran, 2011a, b", "Oyelaran 2011b"),
        ("dated", "Fenwick et al., 2022", "Fenwick 2022"),
        ("lettered", "[MQ20, Fen22]", "[MQ20]"),
        ("lettered", "[MQ20, Fen22]", "[Fen22]"),
        ("numeric", "[1–2]", "[1]"),
        ("numeric", "[1–2]", "[2]"),
        ("numeric", "[3, Section 1]", "[3]"),
        ("raised", "^(1,2)", "[1]"),
        ("raised", "^(1,2)", "[2]"),
    ]


def test_a_reference_names_an_entry_by_doi_or_by_title_with_author(linked):
    assert cited(linked[1]) == {
        ("dated", "Müller 2020", "sparse"),
        ("dated", "Fenwick 2022", "drift"),
        ("lettered", "[Fen22]", "drift"),
        ("numeric", "[1]", "sparse"),
        ("numeric", "[3]", "drift"),
        ("raised", "[1]", "sparse"),
    }
    assert cited(linked[1], "review") == {("raised", "[3]", "sparse"), ("lettered", "[MQ20]", "sparse")}
    assert ("numeric", "Section 1", "drift", "1") in tender.between(linked[1])


def test_the_most_cited_missing_work_comes_first(linked, ws):
    first, second = linked[1]["missing"]
    assert (first["title"], first["cited_by"]) == (LACKING, ["dated", "numeric", "raised"])
    assert second["cited_by"] == ["dated"]
    assert f"3  Oyelaran 2011, {LACKING}" in ws.run("link:documents").stdout


def test_show_and_the_graph_say_who_cites_whom(linked):
    ws = linked[0]
    assert {one["source"]["entry"] for one in ws.json("library:show", "sparse")["cited_by"]} == {
        "dated",
        "numeric",
        "raised",
    }
    assert "Cites drift" in ws.run("library:show", "lettered").stdout
    nodes = load(ws.library / "links/documents.jsonld")["@graph"]
    assert {node["CITES"].split("/")[-2] for node in nodes if "CITES" in node} == {"sparse", "drift"}


def test_a_decision_on_a_reference_outlasts_its_number(ws):
    session = ReviewSession(Opened(ws.root).library(), "A reviewer")
    session.decide([one for one in session.waiting() if one.left.title.startswith("[MQ20]")], "accepted")
    session.finish()
    tender.ingest_texts(ws, {"lettered.md": FILES["lettered.md"].replace("MQ20", "MQ21")}, "--replace")
    report = ws.json("link:documents")
    assert ("lettered", "[MQ21]", "sparse") in cited(report)
    assert any(link[:3] == ("lettered", "[MQ21, Fen22]", "sparse") for link in tender.between(report))


def test_a_withheld_paper_keeps_its_links_and_gives_up_no_words(ws):
    graph = ws.library / "links/documents.jsonld"
    ws.run("library:withhold", "dated", "--reason", "Private")
    at_once = graph.read_text(encoding="utf-8")
    said = ws.run("link:documents", "--json").stdout
    assert graph.read_text(encoding="utf-8") == at_once
    assert not any(words in at_once + said for words in ("moorings", "differ from", "Fenwick et al"))
    assert "dated" in {one["source"]["entry"] for one in ws.json("library:show", "drift")["cited_by"]}


@pytest.mark.parametrize(
    "text",
    [
        "Jan van den Berg and Li Wei. 2020. Tides of the north. In Proc. Coasts, pages 1–9.",
        "J. van den Berg, L. Wei, and A. B. Cole. Tides of the north. Coasts, 3(1):1–9, 2020.",
        "van den Berg JM, Wei L, et al. Tides of the north. Coasts. 2020;3:1-9.",
        "Berg, J., & Wei, L. (2020). Tides of the north. Coasts, 3, 1–9.",
        "Berg, J., Wei, L.: Tides of the north. In: Coasts, pp. 1–9 (2020)",
        "Berg, J. & Wei, L. Tides of the north. Coasts 3, 1–9 (2020).",
        "Berg, Jan 2020, ‘Tides of the north’, Coasts, vol. 3.",
        "J. Berg and L. Wei, Tides of the north, Coasts 3 (2020), 1–9.",
    ],
)
def test_the_fields_of_each_style(text):
    authors, title = fields.authors_and_title(text)
    assert (fields.surname(authors), title, fields.years(text)) == ("Berg", "Tides of the north", ["2020"])


@pytest.mark.parametrize(
    "text", ["arXiv preprint arXiv:2301.04567v2", "CoRR, abs/2301.04567.", "https://doi.org/10.48550/arXiv.2301.04567"]
)
def test_an_arxiv_id_however_written(text):
    assert fields.identifiers(text) == ("", "2301.04567")
