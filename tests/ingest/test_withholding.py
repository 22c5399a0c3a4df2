import json
import shutil
import textwrap

import pytest

from cat.api import Cat, CatError
from cat.entry import holding, schemas
from cat.entry.summaries import Summaries
from cat.review import editorial
from tests.builders.endpoint import Endpoint
from tests.ingest.folders import document, sentence
from tests.ingest.test_following import pack
from tests.review.helpers import AGENT, guide
from tests.workspace import Workspace, load, snapshot

SECRET = document("Secret", 1, 2, 3)


@pytest.fixture
def stocked(folder):
    folder.write("secret.md", SECRET)
    folder.write("open.md", document("Open", 4, 5, 6))
    folder.sync()
    folder.withhold("secret")
    return folder


def remove(folder, slug):
    folder.cat.remove(slug)


def regrouped(folder):
    (folder.library / "legal").mkdir()
    (folder.library / "secret").rename(folder.library / "legal/secret")
    folder.sync()
    (folder.library / "legal").rename(folder.library / "legal-2024")


def removed_and_renamed(folder):
    remove(folder, "secret")
    folder.move("secret.md", "harmless.md")


def removed_and_rewritten(folder):
    remove(folder, "secret")
    folder.write("secret.md", document("Secret", 1, 20, 21, 22))


def copied_and_edited(folder):
    folder.write("copy.md", SECRET + "A note.\n")


def copied_then_cut_down(folder):
    folder.write("copy.md", SECRET)
    folder.sync()
    folder.write("copy.md", document("Copy", 1, 20, 21))


def backed_up_and_edited(folder):
    folder.move("secret.md", "backup.md")
    folder.write("secret.md", document("Secret", 1, 2, 20))


def wrapped_anew(folder):
    folder.write("plain.txt", "\n".join(textwrap.fill(sentence(seed), 40) for seed in (1, 2, 3)))


def kept_under_two_slugs(folder):
    folder.write("secret.md", document("Secret", 1, 20, 21))
    folder.sync("docs/secret.md", doc_id="second", replace=False)


def in_another_library(folder):
    shutil.copy(folder.docs / "secret.md", folder.root / "spare.md")
    folder.sync("spare.md", library="second")


def packed(folder):
    pack(folder.docs / "box.zip", inside=SECRET)
    (folder.docs / "secret.md").unlink()
    folder.sync(expand=True, prune=True)


def struck_off_by_a_bad_merge(folder):
    (folder.library / "withheld.json").unlink()


@pytest.mark.parametrize(
    "happening",
    [
        *(regrouped, removed_and_renamed, removed_and_rewritten, copied_and_edited, copied_then_cut_down),
        wrapped_anew,
        *(backed_up_and_edited, kept_under_two_slugs, in_another_library, packed, struck_off_by_a_bad_merge),
    ],
)
def test_withholding_follows_the_document(stocked, happening):
    happening(stocked)
    stocked.sync()
    published = stocked.clone().published()
    assert sentence(1) not in published
    assert sentence(4) in published
    assert any(sentence(1).encode() in data for data in snapshot(stocked.library).values())


@pytest.mark.parametrize("synced", [False, True])
def test_a_group_that_was_withheld_by_hand_stays_so_when_it_is_renamed(folder, synced):
    folder.write("secret.md", SECRET)
    folder.write("open.md", document("Open", 4))
    folder.sync()
    (folder.library / "legal").mkdir()
    (folder.library / "secret").rename(folder.library / "legal/secret")
    listed = {"$schema": "folio-withheld/v1", "paths": [{"path": "legal/", "reason": "privileged"}]}
    (folder.library / "withheld.json").write_text(json.dumps(listed))
    if synced:
        folder.sync()
    (folder.library / "legal").rename(folder.library / "counsel")
    for _ in range(2):
        assert folder.labels() == {"open": [], "secret": ["withheld"]}
        folder.sync()
    assert load(folder.library / "withheld.json")["paths"][0]["path"] == ("counsel/" if synced else "legal/")


def test_a_new_document_at_the_path_of_one_that_moved_is_published(stocked):
    stocked.move("secret.md", "secret-2023.md")
    stocked.write("secret.md", document("Secret", 20, 21))
    stocked.sync()
    assert sentence(20) in stocked.published()
    assert sentence(1) not in stocked.published()


