import io

import pytest
from PIL import Image, ImageCms

from campaigns import images
from tests.campaigns.test_images import saved, stored


def profile_with_red_and_blue_swapped():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")


@pytest.mark.parametrize("form", ["PNG", "JPEG", "WEBP", "AVIF"])
def test_colours_are_converted_from_a_pictures_profile(form):
    small = stored(Image.new("RGB", (64, 64), "red"), 32, form, icc_profile=profile_with_red_and_blue_swapped())
    assert small.convert("RGB").getpixel((5, 5)) == pytest.approx((0, 0, 255), abs=12)
    assert not small.info.get("icc_profile")


def test_converting_keeps_transparency():
    picture = Image.new("RGBA", (64, 64), (255, 0, 0, 128))
    small = stored(picture, 32, icc_profile=profile_with_red_and_blue_swapped())
    assert small.getpixel((5, 5)) == pytest.approx((0, 0, 255, 128), abs=6)


def test_a_small_webp_with_a_profile_is_converted_and_not_kept():
    file = saved(Image.new("RGB", (64, 64), "red"), "WEBP", icc_profile=profile_with_red_and_blue_swapped())
    kept = Image.open(io.BytesIO(images.keep_or_shrink(file.read(), 512)))
    assert kept.convert("RGB").getpixel((5, 5)) == pytest.approx((0, 0, 255), abs=12)


def test_a_faulty_profile_is_ignored():
    small = stored(Image.new("RGB", (64, 64), "red"), 32, icc_profile=b"not a profile")
    assert small.convert("RGB").getpixel((5, 5)) == pytest.approx((255, 0, 0), abs=6)


def test_avif_is_taken_and_a_damaged_one_is_refused(cast):
    content = saved(Image.effect_noise((90, 60), 50).convert("RGB"), "AVIF").read()
    assert cast.mei.upload(f"{cast.campaign}images/", content).status_code == 201
    assert cast.mei.upload(f"{cast.campaign}images/", content[:-200]).json()["code"] == "bad_image"
