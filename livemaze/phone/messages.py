"""What crosses the socket. Each message, either way, is a line of JSON and then perhaps a JPEG.

The page sends a request only when the last one has been answered, so nothing ever queues.
"""

import io
import json
from typing import Annotated, Literal

import cv2
import numpy as np
from PIL.JpegImagePlugin import JpegImageFile
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationError

from livemaze.errors import InputError
from livemaze.phone import limits

JPEG_QUALITY = 85
Share = Annotated[FiniteFloat, Field(ge=0, le=1)]


class PageState(BaseModel):
    """What the page wants done with the picture that follows."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    kind: Literal["frame", "photo"] = "frame"
    show: Literal["route", "hint", "check"] = "route"  # only a photo's line is checked
    next_hint: bool = False
    tap: tuple[Share, Share] | None = None  # x, y, as shares of the picture's width and height
    forget_ends: bool = False


def unpack(message: bytes | str) -> tuple[PageState, np.ndarray]:
    """The request and its BGR picture."""
    if len(message) > limits.MOST_MESSAGE_BYTES:
        raise InputError(f"The picture is larger than {limits.MOST_MESSAGE_BYTES / 1e6:g} MB.")
    line, _, jpeg = message.partition(b"\n") if isinstance(message, bytes) else (b"", b"", b"")
    try:
        request = PageState.model_validate_json(line)
    except ValidationError as error:
        raise InputError("That is no picture from livemaze's page.") from error
    return request, _decode(jpeg, limits.LONGEST_SIDE_PX[request.kind])


def pack(fields: dict[str, object], picture: np.ndarray | None = None) -> bytes:
    line = json.dumps(fields).encode() + b"\n"
    if picture is None:
        return line
    return line + cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def _decode(jpeg: bytes, longest_side_px: int) -> np.ndarray:
    """By Pillow, which tells the size before it decodes, and notices a picture that is cut short."""
    try:
        picture = JpegImageFile(io.BytesIO(jpeg))
        if max(picture.size) <= longest_side_px:
            return cv2.cvtColor(np.asarray(picture.convert("RGB")), cv2.COLOR_RGB2BGR)
    except (SyntaxError, OSError, ValueError) as error:
        raise InputError("That is no JPEG picture, or a damaged one.") from error
    raise InputError(
        f"The picture is {picture.width} x {picture.height}; no side may be over {longest_side_px} pixels."
    )