def test_members_are_withheld_and_released_with_their_archive_or_alone(folder):
    pack(folder.docs / "box.zip", one=document("One", 1), two=document("Two", 2), three=document("Three", 3))
    folder.sync()
    folder.withhold("box")
    folder.sync(expand=True)
    listed = {item["path"] for item in load(folder.library / "withheld.json")["paths"]}
    assert listed >= {"box/", "one/", "two/", "three/"}
    folder.withhold("one")
    folder.release("two")
    folder.sync()
    assert [slug for slug, status in folder.statuses().items() if not status.withheld] == ["two"]
    folder.release("box")
    assert [slug for slug, status in folder.statuses().items() if status.withheld] == ["one"]


def test_an_excerpt_is_withheld(folder):
    folder.write("secret.md", document("Secret", *range(12)))
    folder.write("part.md", document("Part", 1, 2, 3))
    folder.sync()
    folder.withhold("secret")
    assert sentence(1) not in folder.published()


def test_a_copy_that_was_there_first_is_withheld_too_until_it_is_released(folder):
    folder.write("secret.md", SECRET)
    folder.write("draft.md", SECRET + "A note.\n")
    folder.write("open.md", document("Open", 1, 4, 5))
    folder.sync()
    assert holding.withhold(*folder.entry("secret"), "private") == ["draft"]
    assert sentence(2) not in folder.published()
    folder.release("draft")
    clone = folder.clone()
    clone.sync()
    assert clone.labels() == {"draft": [], "open": [], "secret": ["withheld"]}


def test_a_copy_made_on_another_branch_is_withheld_by_the_next_ingest(folder):
    folder.write("secret.md", SECRET)
    folder.sync()
    merged = on_branches(folder, lambda: folder.withhold("secret"), lambda: (copied_and_edited(folder), folder.sync()))
    merged.sync()
    assert sentence(1) not in merged.published()


def test_a_table_is_known_by_its_rows(folder):
    rows = [f"{seed},{sentence(seed)}\n" for seed in range(20)]
    folder.write("pay.csv", "id,note\n" + "".join(rows[:10]))
    folder.write("other.csv", "id,note\n" + "".join(rows[10:]))
    folder.sync(text=False)
    folder.withhold("pay")
    folder.write("sorted.csv", ("id,note\n" + "".join(rows[8::-1])).replace(",", ";"))
    folder.sync(text=False)
    assert folder.labels() == {"other": [], "pay": ["withheld"], "sorted": ["withheld"]}


def test_an_archive_that_is_renamed_and_added_to_stays_withheld(folder):
    pack(folder.docs / "box.zip", one=document("One", 1))
    folder.sync(expand=True)
    folder.withhold("box")
    (folder.docs / "box.zip").unlink()
    pack(folder.docs / "crate.zip", one=document("One", 1), two=document("Two", 2))
    folder.sync(expand=True)
    assert folder.labels()["two"] == ["withheld"]


def test_identities_and_holds_are_as_their_schemas_say(stocked):
    stocked.write("copy.md", SECRET)
    stocked.sync()
    for schema, pattern in (
        ("document-identity", "*/.identity.json"),
        ("hold", ".withheld/*"),
        ("withheld", "withheld.json"),
    ):
        assert {schemas.problem(schema, load(path)) for path in stocked.library.glob(pattern)} == {None}


def test_a_staged_copy_is_kept_from_agents(stocked):
    stocked.write("copy.md", SECRET + "A note.\n")
    stocked.sync(promote=False)
    stocked.cat.promote()
    assert {task.entry for task in stocked.cat.next_summaries(99)} == {"open"}
    assert len({task.entry for task in stocked.cat.next_summaries(99, send_withheld=True)}) == 3


@pytest.mark.parametrize("name", ["All rights reserved", "LicenseRef-Alle-Rechte-vorbehalten"])
def test_all_rights_reserved_withholds_until_a_person_releases_it(stocked, name):
    editorial.state_licence(*stocked.entry("open"), name, "Its footer.")
    assert sentence(4) not in stocked.published()
    assert stocked.release("open")
    stocked.write("open.md", document("Open", 4, 5, 7))
    stocked.sync()
    assert sentence(4) in stocked.published()
    assert holding.withhold_if_reserved(*stocked.entry("open"))
    assert sentence(4) not in stocked.published()


