import sys
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image, ImageCms, ImageOps

from livemaze.media.pictures import read_picture
from tests.files.samples import drawing, files_here, is_the_route, peak_megabytes, route_pixels, save_blocks


def ink_on_clear(colour):
    picture = Image.new("RGBA", drawing().size, colour)
    picture.putalpha(ImageOps.invert(drawing()))
    return picture


def deep(ink, paper):
    return Image.fromarray((ink + np.asarray(drawing()) / 255 * (paper - ink)).astype(np.uint16))


def bilevel():
    return drawing().convert("1", dither=Image.Dither.NONE)


def clear_palette(name):
    picture = Image.fromarray(np.asarray(bilevel()).astype(np.uint8)).convert("P")
    picture.putpalette([0, 0, 0, 0, 0, 0])
    picture.save(name, transparency=1)


def heic(name, picture=None, **options):
    pillow_heif.from_pillow((picture or drawing()).convert("RGB")).save(name, quality=90, **options)


WAYS_TO_SAVE = {
    "plain.jpg": lambda name: drawing().convert("RGB").save(name),
    "progressive.jpeg": lambda name: drawing().save(name, progressive=True),
    "cmyk.jpg": lambda name: drawing().convert("CMYK").save(name),
    "with-preview.JPG": lambda name: drawing().save(name, "MPO", save_all=True, append_images=[drawing()]),
    "clear.png": lambda name: ink_on_clear("black").save(name),
    "clear-grey.png": lambda name: ink_on_clear("black").convert("LA").save(name),
    "clear-palette.png": clear_palette,
    "deep.png": lambda name: deep(3_000, 60_000).save(name),
    "twelve-bit.tif": lambda name: deep(100, 4_000).save(name),
    "palette.png": lambda name: drawing().convert("RGB").quantize(16).save(name),
    "lossy.webp": lambda name: drawing().save(name),
    "clear.webp": lambda name: ink_on_clear("black").save(name, lossless=True),
    "plain.gif": lambda name: drawing().save(name),
    "plain.bmp": lambda name: drawing().save(name),
    "lzw.tiff": lambda name: drawing().save(name, compression="tiff_lzw"),
    "fax.tif": lambda name: bilevel().save(name, compression="group4"),
    "phone.heic": heic,
    "plain.avif": lambda name: drawing().convert("RGB").save(name, speed=10),
    "really-a-png.jpg": lambda name: drawing().save(name, "PNG"),
    "really-a-jpeg.txt": lambda name: drawing().save(name, "JPEG"),
    "no-suffix": lambda name: drawing().save(name, "PNG"),
}
OTHER_OUTPUTS = {
    "phone.heic": "phone.solved.jpg",
    "really-a-jpeg.txt": "really-a-jpeg.solved.jpg",
    "no-suffix": "no-suffix.solved.png",
}
UNDO_ORIENTATION = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def looks_like_the_drawing(image):
    return np.abs(image.astype(int) - np.asarray(drawing())[..., None]).mean() < 24


@pytest.mark.parametrize("name", WAYS_TO_SAVE)
def test_every_way_to_save_gives_the_same_picture(name):
    WAYS_TO_SAVE[name](name)
    image = read_picture(name)
    assert image.shape == (320, 480, 3) and image.flags.writeable
    assert looks_like_the_drawing(image)


@pytest.mark.parametrize("name", WAYS_TO_SAVE)
def test_every_way_to_save_gives_the_same_route_and_a_solved_copy(name, livemaze):
    WAYS_TO_SAVE[name](name)
    assert is_the_route(livemaze("solve", "--json", name).maze)
    assert files_here() == [name]
    assert livemaze("solve", name).status == 0
    with Image.open(OTHER_OUTPUTS.get(name, name.replace(".", ".solved."))) as solved:
        assert solved.size == (480, 320)
        assert 0.005 < route_pixels(solved).mean() < 0.3


