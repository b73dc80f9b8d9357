"""Picture files: in as upright BGR arrays, and out with nothing that says where a photo was taken."""

import io
import os
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageOps, ImageSequence, UnidentifiedImageError

from livemaze.errors import InputError
from livemaze.media.files import MOST_PIXELS, TOO_MANY_PIXELS, WrongKind, blaming, check_input

# Pillow loads the common ones at once. The others take longer to load than a photo takes to read.
COMMON_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "PPM")
OTHER_FORMATS = ("WEBP", "TIFF", "AVIF", "HEIF", "JPEG2000")
STRIP_PIXELS = 250_000  # converted at a time, so that a large photo is not held several times over
TRANSPOSING_ORIENTATIONS = (5, 6, 7, 8)  # EXIF's numbers for those that swap width and height
TIFF_PREVIEW_BIT = 1  # in a frame's NewSubfileType
DAMAGE = (SyntaxError, ValueError, EOFError, RuntimeError, TypeError)  # as Pillow's decoders report it

JPEG = {"format": "JPEG", "quality": 92}
TIFF = {"format": "TIFF", "compression": "tiff_lzw"}
ENCODINGS: dict[str, dict[str, Any]] = {
    ".jpg": JPEG,
    ".jpeg": JPEG,
    ".png": {"format": "PNG", "compress_level": 1, "compress_type": zlib.Z_RLE},
    ".webp": {"format": "WEBP", "quality": 92, "method": 1},
    ".avif": {"format": "AVIF", "quality": 80, "speed": 10},
    ".gif": {"format": "GIF"},
    ".bmp": {"format": "BMP"},
    ".tif": TIFF,
    ".tiff": TIFF,
}
SMALLEST_LOSSY_PIXELS = 256 * 256  # in a smaller picture single pixels count, and size does not
LEAST_DPI, MOST_DPI = 2, 65_535  # a TIFF that states none gives 1; a JPEG holds no more

# Pillow's own limit is lower than ours, and than the photos of some phones.
if Image.MAX_IMAGE_PIXELS:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MOST_PIXELS)


class Metadata(NamedTuple):
    """What a solved copy keeps, so that it shows the same colours and prints at the same size."""

    icc_profile: bytes | None = None
    dpi: tuple[float, float] | None = None


def as_bgr(picture: Image.Image | str | os.PathLike[str]) -> np.ndarray:
    """A file's picture, or a Pillow image. The image is not turned, so that points are in its own pixels."""
    if isinstance(picture, str | os.PathLike):
        return read_picture(picture)
    if not isinstance(picture, Image.Image):
        raise InputError(f"expected a numpy array, a Pillow image or a path, not {type(picture).__name__}")
    with _reading(Path(getattr(picture, "filename", "") or "the Pillow image")):
        return _opaque_bgr(picture)


def read_picture(path: str | os.PathLike[str]) -> np.ndarray:
    """The picture as it is shown: upright, opaque, 8-bit BGR."""
    with open_picture(Path(path)) as picture:
        if (pages := count_picture_pages(picture)) > 1:
            raise InputError(
                f"{path}: has {pages:,} pages, and one picture is wanted. Use `livemaze solve`, "
                "or pass each page of PIL.ImageSequence.Iterator(PIL.Image.open(path))"
            )
    return read_picture_page(Path(path), 0)[0]


def read_picture_page(path: Path, index: int) -> tuple[np.ndarray, Metadata]:
    with open_picture(path) as picture:
        if index:
            picture.seek(index)
        if picture.width * picture.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        metadata = _metadata(picture)
        picture.load()
        ImageOps.exif_transpose(picture, in_place=True)
        return _opaque_bgr(picture), metadata


@contextmanager
def open_picture(path: Path) -> Iterator[Image.Image]:
    """The picture with only its header read. What goes wrong in the block is blamed on the file."""
    check_input(path)
    # As a file, since Pillow garbles a rotated TIFF that it may map into memory.
    with _reading(path), path.open("rb") as file:
        try:
            picture = Image.open(file, formats=COMMON_FORMATS)
        except UnidentifiedImageError:
            import pillow_heif

            pillow_heif.register_heif_opener()
            picture = Image.open(file, formats=OTHER_FORMATS)
        yield picture


def count_picture_pages(picture: Image.Image) -> int:
    """A fax or a scan in a TIFF has pages. In other formats, further frames are previews or animation."""
    if picture.format != "TIFF":
        return 1
    kinds = [
        frame.getexif().get(ExifTags.Base.NewSubfileType, 0) for frame in ImageSequence.Iterator(picture)
    ]
    return 1 if all(kind & TIFF_PREVIEW_BIT for kind in kinds[1:]) else len(kinds)