def test_what_an_earlier_edition_said_is_in_no_graph(folder):
    folder.write("parts.md", "# Parts\n\n" + "".join(f"## P 10{n} Part\n\nA part.\n\n" for n in range(3)))
    folder.write("manual.md", "# Manual\n\nCheck P 101 monthly.\n\nThe fitter broke P 102.\n")
    folder.write("people.csv", "id,name,email\n1,Ann Quint,erased@example.org\n2,Bo Marsh,bo@example.org\n")
    folder.sync()
    folder.cat.link_documents(), folder.cat.link_records("docs/people.csv")
    assert "erased@" in folder.published()
    linked = snapshot(folder.library / "links")
    folder.write("manual.md", "# Manual\n\nCheck P 101 monthly.\n")
    folder.write("people.csv", "id,name,email\n2,Bo Marsh,bo@example.org\n")
    folder.sync()
    assert not any(b"fitter" in data or b"erased@" in data for data in snapshot(folder.library).values())
    # As a merge with a branch that was linked earlier would leave them.
    for name, data in linked.items():
        (folder.library / "links" / name).write_bytes(data)
    assert "fitter" not in folder.published()
    assert "erased@" not in folder.published()


def on_branches(folder, one, other):
    folder.commit()
    for name, work in (("one", one), ("other", other)):
        folder.git("checkout", "-q", "-b", name, "main")
        work()
        folder.commit()
    clone = folder.clone()
    clone.git("merge", "origin/one")
    return clone


def test_branches_that_withhold_different_entries_merge(folder):
    for name in "abc":
        folder.write(f"{name}.md", document(name, name))
    folder.sync()
    merged = on_branches(folder, lambda: folder.withhold("a"), lambda: folder.withhold("b"))
    assert {item["path"] for item in load(merged.library / "withheld.json")["paths"]} >= {"a/", "b/"}
    assert merged.labels() == {"a": ["withheld"], "b": ["withheld"], "c": []}


@pytest.mark.parametrize(
    ("before", "one", "other", "total"),
    [((), (0,), (2,), 2), ((3,), (0,), (1,), 3), ((0,), (0, 2), (1,), 4), ((), (1,), (1,), 1)],
)
def test_branches_that_summarise_merge(stocked, before, one, other, total):
    if before:
        stocked.summarise("open", *before)
    merged = on_branches(stocked, lambda: stocked.summarise("open", *one), lambda: stocked.summarise("open", *other))
    assert len(Summaries(merged.entry("open")[1]).records) == total
    assert all(finding.state != "unmet" for finding in merged.cat.check("open").popitem()[1])
    if not before:
        merged.sync()
    assert len(load(merged.library / "open/summaries.json")["summaries"]) == total


@pytest.mark.parametrize("before", ["", "b"])
def test_branches_that_describe_different_entries_merge(folder, before):
    def describe(slug):
        (task,) = folder.cat.next_images(9, slug)
        draft = {"entry": slug, "image": task.image, "source_hash": task.source_hash, "saw": "Ink.", "text": slug}
        folder.cat.record_images({"drafted_by": AGENT | {"id": slug}, "drafts": [draft]})

    for seed, (slug, colour) in enumerate(zip("abc", ("red", "blue", "green"), strict=True)):
        guide(folder.docs / f"{slug}.pdf", [("Harbour", 10 * seed)], pictures=[colour])
    folder.sync(text=False, waive=["image-descriptions"])
    if before:
        describe(before)
    merged = on_branches(folder, lambda: describe("a"), lambda: describe("c"))
    verdicts = load(merged.library / "image-verdicts.json")["verdicts"]
    assert {slug for slug, own in verdicts.items() if own} == {"a", "c", *before}
    assert merged.sync(text=False, waive=["image-descriptions"]) == {}