def test_light_ink_on_a_clear_background_gets_a_dark_ground():
    ink_on_clear("white").save("chalk.png")
    assert looks_like_the_drawing(255 - read_picture("chalk.png"))


def test_a_white_maze_with_clear_surroundings_is_not_walled_in():
    picture = drawing().convert("RGBA").crop((40, 30, 400, 272))
    ImageOps.expand(picture, (40, 30, 80, 48), (0, 0, 0, 0)).save("sticker.png")
    assert looks_like_the_drawing(read_picture("sticker.png"))


@pytest.mark.parametrize("orientation", UNDO_ORIENTATION)
@pytest.mark.parametrize("name", ["a.jpg", "a.tif", "a.png", "a.webp", "a.heic"])
def test_exif_rotation_and_mirroring_are_applied(name, orientation):
    exif, stored = Image.Exif(), drawing().transpose(UNDO_ORIENTATION[orientation])
    exif[ExifTags.Base.Orientation] = orientation
    if name == "a.heic":
        heic(name, stored, exif=exif.tobytes(), enc_params={"preset": "ultrafast"})
    else:
        stored.save(name, exif=exif)
    assert looks_like_the_drawing(read_picture(name))


def test_the_solved_photo_is_upright_with_its_colour_profile_and_no_location(livemaze):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N", ExifTags.GPS.GPSLatitude: (51, 30, 0)}
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Path("trip").mkdir()
    stored = drawing().convert("RGB").transpose(UNDO_ORIENTATION[6])
    stored.save("trip/a.jpg", exif=exif, icc_profile=profile, xmp=b"<x>GPSLatitude</x>", comment="GPS")
    assert livemaze("solve", "trip/a.jpg").status == 0
    assert b"GPS" not in Path("trip/a.solved.jpg").read_bytes()[:2000]
    with Image.open("trip/a.solved.jpg") as solved:
        assert (solved.size, dict(solved.getexif()), solved.info["icc_profile"]) == ((480, 320), {}, profile)


@pytest.mark.parametrize("stem", ["my maze (1) [final]", "лабиринт 迷路 🙂", "v1.2", "100%s {0}"])
def test_any_name_will_do(stem, livemaze):
    run = livemaze("solve", save_blocks(f"{stem}.png"))
    assert run.status == 0 and f"{stem}.solved.png" in run.err
    assert files_here() == [f"{stem}.png", f"{stem}.solved.png"]
    assert livemaze("solve", "--json", f"./{stem}.png").records[0]["source"] == f"./{stem}.png"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_will_do(livemaze):
    assert livemaze("solve", save_blocks("caf\udce9.png")).status == 0
    assert Path("caf\udce9.solved.png").exists()


@pytest.mark.parametrize("name", ["out.jpg", "out.webp", "out.tiff"])
def test_the_name_given_to_o_sets_the_format(name, livemaze):
    assert livemaze("solve", save_blocks("a.png"), "-o", name).status == 0
    with Image.open(name) as solved:
        assert solved.format == Image.registered_extensions()[Path(name).suffix]


def test_a_picture_with_no_route_is_written_only_when_o_asks(livemaze):
    Image.new("L", (200, 200), 255).save("blank.png")
    run = livemaze("solve", "blank.png")
    assert (run.status, run.err, files_here()) == (1, "blank.png: no maze found.\n", ["blank.png"])
    assert livemaze("solve", "--json", "blank.png").records == [{"source": "blank.png", "mazes": []}]
    assert livemaze("solve", "blank.png", "-o", "out.png").status == 1
    assert Path("out.png").exists()


def test_with_several_inputs_o_is_a_folder_and_no_two_share_an_output(livemaze):
    for seed, folder in enumerate("abc"):
        Path(folder).mkdir()
        save_blocks(f"{folder}/{'MAZE' if folder == 'c' else 'maze'}.png", seed)
    assert livemaze("solve", "a/maze.png", "b/maze.png", "c/MAZE.png", "-o", "new/out").status == 0
    widths = {path.name: read_picture(path).shape[1] for path in Path("new/out").iterdir()}
    assert widths == {"a-maze.solved.png": 44, "b-maze.solved.png": 52, "c-MAZE.solved.png": 60}


