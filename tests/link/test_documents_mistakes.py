"""Documents that tempt a wrong link, all in one library."""

import openpyxl
import pytest

from tests.builders import tender
from tests.builders.pdf import Pdf
from tests.workspace import Workspace

OUTSIDE = [
    "Data are handled under GDPR Article 3.",
    "We comply with Article 2 GDPR.",
    "We comply with Art. 2(1)(f) GDPR.",
    "As required by Directive 2014/68/EU, Article 1.",
    "See Regulation (EU) 2016/679, Section 2.",
    "It meets 21 CFR Section 2.",
    "It meets 15 U.S.C. § 2.",
    "It follows § 2 Abs. 1 BDSG.",
    "It follows section 2 Companies Act 2006.",
    "It follows the Companies Act 2006, section 2.",
    "Under the Data Protection Act, Section 3 applies.",
    "It follows Section 1 and Section 2 of the Housing Act.",
    "It follows Chapter 2, Section 3 of the Civil Code.",
    "It follows ISO 27001:2022 clause 2.",
    "It follows HIPAA, Section 2.",
    "The Act applies, and Section 2 thereof.",
    "The bound is known [7, Section 2].",
    "The bound is known [7], Section 2.",
    "The bound is in Section 2 of [7].",
    "The bound is known (Quell, 2020, Section 2).",
    "Quell (2020, Chapter 3) has the bound.",
    "Filed under Section 2 or 3(d) of the Exchange Act.",
    "FILED UNDER SECTION 2 OR 3(d) OF THE EXCHANGE ACT",
    "Section 2 is deleted.",
    "Rights arise under Article 3.",
    "Under the Bribery Act (Section 2) we act.",
    "Sarbanes-Oxley Section 2 is met.",
    "See Smith et al., Section 2.",
    "See the user manual, section 2.",
    "PCI DSS v4.0 Section 3 applies.",
    "Section 3, Companies Act 2006, applies.",
    "Section 2 (GDPR) applies.",
    "The standard's Section 3 says so.",
    "See Section 2, ibid.",
    "Section 2 is hereby modified.",
    "The parties agree to amend Section 3.",
]
OWN = [
    "See Section 2.",
    "Subject to Section 3, nobody is liable.",
    "However, Section 1 applies.",
    "Section 2 of this policy applies.",
    "A URI (§2) is given.",
    "Then Section 3 SHALL apply.",
    "Read Section 2 Marking first.",
    "In this agreement, Section 2 prevails.",
    "It is covered by the GDPR. Section 1 says how.",
]
FILES = {
    "policy.md": "# Privacy policy\n## 1 Scope\n" + "\n\n".join(OUTSIDE + OWN) + "\n## 2 Marking\n## 3 Liability\n",
    "processor.md": "# Processor guide\n\n| Ref | Use |\n|-|-|\n| B1 | Branch unit |\n| B2 | Bus matrix |\n"
    "| B3 | Boot memory |\n\n## R0 Result\n## R1 Argument\n## R2 Scratch\n## Part 1 Basics\n## Part 2 Faults\n"
    "## A.1 Options\n## A.2 Timing\n## 1.1 Overview\n## H.264 Decoding\n## H.265 Decoding\n## SHA-256 Engine\n"
    "## SHA-512 Engine\n## IL-6 Assay\n## IL-17 Assay\n## V3.1 Changes\n## V3.2 Changes\n",
    "schematic.md": "# Doorbell\n\nFit B1 beside R0, R1 and R2, as in 1.1. See Part 1, Part 2 and A.2.\n\n"
    "Since V3.2 it sends H.264 or H.265, signed with SHA-256. IL-6 rose.\n",
    "filing-1.md": "# Norvik\n## Item 1. Business\n## Item 1A. Risk Factors\n## Item 2. Properties\n",
    "filing-2.md": "# Tamarack\n\nSee ITEM 1A, Risk Factors, and Item 2, Properties.\n\nItem 1. Business\n",
    "a.md": "# Lease Agreement\n\nContract Number: 77-2031/L\n\n## 1 Rent\n## 1.1 Amount\n## 1.2 Dates\n",
    "b.md": "# First Amendment to Lease Agreement\n\nContract Number: 77-2031/L\n\n## 1.1 Change\n\n"
    "Section 1.1 shall read as follows.\n\nNothing changes Section 1.2 of the Lease.\n",
    "c.md": "Norvik Tools Ltd\n\nTAX INVOICE\n\n| Invoice No. | Date | Order No. |\n|-|-|-|\n"
    "| 1042 | 2031-02-03 | 2031-017 |\n",
    "d.md": "# Purchase Order\n\nNo. 2031-017\n\nYour quotation: Q-88\n",
    "INV-9001.md": "# Payment reminder\n\nInvoice No: INV-9001\n\nInvoice #1042 from Norvik is open too. "
    "We sold 1042 drills.\n",
    "e.md": "# Facture n° F-2031-12\n\nCommande n° 2031-017\n",
    "f.md": "# Notes\n\nPO Number: 4500099001\n\nPay F-2031-12, 5512345678 and INV-9001, but not order 1042.\n",
    "g.md": "# Diary\n\nChased PO 4500099001 and invoice 7731.\n",
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    ws = Workspace(tmp_path_factory.mktemp("mixed"))
    pdf = Pdf(ws / "scan.pdf")
    pdf.at(72, 60, "Tamarack Logistics")
    pdf.at(400, 60, "INVOICE", size=20)
    for y, label, number in (100, "Invoice number", "5512345678"), (115, "Your order", "2031-017"):
        pdf.at(360, y, label)
        pdf.at(470, y, number)
    pdf.save()
    book = openpyxl.Workbook()
    for row in ["Invoice"], ["Invoice no.", 7731], [], ["Item", "Qty", "Price"], ["Drill", 1, 9], ["Saw", 2, 5]:
        book.active.append(row)
    book.save(ws / "bill.xlsx")
    ws.run("ingest", "scan.pdf", "bill.xlsx", "--promote")
    tender.ingest_texts(ws, FILES)
    return ws.json("link:documents")


def linked_lines(report):
    return {link["from"]["line_text"] for link in report["links"] if link["state"] == "linked"}


def test_a_clause_of_another_work_is_not_the_documents_own(report):
    assert not linked_lines(report) & set(OUTSIDE)


def test_its_own_clauses_are(report):
    assert set(OWN) <= linked_lines(report)


def test_short_labels_and_common_terms_reach_no_stranger(report):
    assert not [link for link in report["links"] if link["from"]["entry"] in ("schematic", "filing-2")]


def test_a_document_owns_the_number_of_its_own_kind_and_an_amendment_cites_what_it_amends(report):
    assert {link[:3] for link in tender.between(report)} == {
        ("b", "77-2031/L", "a"),
        ("b", "Section 1.1", "a"),
        ("b", "Section 1.2", "a"),
        ("c", "2031-017", "d"),
        ("e", "2031-017", "d"),
        ("scan", "2031-017", "d"),
        ("inv-9001", "1042", "c"),
        ("f", "F-2031-12", "e"),
        ("f", "5512345678", "scan"),
        ("g", "7731", "bill"),
    }


def links_of(tmp_path, files):
    ws = Workspace(tmp_path)
    tender.ingest_texts(ws, files)
    links = (link for link in ws.json("link:documents")["links"] if link["state"] == "linked")
    return {(link["from"]["entry"], link["span"], link["to"]["entry"]) for link in links}


def test_listings_compounds_and_dates_cite_nothing(tmp_path):
    guide = (
        "# Guide\n## 1 Use\n\nAs shown [2], it works.\n\n"
        "12 \\newcommand{\\name}[1]{x}\n\nType \\footnotemark[1] here.\n\n"
        "Type \\citep[section 2]{berg} there.\n\nThe cross-section 2 is round. See sub-section 2.\n\n"
        "## 2 Dates\n\nID: 12/16/2016\n\nIt was due on 12/16/2016.\n\n## References\n\n"
        "[1] A. Berg. Pumps at work. Hill Press, 2020.\n\n[2] B. Li. Valves at rest. Hill Press, 2021.\n"
    )
    ws = Workspace(tmp_path)
    tender.ingest_texts(ws, {"guide.md": guide})
    assert [link["span"] for link in ws.json("link:documents")["links"]] == ["[2]", "section 2"]


def test_clauses_are_cited_as_contracts_cite_them(tmp_path):
    files = {
        "main.md": "# Services Agreement\n\nContract Ref: HW/2024/017\n\n1.1 “Fees” means the sums due.\n\n"
        "1.2 Under clause 1.1 nothing is free.\n\n1.3 Notice is given in writing.\n",
        "change.md": "# Amendment No. 1\n\nContract Ref: HW/2024/017\n\n1.1 Clause 1.2 of the Agreement is deleted.\n\n"
        "1.2 In clause 1.3, “writing” is replaced by “person”.\n",
        "note.md": "# Note\n\nPay as in clause 1.1 of contract HW/2024/017.\n",
    }
    assert links_of(tmp_path, files) >= {
        ("main", "clause 1.1", "main"),
        ("change", "Clause 1.2", "main"),
        ("change", "clause 1.3", "main"),
        ("note", "clause 1.1", "main"),
    }


def test_a_schedule_is_cited_like_a_clause_and_may_be_a_file_of_its_own(tmp_path):
    files = {
        "main.md": "# Supply Agreement\n\nContract No.: SA/2031/044\n\n## 1 Goods\n\nSee Schedule 1, Schedule 2 and "
        "Exhibit 1. We schedule 1 visit.\n\n## Schedule 1: Prices\n\nTen.\n",
        "second.md": "# Schedule 2: Sites\n\nIt belongs to SA/2031/044.\n",
        "note.md": "# Note\n\nPrices are in Schedule 1 to SA/2031/044.\n",
        "gym.md": "# Gym\n\nHours are in Schedule 1 and Schedule 2.\n",
    }
    assert {link for link in links_of(tmp_path, files) if "/" not in link[1]} == {
        ("main", "Schedule 1", "main"),
        ("main", "Schedule 2", "second"),
        ("note", "Schedule 1", "main"),
    }


@pytest.mark.parametrize("number", ["10045", "PO-0001"])
def test_strangers_may_share_an_order_number(tmp_path, number):
    files = {
        "order.md": f"# Purchase Order\n\nNorvik Tools Ltd\n\nPO Number: {number}\n\nSupplier: Tamarack Logistics\n",
        "ours.md": f"# Invoice\n\nInvoice No: 5521\n\nBill to: Norvik Tools\n\nPO Number: {number}\n",
        "theirs.md": f"# Invoice\n\nInvoice No: 881\n\nBill to: Hotel Miramar\n\nPO Number: {number}\n",
    }
    assert links_of(tmp_path, files) == {("ours", number, "order")}


def test_any_document_owns_the_number_named_after_its_title(tmp_path):
    files = {
        "a.md": "# Insurance Policy\n\nPolicy Number: HP-8841207\n",
        "b.md": "# Project plan\n\nProject No: PJ-2031-04\n",
        "c.md": "# Factura\n\nNúmero de factura: A/2031/0077\n",
        "memo.md": "# Notes\n\nWe read HP-8841207, PJ-2031-04 and A/2031/0077.\n",
    }
    assert links_of(tmp_path, files) == {("memo", "HP-8841207", "a"), ("memo", "A/2031/0077", "c")}


def test_bare_labels_and_public_terms_define_nothing(tmp_path):
    files = {
        "diagram.md": "# Schematic\n\nP-101\n\noN\n\nP-102\n\nNN\n\nP-103\n",
        "terms.md": "# Terms\n## SOC 1 Audit\n## SOC 2 Audit\n## IFRS 15 Revenue\n## IFRS 16 Leases\n",
        "bus.md": "# Buses\n\nRoutes P-101 and P-102 run hourly. We hold SOC 2, and report under IFRS 16.\n",
    }
    assert not links_of(tmp_path, files)