@pytest.mark.parametrize("name", ["summaries.json", "licence.json", ".identity.json", "manifest.jsonld"])
def test_conflict_markers_stop_whatever_would_rewrite_the_file(stocked, name):
    (stocked.library / "open" / name).write_text("{\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> other\n}\n")
    before = snapshot(stocked.library / "open")[name]
    stocked.write("open.md", document("Open", 4, 5, 7))
    (refused,) = [one for one in stocked.cat.ingest("docs", promote=True, replace=True) if one.status == "refused"]
    assert f"{name}: it has git's conflict markers" in refused.reason
    assert snapshot(stocked.library / "open")[name] == before


def test_a_cloned_cat_toml_reaches_nothing_until_it_is_approved(stocked, ws):
    ws.root = stocked.root.parent / "stranger"
    ws.root.mkdir()
    with Endpoint(lambda request: json.dumps({})) as endpoint:

        def declare(url):
            (ws / "cat.toml").write_text(
                f'libraries = ["../workspace/library"]\n[model]\nendpoint = "{url}"\nname = "m"\n'
            )

        declare(endpoint.url)
        with pytest.raises(CatError, match="cat approve"):
            Cat(ws.root).entries()
        assert endpoint.url in ws.run("approve", "--yes").stdout
        ws.run("link:documents")
        assert endpoint.requests == []
        assert endpoint.url in ws.run("link:documents", "--use-model", code=None).stderr
        sent = len(endpoint.requests)
        assert sent
        declare(f"{endpoint.url}/other")
        assert "cat approve" in ws.run("narratives:draft", code=1).stderr
        assert len(endpoint.requests) == sent


def test_a_link_in_the_place_of_the_library_needs_approval_too(stocked):
    (stranger := stocked.root.parent / "stranger").mkdir()
    (stranger / "library").symlink_to(stocked.library)
    with pytest.raises(CatError, match="cat approve"):
        Cat(stranger).entries()


def test_drafts_of_a_withheld_entry_are_listed_to_a_program_only_on_request(stocked):
    stocked.summarise("secret", 0)
    stocked.summarise("open", 0)
    ws = Workspace(stocked.root)
    assert [one["entry"] for one in ws.json("narratives")] == ["open"]
    assert [one["entry"] for one in ws.json("narratives", "--send-withheld")] == ["open", "secret"]


def with_notice(title, *seeds):
    return document(title, *seeds) + "## Notice\n\n" + " ".join(map(sentence, range(100, 120))) + "\n"


@pytest.mark.parametrize("own", [[1], range(1, 30)], ids=["short", "long"])
def test_boilerplate_is_no_sign_of_a_copy(folder, own):
    folder.write("secret.md", with_notice("Merger plan", *own))
    folder.write("copy.md", with_notice("Notes", *own, 50))
    for seed, name in enumerate(["pump", "valve"], 40):
        folder.write(f"{name}.md", with_notice(f"{name} manual", seed))
    folder.sync()
    assert holding.withhold(*folder.entry("secret"), "private") == ["copy"]
    folder.write("later.md", with_notice("Tank manual", 60))
    folder.write("leak.md", with_notice("Minutes", *own, 61))
    folder.sync()
    assert {slug for slug, labels in folder.labels().items() if labels} == {"secret", "copy", "leak"}


def test_a_public_licence_is_boilerplate_even_between_two(folder):
    terms = " ".join(map(sentence, range(100, 130)))
    licence = f"Apache License\n\nVersion 2.0\n\n{terms}\n\nEND OF TERMS AND CONDITIONS\n"
    folder.write("secret.md", document("Merger plan", 1) + licence)
    folder.write("copy.md", document("Notes", 1, 50) + licence)
    folder.write("pump.md", document("Pump manual", 40) + licence)
    folder.sync()
    assert holding.withhold(*folder.entry("secret"), "private") == ["copy"]


@pytest.mark.parametrize(
    ("titles", "own"),
    [(["Merger plan", "Merger plan v2", "Merger plan final"], [1]), (["Merger plan", "Notes", "Minutes"], [])],
    ids=["drafts", "quoted whole"],
)
def test_several_copies_do_not_make_a_text_boilerplate(folder, titles, own):
    folder.write("secret.md", with_notice(titles[0], *own))
    for seed, title in enumerate(titles[1:], 2):
        folder.write(f"copy{seed}.md", with_notice(title, seed))
    folder.sync()
    folder.withhold("secret")
    assert sentence(100) not in folder.published()
