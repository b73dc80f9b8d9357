"""Pictures out. Only the pixels and their colour profile are written, so never where a photo was taken."""

import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from livemaze.media.files import blaming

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


def encode_picture(image: np.ndarray, path: Path, colour_profile: bytes | None = None) -> bytes:
    """A BGR picture as the bytes of a file, in the format that the suffix of `path` names."""
    height, width = image.shape[:2]
    encoding = ENCODINGS[path.suffix.lower()]
    if width * height < SMALLEST_LOSSY_PIXELS:
        encoding = encoding | {"lossless": True, "subsampling": "4:4:4"}
    with blaming(path, "cannot be written", ValueError, RuntimeError):
        picture, file = Image.frombuffer("RGB", (width, height), image, "raw", "BGR", 0, 1), io.BytesIO()
        if encoding["format"] == "GIF":
            picture = picture.quantize(method=Image.Quantize.FASTOCTREE)
        picture.save(file, icc_profile=colour_profile, **encoding)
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
