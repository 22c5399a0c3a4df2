"""One document in two libraries: a draft names neither, and goes to both."""

from cat.api import Cat
from tests.review.helpers import AGENT, guide


def test_every_queue_can_be_emptied(tmp_path):
    guide(tmp_path / "guide.pdf", pictures=["red"])
    (tmp_path / "tides.csv").write_text("day,height\n1,4\n2,5\n")
    cat = Cat(tmp_path)
    for library in ("one", "other"):
        cat.ingest("guide.pdf", "tides.csv", library=library, promote=True, waive=("image-descriptions",))

    for offer, record, keys, more in [
        (cat.next_summaries, cat.record_summaries, ["block"], {}),
        (cat.next_datasets, cat.record_datasets, ["entry"], {}),
        (cat.next_images, cat.record_images, ["entry", "image"], {"saw": "Red."}),
    ]:
        while tasks := offer(1):
            echoed = {key: getattr(tasks[0], key) for key in [*keys, "source_hash"]}
            record({"drafted_by": AGENT, "drafts": [echoed | more | {"text": "What it says."}]})
    assert [len(Cat(tmp_path, library).waiting()) for library in ("one", "other")] == [4, 4]
