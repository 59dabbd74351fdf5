import io
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageCms, ImageOps

from core.media import photos
from core.media.files import MAX_BYTES, File, FileError
from tests.support.browser import ROOT
from tests.support.pictures import encoded, scene

PICTURE = scene(1, size=(120, 80))
FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF", "BMP", "TIFF", "MPO"]


def decoded(content, name="photo.jpg", **options):
    return photos.decode(File(name, content), **options)


def difference(first, second):
    return np.abs(np.asarray(first, float) - np.asarray(second, float)).mean()


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("name", ["a.JPG", "a.jfif", "a.jpeg.webp", "a.png", "a"])
def test_formats_are_read_by_content(format, name):
    assert difference(decoded(encoded(PICTURE, format), name).image, PICTURE) < 6


@pytest.mark.parametrize("format", ["ICO", "PPM", "TGA", "EPS", "PCX"])
def test_other_formats_are_not_opened(format):
    with pytest.raises(FileError, match="not a JPEG"):
        decoded(encoded(PICTURE, format))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_photos_come_out_upright(format, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = {6: 8, 8: 6}.get(orientation, orientation)  # the turn that undoes it
    stored = ImageOps.exif_transpose(Image.open(io.BytesIO(encoded(PICTURE, "PNG", exif=exif))))
    exif[ExifTags.Base.Orientation] = orientation
    photo = decoded(encoded(Image.fromarray(np.asarray(stored)), format, exif=exif.tobytes()))
    assert photo.size == photo.image.size == PICTURE.size
    assert difference(photo.image, PICTURE) < 6
    assert ExifTags.Base.Orientation not in Image.open(io.BytesIO(photos.jpeg(photo.image, 60))).getexif()


@pytest.mark.parametrize(
    ("mode", "format", "options"),
    [
        ("RGBA", "PNG", {}),
        ("LA", "PNG", {}),
        ("RGBA", "WEBP", {}),
        ("P", "GIF", {"transparency": 0}),
        ("P", "PNG", {"transparency": 0}),
    ],
)
def test_transparency_is_laid_on_white(mode, format, options):
    assert decoded(encoded(Image.new(mode, (20, 20), 0), format, **options)).image.getpixel((5, 5)) == (255, 255, 255)


@pytest.mark.parametrize(("mode", "format"), [("RGBA", "PNG"), ("LA", "PNG"), ("RGBA", "WEBP"), ("RGBA", "GIF")])
@pytest.mark.parametrize(("subject", "ground"), [("white", photos.DARK_GROUND), ("grey", (255, 255, 255))])
def test_the_ground_is_one_that_the_subject_shows_on(mode, format, subject, ground):
    image = Image.new("RGBA", (64, 64), (255, 255, 255, 0))
    image.paste(subject, (16, 16, 48, 48))
    for side in (16, None):
        assert decoded(encoded(image.convert(mode), format), side=side).image.getpixel((1, 1)) == ground


@pytest.mark.parametrize("mode", ["RGBA", "P", "L", "I;16", "F"])
def test_strips_leave_no_seams(mode, monkeypatch):
    content = encoded((PICTURE.convert("L") if mode in ("I;16", "F") else PICTURE).convert(mode), "TIFF")
    whole = decoded(content, side=25).image
    monkeypatch.setattr(photos, "STRIP_PIXELS", 1000)
    assert whole.size == (40, 27) and decoded(content, side=25).image == whole


def test_grey_cmyk_lab_and_16_bit_look_as_in_a_viewer():
    grey = PICTURE.convert("L")
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    floating = Image.fromarray(np.asarray(grey, np.float32) / 255)
    for image, format, expected in (
        (grey, "JPEG", grey),
        (deep, "PNG", grey),
        (deep, "TIFF", grey),
        (floating, "TIFF", grey),
        (PICTURE.convert("CMYK"), "JPEG", PICTURE),
        (PICTURE.convert("LAB"), "TIFF", PICTURE),
    ):
        assert difference(decoded(encoded(image, format)).image, expected.convert("RGB")) < 5, image.mode


def test_a_colour_profile_is_applied_and_a_broken_one_ignored():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "Mine".encode("utf-16-be"))
    red = Image.new("RGB", (8, 8), (255, 0, 0))
    assert difference(decoded(encoded(red, "PNG", icc_profile=swapped)).image, Image.new("RGB", (8, 8), "blue")) < 3
    assert difference(decoded(encoded(red, "PNG", icc_profile=b"nonsense")).image, red) == 0


@pytest.mark.parametrize("format", ["GIF", "WEBP", "TIFF", "PNG", "MPO"])
def test_the_first_frame_is_used(format):
    content = encoded(PICTURE, format, save_all=True, append_images=[Image.new("RGB", PICTURE.size)])
    assert difference(decoded(content).image, PICTURE) < 6


