"""What crosses the socket. Each message, either way, is a line of JSON and then perhaps a JPEG.

The page sends a request only when the last one has been answered, so nothing ever queues. Between
answers come empty messages, by which it knows that the server is alive.

The page keeps the user's choices. It is sent the sheets whenever they change, and hands them back with its
first request on each connection.
"""

import io
import json
from base64 import b64encode
from dataclasses import asdict
from typing import Annotated, Literal

import cv2
import numpy as np
from PIL.JpegImagePlugin import JpegImageFile
from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, ValidationError

from livemaze.display.likeness import SIDE_PX, Likeness
from livemaze.display.sheets import MOST_SHEETS, Choices, Sheet
from livemaze.errors import InputError
from livemaze.maze import Point
from livemaze.phone import limits

JPEG_QUALITY = 85
Share = Annotated[float, Field(ge=0, le=1)]


class KeptSheet(BaseModel):
    """A sheet as the page keeps it."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    jpeg: Base64Bytes
    outline: Annotated[list[Point], Field(min_length=3)]
    choices: Choices

    @staticmethod
    def fields_of(sheet: Sheet) -> dict[str, object]:
        jpeg, outline = b64encode(_encode(sheet.likeness.grey)).decode(), sheet.likeness.outline.round(1)
        return {"jpeg": jpeg, "outline": outline.tolist(), "choices": asdict(sheet.choices)}

    def sheet(self) -> Sheet:
        grey = cv2.resize(_decode(self.jpeg, SIDE_PX)[..., 0], (SIDE_PX, SIDE_PX))
        return Sheet(Likeness(grey, np.clip(self.outline, 0, SIDE_PX)), self.choices)


class PageState(BaseModel):
    """What the page wants done with the picture that follows."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    kind: Literal["frame", "frozen", "photo"] = "frame"  # a frozen frame is one that the live solver has seen
    show: Literal["route", "hint", "check"] = "route"  # only a photo's line is checked
    next_hint: bool = False
    tap: tuple[Share, Share] | None = None  # x, y, as shares of the picture's width and height
    forget_ends: bool = False
    sheets: Annotated[list[KeptSheet], Field(max_length=MOST_SHEETS)] | None = None


def unpack(message: bytes | str) -> tuple[PageState, np.ndarray]:
    """The request and its BGR picture."""
    if len(message) > limits.MOST_MESSAGE_BYTES:
        raise InputError(f"The picture is larger than {limits.MOST_MESSAGE_BYTES / 1e6:g} MB.")
    line, _, jpeg = message.partition(b"\n") if isinstance(message, bytes) else (b"", b"", b"")
    try:
        request = PageState.model_validate_json(line)
    except ValidationError as error:
        raise InputError("That is no picture from livemaze's page.") from error
    return request, _decode(jpeg, limits.LONGEST_SIDE_PX["photo" if request.kind == "photo" else "frame"])


def pack(fields: dict[str, object], picture: np.ndarray | None = None) -> bytes:
    line = json.dumps(fields).encode() + b"\n"
    return line if picture is None else line + _encode(picture)


def _encode(picture: np.ndarray) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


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
