"""What the library takes from, and gives to, the rest of a program."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageSequence

from livemaze import InputError, check, draw, solve
from tests.files.samples import drawing, is_the_route, save_blocks


def test_solve_works_in_a_process_pool():
    drawing().save("a.png")
    names = ["a.png", save_blocks("b.png")]
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        pooled = list(pool.map(solve, names))
    for name, [maze] in zip(names, pooled, strict=True):
        assert maze.status == "solved" and maze.record() == solve(name)[0].record()


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA", "CMYK", "I", "F"])
def test_solve_takes_a_pillow_image(mode):
    [maze] = solve(drawing().convert(mode, dither=Image.Dither.NONE))
    assert is_the_route(maze.record() | {"grid": list(maze.grid)})


def test_a_pillow_image_is_left_alone_and_the_route_is_in_its_own_pixels():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    drawing().save("a.png", exif=exif)
    with Image.open("a.png") as image:
        assert solve(image)[0].record() == solve(drawing())[0].record()
        assert image.size == drawing().size


@pytest.mark.parametrize("read", [solve, check])
def test_a_tiff_of_several_pages_is_refused_with_the_way_to_read_them(read):
    first, second = (Image.open(save_blocks(f"{seed}.png", seed)) for seed in range(2))
    first.save("two.tif", save_all=True, append_images=[second])
    with pytest.raises(InputError, match=r"two\.tif: has 2 pages.*ImageSequence"):
        read("two.tif")
    with Image.open("two.tif") as pages:
        assert [read(page)[0].grid for page in ImageSequence.Iterator(pages)] == [(11, 11), (11, 13)]


def test_a_preview_in_a_tiff_is_no_page():
    preview = drawing().reduce(8)
    preview.encoderinfo = {"tiffinfo": {ExifTags.Base.NewSubfileType: 1}}
    drawing().save("a.tif", save_all=True, append_images=[preview])
    assert [maze.grid for maze in solve("a.tif")] == [(6, 9)]


@pytest.mark.parametrize("image", [None, [[0, 1]], b"a.png", Image.new("RGB", (0, 0))])
def test_what_is_no_picture_is_refused(image):
    with pytest.raises(InputError, match="expected"):
        solve(image)


def test_draw_takes_one_maze_or_several():
    frame = np.array(drawing().convert("RGB"))
    [maze] = solve(frame)
    one, several = draw(frame.copy(), maze), draw(frame.copy(), iter([maze]))
    assert (one == several).all() and (one != frame).any()
