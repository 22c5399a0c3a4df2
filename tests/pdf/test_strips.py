import pymupdf
import pytest

from tests.builders import scans


def cut_up(across, down, gutter=0):
    image, document = scans.printed(), pymupdf.open()
    page = document.new_page(width=scans.WIDTH, height=scans.HEIGHT)
    width, height, scale = scans.WIDTH / across, scans.HEIGHT / down, image.width / scans.WIDTH
    for row in range(down):
        for column in range(across):
            box = pymupdf.Rect(column * width, row * height, (column + 1) * width - gutter, (row + 1) * height - gutter)
            page.insert_image(box, stream=scans.encoded(image.crop(tuple(box * scale))), keep_proportion=False)
    scans.write(page, scans.PROSE, render_mode=3)
    return document


@pytest.mark.parametrize(("across", "down"), [(1, 12), (6, 1), (3, 4)])
def test_a_scan_in_strips_or_tiles_is_one_page_scan(read, tmp_path, across, down):
    reading = read(scans.saved(cut_up(across, down), tmp_path))
    assert [image.role for image in reading.images] == ["page-scan"]


def test_pictures_with_gutters_between_them_stay_figures(read, tmp_path):
    reading = read(scans.saved(cut_up(2, 2, gutter=6), tmp_path), ocr="never")
    assert {image.role for image in reading.images} == {"figure"}
