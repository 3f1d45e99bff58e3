import io

import pytest
from PIL import Image, ImageDraw, ImageStat

from campaigns import images
from rules.errors import TooLargeError


def saved(picture, form="PNG", **options):
    picture.save(file := io.BytesIO(), form, **options)
    file.seek(0)
    return file


def stored(picture, side, form="PNG", **options):
    return Image.open(io.BytesIO(images.shrink(saved(picture, form, **options), side)))


@pytest.mark.parametrize("mode", ["P", "1"])
def test_every_line_of_a_grid_survives(mode):
    grid = Image.new("L", (4000, 100), "white")
    for x in range(50, 4000, 101):
        ImageDraw.Draw(grid).line((x, 0, x, 100), "black")
    small = stored(grid.convert(mode), 2000).convert("L")
    assert all(small.getpixel((x // 2, 25)) < 200 for x in range(50, 4000, 101))


def test_sixteen_bits_of_grey_stay_grey():
    assert ImageStat.Stat(stored(Image.new("I;16", (64, 64), 0x8000), 32).convert("L")).mean[0] == pytest.approx(
        128, abs=3
    )


def test_a_palettes_transparency_is_kept():
    assert stored(Image.new("P", (64, 64)), 32, transparency=0).getpixel((5, 5))[3] == 0


def test_a_phones_largest_photo_comes_out_upright_and_without_its_metadata():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "a phone"})
    small = stored(Image.new("L", (8192, 6144)), 2000, "JPEG", exif=exif)
    assert (small.size, dict(small.getexif())) == ((1500, 2000), {})


def test_a_photo_of_sixteen_megabytes_is_taken(cast):
    photo = saved(Image.new("RGB", (90, 60)), "JPEG").read().ljust(16 * 2**20, b"\0")
    assert cast.mei.upload(f"{cast.campaign}images/", photo).status_code == 201


@pytest.mark.parametrize(("size", "code"), [((8100, 8100), "too_many_pixels"), ((30_001, 1), "image_too_long")])
def test_a_picture_past_a_limit_is_refused_by_its_name(size, code):
    with pytest.raises(TooLargeError, match=code):
        images.shrink(saved(Image.new("1", size)), 512)