def encode_picture(image: np.ndarray, path: Path, metadata: Metadata | None = None) -> bytes:
    """A BGR picture as the bytes of a file, in the format that the suffix of `path` names."""
    height, width = image.shape[:2]
    encoding = ENCODINGS[path.suffix.lower()]
    if metadata:
        encoding = encoding | {name: value for name, value in metadata._asdict().items() if value}
    if width * height < SMALLEST_LOSSY_PIXELS:
        encoding = encoding | {"lossless": True, "subsampling": "4:4:4"}
    with blaming(path, "cannot be written", ValueError, RuntimeError):
        picture, file = Image.frombuffer("RGB", (width, height), image, "raw", "BGR", 0, 1), io.BytesIO()
        if encoding["format"] == "GIF":
            picture = picture.quantize(method=Image.Quantize.FASTOCTREE)
        picture.save(file, **encoding)
    return file.getvalue()


@contextmanager
def tiff_pages(file: Path) -> Iterator[Callable[[bytes], None]]:
    """A function that adds one encoded TIFF to `file` as its next page."""
    from PIL.TiffImagePlugin import AppendingTiffWriter

    with file.open("r+b") as opened:
        writer = AppendingTiffWriter(opened)

        def add(page: bytes) -> None:
            writer.write(page)
            writer.newFrame()

        yield add


def _metadata(picture: Image.Image) -> Metadata:
    """As it applies once the picture is upright and RGB."""
    across, down = map(float, picture.info.get("dpi", (0, 0)))
    if picture.getexif().get(ExifTags.Base.Orientation) in TRANSPOSING_ORIENTATIONS:
        across, down = down, across
    return Metadata(
        picture.info.get("icc_profile") if picture.mode in ("RGB", "RGBA") else None,
        (across, down) if all(LEAST_DPI <= dpi <= MOST_DPI for dpi in (across, down)) else None,
    )


def _opaque_bgr(picture: Image.Image) -> np.ndarray:
    if picture.mode[0] in "IF":
        picture = _to_8_bits(picture)
    if picture.has_transparency_data:
        return _on_contrasting_ground(_to_array(picture, "RGBA", "BGRA"))
    return _to_array(picture, "RGB", "BGR")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    with blaming(path, "the picture cannot be read", *DAMAGE), warnings.catch_warnings(action="ignore"):
        try:
            yield
        except UnidentifiedImageError as error:
            raise WrongKind(f"{path}: not a picture, or a damaged one") from error
        except Image.DecompressionBombError as error:
            raise InputError(f"{path}: {TOO_MANY_PIXELS}") from error


def _to_array(picture: Image.Image, mode: str, channel_order: str) -> np.ndarray:
    width, height = picture.size
    image = np.empty((height, width, len(channel_order)), np.uint8)
    rows = max(1, STRIP_PIXELS // max(width, 1))
    for top in range(0, height, rows):
        strip = picture.crop((0, top, width, min(height, top + rows)))
        pixels = (strip if strip.mode == mode else strip.convert(mode)).tobytes("raw", channel_order)
        image[top : top + rows] = np.frombuffer(pixels, np.uint8).reshape(-1, *image.shape[1:])
    return image


def _to_8_bits(picture: Image.Image) -> Image.Image:
    """Deep grey, which Pillow would clip. Scanners fill 10, 12 or 16 of the bits."""
    greys = np.asarray(picture)
    brightest = float(np.nanmax(greys))
    white = 2 ** max(1, int(brightest).bit_length()) - 1
    shallow = Image.fromarray(
        (np.nan_to_num(greys * np.float32(255 / white)).clip(0, 255) + 0.5).astype(np.uint8)
    )
    if "transparency" in picture.info:
        shallow.putalpha(Image.fromarray(greys != picture.info["transparency"]))
    return shallow


def _on_contrasting_ground(bgra: np.ndarray) -> np.ndarray:
    """The picture on white, or on black if the ink that borders its clear parts is light."""
    import cv2  # here, since a matrix passes through this module too, and needs no OpenCV

    image, alpha = cv2.cvtColor(bgra, cv2.COLOR_BGRA2BGR), cv2.extractChannel(bgra, 3)
    if alpha.min() == 255:
        return image
    ink_edge = cv2.compare(alpha, cv2.erode(alpha, np.ones((3, 3), np.uint8)), cv2.CMP_GT)
    light_ink = cv2.mean(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), ink_edge)[0] > 160
    cover = cv2.cvtColor(alpha, cv2.COLOR_GRAY2BGR)
    cv2.multiply(image, cover, image, scale=1 / 255)
    return image if light_ink else cv2.add(image, cv2.bitwise_not(cover, cover), image)
