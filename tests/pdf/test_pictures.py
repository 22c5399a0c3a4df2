import zlib

import numpy as np
import pymupdf
import pytest
from PIL import Image

from rungs.limits import Limits
from rungs.refusal import RefusalError
from tests.builders.scans import PROSE, encoded, photograph, saved, typeset

FRAME = pymupdf.Rect(30, 130, 150, 210)
PHOTO = photograph(120, 80)


def illustrated(picture=None, frame=FRAME):
    document = typeset(PROSE * 2, top=20)
    document[0].insert_image(frame, stream=picture or encoded(PHOTO), keep_proportion=False)
    return document


def with_stream(data, **keys):
    """A picture of PHOTO's size whose stream and dictionary are exactly as given."""
    document = illustrated()
    xref = document[0].get_images()[0][0]
    document.update_stream(xref, data, compress=False)
    for key, value in ({"ColorSpace": "/DeviceRGB", "DecodeParms": "null"} | keys).items():
        document.xref_set_key(xref, key, value)
    return document


def png_rows(image):
    data = encoded(image)
    return data[data.index(b"IDAT") + 4 : data.index(b"IEND") - 8]


BITS = PHOTO.convert("1")
PALETTED = PHOTO.quantize(16)
PREDICTED = {"Filter": "/FlateDecode", "DecodeParms": "<</Predictor 15/Colors 3/Columns 120>>"}
ONE_BIT = {"BitsPerComponent": "1", "ColorSpace": "/DeviceGray"}
KINDS = {
    "plain": lambda: with_stream(zlib.compress(PHOTO.tobytes()), Filter="/FlateDecode"),
    "predicted": lambda: with_stream(png_rows(PHOTO), **PREDICTED),
    "predicted bytewise": lambda: with_stream(
        png_rows(Image.frombytes("L", (360, 80), PHOTO.tobytes())),
        Filter="/FlateDecode",
        DecodeParms="<</Predictor 15/Columns 360>>",
    ),
    "one bit": lambda: with_stream(BITS.tobytes(), **ONE_BIT),
    "negative": lambda: with_stream(BITS.tobytes(), **ONE_BIT, Decode="[1 0]"),
    "stencil": lambda: with_stream(BITS.tobytes(), BitsPerComponent="1", ColorSpace="null", ImageMask="true"),
    "palette": lambda: with_stream(
        PALETTED.tobytes(), ColorSpace=f"[/Indexed/DeviceRGB 15<{bytes(PALETTED.getpalette()[:48]).hex()}>]"
    ),
    "CMYK": lambda: illustrated(encoded(PHOTO.convert("CMYK"), "JPEG")),
    "JPEG 2000": lambda: illustrated(encoded(PHOTO, "JPEG2000")),
    "soft mask": lambda: illustrated(encoded(Image.merge("RGBA", (*PHOTO.split(), photograph(120, 80, 2).split()[0])))),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_figure_looks_as_it_does_on_the_page(read, tmp_path, kind):
    path = saved(KINDS[kind](), tmp_path)
    (image,) = read(path).images
    written = Image.open(image.stored, formats=["PNG"]).convert("RGBA")
    on_white = Image.alpha_composite(Image.new("RGBA", written.size, "white"), written).convert("RGB")
    shown = pymupdf.open(path)[0].get_pixmap(clip=FRAME).pil_image()
    assert image.extension == "png"
    assert abs(np.asarray(on_white, int) - np.asarray(shown, int)).mean() < 3


def test_an_embedded_png_is_not_compressed_again(read, tmp_path):
    (image,) = read(saved(KINDS["predicted"](), tmp_path)).images
    assert png_rows(PHOTO) in image.stored.read_bytes()


def test_an_embedded_jpeg_keeps_its_bytes(read, tmp_path):
    jpeg = encoded(PHOTO, "JPEG")
    (image,) = read(saved(illustrated(jpeg), tmp_path)).images
    assert (image.extension, image.stored.read_bytes()) == ("jpg", jpeg)


def test_a_picture_embedded_twice_is_one_image(read, tmp_path):
    document = illustrated()
    document.insert_pdf(illustrated())
    (image,) = read(saved(document, tmp_path)).images
    assert [(place.page, place.coverage) for place in image.placements] == [(1, 0.1111), (2, 0.1111)]


def test_the_digest_holds_without_files_and_in_another_edition(read, tmp_path):
    (first,) = read(saved(illustrated(), tmp_path)).images
    edition = typeset(["A new preface."])
    edition.insert_pdf(illustrated(frame=FRAME + (100, 0, 150, 0)))  # noqa: RUF005
    (second,) = read(saved(edition, tmp_path, "edition.pdf"), image_files=False).images
    (other,) = read(saved(illustrated(encoded(photograph(120, 80, 2))), tmp_path, "other.pdf")).images
    assert first.digest == second.digest != other.digest
    assert second.stored is None


def test_a_picture_that_fills_its_page_alone_is_a_scan_and_is_not_kept(read, tmp_path):
    (image,) = read(saved(illustrated(frame=pymupdf.Rect(-50, 0, 400, 240)), tmp_path)).images
    assert (image.role, image.stored, image.placements[0].coverage) == ("page-scan", None, 1)


@pytest.mark.parametrize(("creator", "role"), [("Mozilla/5.0", "chrome"), ("Writer", "figure")])
def test_a_small_picture_is_chrome_only_in_a_browser_capture(read, tmp_path, creator, role):
    document = illustrated(frame=pymupdf.Rect(30, 200, 45, 210))
    document.set_metadata({"producer": "Skia/PDF m120", "creator": creator})
    (image,) = read(saved(document, tmp_path)).images
    assert (image.role, image.stored is not None) == (role, role == "figure")


@pytest.mark.parametrize(
    ("stated", "alt"),
    [("Leaves in the sun", "Leaves in the sun"), ("Leaves Description automatically generated", None)],
)
def test_a_tagged_figure_has_its_authors_description(read, tmp_path, stated, alt):
    document = illustrated()
    page = document[0]
    drawing = page.get_contents()[-1]
    document.update_stream(drawing, b"/Figure <</MCID 0>> BDC " + document.xref_stream(drawing) + b" EMC")
    document.xref_set_key(page.xref, "StructParents", "0")
    tree = f"<</Type/StructTreeRoot/ParentTree<</Nums[0[<</S/Figure/K 0/Alt({stated})>>]]>>>>"
    document.xref_set_key(document.pdf_catalog(), "StructTreeRoot", tree)
    assert read(saved(document, tmp_path)).images[0].alt == alt


def test_a_picture_that_cannot_be_decoded_is_recorded_and_the_text_is_kept(read, tmp_path):
    reading = read(saved(with_stream(encoded(PHOTO, "JPEG2000")[:400], Filter="/JPXDecode"), tmp_path))
    assert [unread.where for unread in reading.unread] == ["a picture on page 1"]
    assert PROSE[0] in reading.sections[0].text


def test_a_picture_past_the_limit_on_pixels_is_refused(read, tmp_path):
    with pytest.raises(RefusalError, match="limit on pixels"):
        read(saved(illustrated(), tmp_path), Limits(pixels=1000))
