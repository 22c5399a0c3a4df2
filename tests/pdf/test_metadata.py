import pymupdf
import pytest

from rungs import doi
from rungs.facts import Arxiv
from rungs.pdf.source.metadata import arxiv_stamp, identify
from rungs.refusal import RefusalError
from tests.builders.scans import saved, typeset


def test_identify_and_read_agree_on_the_info_and_a_sideways_stamp(read, tmp_path):
    document = typeset()
    document[0].insert_text((15, 230), "arXiv:2101.01234v2  [cs.DL]  5 Jan 2021", rotate=90)
    document.set_metadata({"title": " Harbour\r\nledgers ", "author": "", "producer": "pdfTeX"})
    path = saved(document, tmp_path)
    expected = {"Title": "Harbour ledgers", "Producer": "pdfTeX"}, Arxiv("2101.01234", "2", "cs.DL", "5 Jan 2021")
    facts = read(path).facts
    assert identify(path) == (facts.docinfo, facts.arxiv) == expected


def test_identify_refuses_what_read_refuses(tmp_path):
    typeset().save(tmp_path / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="a", owner_pw="b")
    with pytest.raises(RefusalError, match="password"):
        identify(tmp_path / "locked.pdf")


@pytest.mark.parametrize(
    ("text", "stamp"),
    [
        ("Title\narXiv:hep-th/9901001v3  10 May 1999\n", Arxiv("hep-th/9901001", "3", None, "10 May 1999")),
        ("As shown in arXiv:2101.01234v2 [cs.DL] 5 Jan 2021, ledgers last.", None),
        ("arXiv:2101.01234", None),
    ],
)
def test_a_citation_is_not_a_stamp(text, stamp):
    assert arxiv_stamp(text) == stamp


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(https://doi.org/10.1016/S0140-6736(20)30183-5).", "10.1016/S0140-6736(20)30183-5"),
        ("DOI: 10.1000/ab1, again doi:10.1000/ab1", "10.1000/ab1"),
        ("See doi:10.1000/ab1 and doi:10.1000/cd2", None),
        ("Advances in Tidal Science 12 (2022). https://doi.org/10.1000/own", "10.1000/own"),
        ("This publication is available free of charge from:\nhttps://doi.org/10.1000/own", "10.1000/own"),
        ("Citation: Quell T (2020) On tides. Coasts 3.\nhttps://doi.org/10.1000/own", "10.1000/own"),
        ("DOI: 10.1000/own\n\nThe data are at https://doi.org/10.1000/data.", "10.1000/own"),
        ("We build on the estimator of Quell\n(doi:10.1000/ab1) throughout.", None),
        ("Correction to: Coasts 3, https://doi.org/10.1000/ab1", None),
        ("[1] T. Quell. On tides. Coasts 3,\n2020. doi:10.1000/ab1", None),
        ("¹ Quell T. On tides. Coasts 2020. doi:10.1000/ab1", None),
        ("References\n\nHarbour Board. Tides. doi:10.1000/ab1", None),
        ("A ratio of 10.2500/3", None),
    ],
)
def test_doi(text, expected):
    assert doi.own(text.split("\n\n")) == expected
