import io

import pytest
from PIL import Image

from cat.api import Cat
from tests.builders.libraries import copied, summarise


@pytest.fixture
def cat(almanac):
    return Cat(almanac.root)


@pytest.mark.parametrize(
    "quotation",
    [
        "the port handled 6,779,511 tonnes,",
        "a change of −5%",
        "A well-\nknown field covers 10³ acres",
        "a wellknown field covers 10^3 acres",
        "covers 10<sup>3</sup> acres",
        "and 'rests' in Søren's care. Nobody disputes it.",
        "care.12 Nobody disputes",
        "The port han-\ndled … a change of -5%",
        "[t]he lamp draws 40 mW",
        "Let α be small",
        "“It can’t float.”",
        "➢ The lamp draws 40 mW.\n➢ It can't float.",
    ],
)
def test_layout_and_typography_may_differ(cat, quotation):
    assert [place.entry for place in cat.cite(quotation).places] == ["facts"]


@pytest.mark.parametrize(
    "quotation",
    [
        "handled 6.779.511 tonnes",
        "779,511 tonnes",
        "handled 6,779",
        "handled 6, 779, 511 tonnes",
        "a change of 5%",
        "5%. The lamp",
        "draws 40 MW",
        "40 mW. It can",
        "covers 103 acres",
        "in Soren's care",
        "No body disputes it",
        "The vessel is compliant",
        "compliant",
        "a change of -5% … The port handled",
        "The lamp draws [no] 40 mW",
    ],
)
def test_digits_signs_and_words_may_not(cat, quotation):
    assert not cat.cite(quotation).found


def test_a_quotation_is_placed_across_a_page_turn_and_drawn(cat):
    (place,) = cat.cite("walks along the outer breakwater before dawn").places
    assert place.citation == "Tide Almanac, 1 Beacons, pp. 1-2 (PDF pages 3-4)"
    assert [line.page for line in place.lines][-2:] == [3, 4]
    picture = Image.open(io.BytesIO(cat.marked_page(place)))
    left, top, right, bottom = (edge * picture.width / 612 for edge in place.location.box)
    assert picture.crop((left + 2, top + 2, right - 2, bottom - 2)).getchannel("B").getextrema()[1] < 128
    assert picture.getpixel((5, 5)) == (255, 255, 255)


def test_a_misquotation_exits_1_with_the_nearest_passage_and_the_difference(almanac):
    check = almanac.json("library:cite", "The port handled 6.779.511 tonnes", code=1)
    assert check["differences"] == [{"quoted": "6.779.511", "source": "6,779,511"}]
    assert check["nearest"]["citation"].endswith("Numbers, facts.md, line 5")


def test_struck_words_are_reported_and_a_summary_is_not_the_source(almanac, ws):
    summarise(copied(almanac, ws).library / "almanac", 1, "Lanterns guard the shoal.")
    assert "strikes out" in Cat(ws.root).cite("The fee is 40 pounds").places[0].doubts[0].reason
    assert Cat(ws.root).search("shoal")
    assert not Cat(ws.root).cite("Lanterns guard the shoal").found


def test_every_quotation_in_a_draft_is_checked(almanac, tmp_path):
    (tmp_path / "draft.md").write_text(
        'It says "the sluices *open* at noon" of a 6" pipe, and it\'s `"code"`.\n\n'
        "> Beacon P-10 is red\n> — the almanac\n\n"
        "But “the sluices open\nat midnight”.\n\n"
        '```\n"not a quotation"\n```\n'
    )
    report = almanac.json("library:cite", tmp_path / "draft.md", code=1)
    assert [(one["line"], one["found"]) for one in report["quotations"]] == [(1, True), (3, True), (6, False)]
    (tmp_path / "none.md").write_text("No quotation here.")
    assert "has no quotation" in almanac.run("library:cite", tmp_path / "none.md", code=2).stderr


def test_an_ellipsis_may_not_hide_a_negation(tmp_path):
    (tmp_path / "terms.md").write_text(
        "# Terms\n\nThe seller shall not be liable. The buyer may, in no event, resell. It doesn't cover frost. "
        "The agent, who is not a party to these terms, keeps the keys. No pets. Rent is due.\n"
    )
    cat = Cat(tmp_path)
    cat.ingest(tmp_path / "terms.md", text=True, promote=True)
    for reversal in "The seller shall … be liable", "The buyer may [...] resell", "It … cover frost":
        assert not cat.cite(reversal).found
    assert [one.source for one in cat.cite("The seller shall … be liable").differences] == ["not"]
    assert cat.cite("The agent … keeps the keys … Rent is due").found
