import unicodedata

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from cat.entry import section_file, slugs

anything = st.text() | st.sampled_from(["---", "a\n---\nb", "null", "No", "1e3", "1234567890123456", "x: y", "# z"])


@given(anything, anything, st.text())
def test_front_matter_round_trips_any_title(title, file_name, text):
    fields = {"section_title": title, "source_pdf": file_name}
    stored = section_file.render(fields, text)
    assert section_file.front_matter(stored) == fields
    assert yaml.safe_load(section_file.front_matter_lines(fields)) == fields
    assert section_file.body(stored) == text


@given(st.text() | st.text("İßẞſςΣ𠮷e\u0301./ _-", max_size=120) | st.sampled_from(["CON", "links", ".."]))
def test_a_slug_is_a_safe_folder_name_and_stable(name):
    slug = slugs.document_slug(name.replace("/", "") + ".pdf")
    assert slugs.is_usable(slug)
    assert slugs.document_slug(f"{slug}.pdf") == slug
    assert slugs.document_slug(unicodedata.normalize("NFD", name.replace("/", "")) + ".pdf") == slug


@pytest.mark.parametrize(("one", "other"), [("straße", "strasse"), ("οδός", "οδόσ")])
def test_slugs_that_one_folder_would_hold_are_told_apart(ws, one, other):
    for number, name in enumerate((one, other)):
        (ws / f"{name}.csv").write_text(f"a,b\n1,{number}\n")
    found = [file["slug"] for file in ws.json("ingest", ".")["files"]]
    assert len({slug.casefold() for slug in found}) == 2
