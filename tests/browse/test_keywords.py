from math import log

import pytest

from cat.browse.keywords.words import tokens
from cat.entry import schemas
from tests.builders.libraries import notes
from tests.workspace import Workspace, load, snapshot

FILLER = "The harbour keeps a ledger, and the clerk signs it. " * 30
TEXT = f"""# Reviews

Harbour evidence review matters. The evidence reviews were read; an evidence review follows. Anyone quickly aims.

# Cells

Harbour development
Systematic sampling, then development
Systematic sampling. Quartz, feldspar. Quartz, feldspar.

# Sextant

{FILLER} A sextant and one astrolabe.

# Plain

Harbour kelp kelp. Oyster oyster.

# Other

Harbour oyster oyster.
"""
GERMAN = "# Eins\n\nDer Kanal und der Fluss und die Schleuse sind nicht weit, und der Kanal ist nicht tief.\n"


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    ws = Workspace(tmp_path_factory.mktemp("keywords"))
    notes(ws, doc=TEXT, german=GERMAN, chinese="# 说明\n\n开发板的电源接口。电源接口和开发板。\n")
    ws.run("library:keywords")
    return ws


def of(ws, section, slug="doc"):
    return {one["term"]: one for one in load(ws.library / slug / "keywords.json")["sections"][section]}


def test_the_file_fits_its_schema_and_passes_the_gate(written):
    assert schemas.problem("keywords", load(written.library / "doc/keywords.json")) is None
    written.run("check:l1-complete")


def test_scores_are_log_entropy(written):
    found = of(written, "s004-plain")
    assert found["kelp"]["score"] == round(log(3), 4)
    assert found["oyster"]["score"] == round(log(3) * (1 - log(2) / log(7)), 4)


def test_plurals_fold_and_generic_words_are_left_out(written):
    found = of(written, "s001-reviews")
    assert "evidence review" in found
    assert not found.keys() & {"evidence reviews", "anyone", "quickly", "aims"}


def test_punctuation_and_a_break_before_a_capital_end_a_phrase(written):
    assert [term for term in of(written, "s002-cells") if " " in term] == ["systematic sampling"]


def test_in_a_long_text_only_the_heading_saves_a_word_said_once(written):
    found = of(written, "s003-sextant")
    assert found["sextant"]["evidence"] == ["heading"]
    assert "astrolabe" not in found


def test_the_labels_that_ingest_adds_are_no_words_of_the_text():
    found = tokens("[Image: Kelp]\n\nLinks:\nOyster https://example.org/clam")
    assert [word for word in found if word.isalpha()] == ["kelp", "oyster"]


def test_other_languages_lose_their_function_words(written):
    assert not of(written, "s001-eins", "german").keys() & {"der", "und", "nicht", "der kanal"}
    assert {"开发板", "电源接口"} <= of(written, "s001-section", "chinese").keys()


def test_the_check_fails_until_keywords_are_written_again(ws):
    notes(ws, small="# One\n\nKelp.\n\n# Two\n\nOysters.\n")
    ws.run("library:keywords")
    assert not (ws.library / "small/keywords.json").exists()
    notes(ws, doc=TEXT)
    assert ws.json("library:keywords:check", code=1)[0]["stale"] == ["doc", "small"]
    ws.run("library:keywords", env={"PYTHONHASHSEED": "1"})
    before = snapshot(ws.library)
    ws.run("library:keywords:check", env={"PYTHONHASHSEED": "2"})
    assert snapshot(ws.library) == before


@pytest.mark.parametrize("stored", [False, True])
def test_formulas_and_the_bibliography_give_the_site_no_keywords(ws, stored):
    norms = "Kelp has the norm $\\ell_1$, and kelp has $\\ell_2$."
    works = "Grebe, Tides, Puffin Press.\n\nTern, Reefs, Puffin Press."
    notes(
        ws, doc=f"# One\n\n{norms}\n\n# Two\n\nOyster oyster.\n\n# Three\n\nClam clam.\n\n# 4 References\n\n{works}\n"
    )
    if stored:
        ws.run("library:keywords")
    ws.run("library:viz")
    shown = " ".join(one["term"] for one in load(ws / "site/assets/library/entries/doc.doc.json")["keywords"])
    assert "kelp" in shown and "ell" not in shown and "puffin" not in shown
