import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageOps

from rungs.limits import Limits
from rungs.refusal import RefusalError
from tests.builders.readings import origins_of
from tests.builders.scans import PROSE, encoded, photographed, printed, typeset

ORIENTATION = 274


def lettering_on_nothing(shade):
    image = Image.new("LA", printed().size, shade)
    image.putalpha(ImageOps.invert(printed()))
    return image


@pytest.fixture
def read_bytes(read, tmp_path):
    def read_them(data, *limits, **options):
        (tmp_path / "upload").write_bytes(data)
        return read(tmp_path / "upload", *limits, **options)

    return read_them


@pytest.mark.parametrize(
    "build",
    [
        pytest.param(lambda: encoded(printed().rotate(180)), id="upside down"),
        pytest.param(lambda: encoded(lettering_on_nothing(0)), id="black on transparent"),
        pytest.param(lambda: encoded(lettering_on_nothing(255)), id="white on transparent"),
        pytest.param(lambda: encoded(Image.fromarray(np.asarray(printed(), np.uint16) * 200 + 9000)), id="16-bit"),
        pytest.param(lambda: encoded(printed().convert("CMYK"), "JPEG"), id="CMYK"),
        pytest.param(lambda: encoded(printed().resize((1000, 333)), "TIFF", dpi=(204, 98)), id="fax"),
    ],
)
def test_an_image_is_read_as_people_save_it(read_bytes, build):
    (section,) = read_bytes(build()).sections
    assert PROSE[0] in section.text


def test_exif_orientation_is_applied(read_bytes):
    exif = Image.Exif()
    exif[ORIENTATION] = 2  # Mirrored, which no turning would undo.
    assert PROSE[0] in read_bytes(encoded(ImageOps.mirror(printed()), "JPEG", exif=exif)).sections[0].text


def test_every_frame_of_a_tiff_is_a_page(read_bytes):
    words = ["Herring", "Mackerel", "Sardine"]
    first, *others = (printed([word]) for word in words)
    reading = read_bytes(encoded(first, "TIFF", save_all=True, append_images=others), cores=2)
    assert reading.facts.pages == 3
    assert [section.text for section in reading.sections] == words
    assert [(image.role, image.placements[0].page) for image in reading.images] == [("page-scan", n) for n in (1, 2, 3)]


def test_a_stack_of_large_words_is_not_taken_for_a_page_on_its_side(read_bytes):
    poster = photographed(typeset(["Hull", "Hill", "Tilt", "Lift"], size=36, font="hebo"))
    (section,) = read_bytes(encoded(poster)).sections
    left, top, right, bottom = origins_of(section)[0].box
    assert section.text.split() == ["Hull", "Hill", "Tilt", "Lift"]
    assert right - left > bottom - top


def test_the_limit_on_pixels_is_checked_before_decoding(read_bytes):
    with pytest.raises(RefusalError, match="limit on pixels"):
        read_bytes(encoded(printed())[:200], Limits(pixels=1000))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF"])
@pytest.mark.parametrize("length", [30, 3000])
def test_an_image_that_is_cut_short_is_refused(read_bytes, kind, length):
    with pytest.raises(RefusalError, match="damaged or cut short"):
        read_bytes(encoded(printed(), kind)[:length])


def test_an_image_is_refused_when_ocr_is_turned_off(read_bytes):
    with pytest.raises(RefusalError, match="without `--ocr never`"):
        read_bytes(encoded(printed()), ocr="never")


@pytest.mark.parametrize(("kind", "name"), [("WEBP", "letter.webp"), ("HEIF", "letter.heic")])
def test_pictures_from_phones_and_the_web_are_read_and_refused_when_cut_short(ws, read, kind, name):
    pillow_heif.register_heif_opener()
    data = encoded(printed(PROSE[:1]).convert("RGB"), kind)
    (ws / name).write_bytes(data)
    ws.run("ingest", name, "--promote")
    assert PROSE[0] in (ws / "library/letter/sections/page-001.md").read_text()
    (ws / f"half-{name}").write_bytes(data[: len(data) // 2])
    with pytest.raises(RefusalError, match="damaged"):
        read(ws / f"half-{name}")