@pytest.mark.parametrize("name", ["a.cr2", "a.CR3", "a.nef", "a.arw", "a.dng"])
def test_raw_is_named_and_its_thumbnail_never_used(name):
    with pytest.raises(FileError, match="RAW"):
        decoded(encoded(PICTURE, "TIFF"), name)


def test_raw_is_known_under_another_name():
    with pytest.raises(FileError, match="RAW"):
        decoded(encoded(PICTURE, "TIFF", tiffinfo={ExifTags.Base.DNGVersion: b"\1\4\0\0"}), "a.jpg")


@pytest.mark.parametrize(
    ("content", "reason"),
    [(encoded(PICTURE)[:1200], "cut off"), (b"", "empty"), (b"\n<!DOCTYPE html><html>Not found", "web page")],
    ids=["half", "empty", "html"],
)
def test_bad_files_get_a_reason(content, reason):
    with pytest.raises(FileError, match=reason):
        decoded(content)


@pytest.mark.parametrize("size", [(1, 1), (4000, 200), (200, 4000)])
def test_odd_shapes_work(size):
    photo = decoded(encoded(Image.new("RGB", size, "teal")))
    assert photo.size == size
    assert photos.squash(photo.image, 224).shape == (224, 224, 3)


def test_a_200_megapixel_jpeg_is_decoded_reduced():
    photo = decoded(encoded(Image.new("L", (16320, 12240), 90)))
    assert photo.size == (16320, 12240)
    assert photos.WORKING_SIDE <= photo.image.height < 2 * photos.WORKING_SIDE


@pytest.mark.parametrize(("format", "options"), [("WEBP", {}), ("HEIF", {}), ("JPEG", {"progressive": True})])
def test_what_cannot_be_read_small_has_a_lower_limit(format, options, monkeypatch):
    monkeypatch.setattr(photos, "MAX_WHOLE_PIXELS", 5000)
    monkeypatch.setitem(photos.MAX_PIXELS_OF, "WEBP", 5000)
    with pytest.raises(FileError, match=f"the limit for .*{format} files"):
        decoded(encoded(PICTURE, format, **options))
    assert decoded(encoded(PICTURE), box=(0, 0, 9, 9)).image.size == (60, 40)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_a_large_transparent_photo_is_in_memory_once(tmp_path):
    Image.new("RGBA", (6000, 5000), (9, 9, 9, 128)).save(tmp_path / "large.png", compress_level=1)
    script = (
        "import re, sys; from core.media import photos\n"
        "peak = lambda: 1024 * int(re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1])\n"
        "before = peak(); photos.decode(photos.File.at(sys.argv[1])); print(peak() - before)"
    )
    grown = int(subprocess.check_output([sys.executable, "-c", script, tmp_path / "large.png"], cwd=ROOT))
    assert grown < 1.5 * 4 * 6000 * 5000


@pytest.mark.parametrize(("side", "limit"), [(11_000, 110), (16_000, 250), (60_000, 250)])
def test_too_many_pixels_are_refused_from_the_header_alone(side, limit):
    content = bytearray(encoded(Image.new("L", (1, 1)), "PNG"))
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    with pytest.raises(FileError, match=f"over {limit} megapixels"):
        decoded(bytes(content))


def test_too_large_a_file_is_refused(tmp_path):
    with (tmp_path / "big.jpg").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(FileError, match="200 MB"):
        photos.decode(File.at(tmp_path / "big.jpg"))


def test_a_small_box_is_cut_from_the_full_resolution():
    image = Image.new("RGB", (4000, 3000), "white")
    image.paste("red", (2000, 1000, 2100, 1060))
    cut = photos.cut_out(File("a.jpg", encoded(image)), (2000, 1000, 2100, 1060))
    assert cut.size == (130, 90)
    assert difference(cut.getpixel((65, 45)), (255, 0, 0)) < 5


@given(st.sampled_from(FORMATS), st.integers(0, 3000), st.binary(min_size=1, max_size=6), st.booleans())
def test_damage_gives_a_photo_or_a_reason(format, place, junk, cut):
    whole = encoded(PICTURE, format)
    place %= len(whole)
    try:
        assert decoded(whole[:place] + junk + (b"" if cut else whole[place + len(junk) :])).image.mode == "RGB"
    except FileError as error:
        assert str(error).endswith(".")


def test_the_format_samples(data):
    unreadable = []
    for path in (data / "formats").glob("[a-z]*/*"):
        try:
            photo = photos.decode(File.at(path))
            assert np.asarray(photo.image).min() < 250, path.name
            assert "Landscape" not in path.name or photo.size == (1800, 1200)
        except FileError:
            unreadable.append(path.name)
    assert set(unreadable) <= {"plum-blossom-small.profile0.8bpc.yuv420.alpha-full.avif"}