@pytest.mark.parametrize("output", ["out.jpg", "out.png", "out.tif", "out.bmp"])
@pytest.mark.parametrize("name", ["scan.jpg", "scan.png", "scan.tif"])
def test_a_solved_scan_prints_at_its_own_size(name, output, livemaze):
    drawing().save(name, dpi=(300, 300))
    assert livemaze("solve", name, "-o", output).status == 0
    with Image.open(output) as solved:
        assert solved.info["dpi"] == pytest.approx((300, 300), abs=0.1)


@pytest.mark.parametrize("name", ["fax.jpg", "fax.tif"])
def test_the_resolution_turns_with_the_picture(name, livemaze):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    drawing().transpose(UNDO_ORIENTATION[6]).save(name, dpi=(204, 196), exif=exif)
    assert livemaze("solve", name, "-o", "out.jpg").status == 0
    with Image.open("out.jpg") as solved:
        assert (solved.size, solved.info["dpi"]) == (drawing().size, (196, 204))


def test_a_picture_with_no_resolution_gains_none(livemaze):
    drawing().save("a.tif")
    assert livemaze("solve", "a.tif", "-o", "out.png").status == 0
    with Image.open("out.png") as solved:
        assert "dpi" not in solved.info


def test_a_heic_and_a_jpeg_of_one_name_get_an_output_each(livemaze):
    heic("a.heic")
    drawing().save("a.jpg")
    assert livemaze("solve", "a.jpg", "a.heic", "--force").status == 0
    assert files_here() == ["a.heic", "a.heic.solved.jpg", "a.jpg", "a.jpg.solved.jpg"]


def test_one_input_may_go_to_a_folder_too(livemaze):
    assert livemaze("solve", save_blocks("a.png"), "-o", "out/").status == 0
    assert files_here() == ["a.png", "out", "out/a.solved.png"]


def test_each_page_of_a_fax_is_solved(livemaze):
    pages = [Image.open(save_blocks(f"{seed}.png", seed)).copy() for seed in range(3)]
    pages[0].save("fax.tif", compression="group4", save_all=True, append_images=pages[1:], dpi=(204, 98))
    run = livemaze("solve", "--json", "fax.tif", "-o", "out.tif")
    assert [(each["page"], each["mazes"][0]["grid"][1]) for each in run.records] == [
        (1, 11),
        (2, 13),
        (3, 15),
    ]
    with Image.open("out.tif") as solved:
        solved.seek(2)
        assert solved.n_frames == 3 and solved.width == 60 and route_pixels(solved).any()
        assert solved.info["dpi"] == (204, 98)


@pytest.mark.parametrize(
    "name", ["plain.jpg", "clear.png", "lossy.webp", "plain.gif", "fax.tif", "phone.heic", "plain.avif"]
)
def test_a_truncated_picture_is_refused(name, livemaze):
    WAYS_TO_SAVE[name](name)
    whole = Path(name).read_bytes()
    for share in (0.02, 0.6):
        Path(name).write_bytes(whole[: int(len(whole) * share)])
        assert livemaze("solve", name).is_refusal(name)
        assert files_here() == [name]


def test_a_48_megapixel_photo_solves_in_under_a_gigabyte():
    exif, stored = (
        Image.Exif(),
        drawing().transpose(UNDO_ORIENTATION[6]).resize((6000, 8000), Image.Resampling.BILINEAR),
    )
    exif[ExifTags.Base.Orientation] = 6
    stored.convert("RGB").save("phone.jpg", exif=exif)
    assert peak_megabytes("solve", "phone.jpg") < 1000
    with Image.open("phone.solved.jpg") as solved:
        assert solved.size == (8000, 6000)
