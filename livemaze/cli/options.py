"""The options that several commands share, and the reading of their values."""

import math
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from livemaze.choices import Search, Style
from livemaze.errors import InputError
from livemaze.workflows.settings import Settings

USUAL_BOARD = "9x6"
BOARD_SIDES = range(3, 41)  # inner corners

JsonOption = Annotated[
    bool, typer.Option("--json", help="Print one line of JSON for each picture, page or frame.")
]
StartOption = Annotated[
    str | None, typer.Option("--start", metavar="X,Y", help="Where the route starts, in pixels.")
]
GoalOption = Annotated[
    str | None, typer.Option("--goal", metavar="X,Y", help="Where the route ends, in pixels.")
]
SearchOption = Annotated[
    Search,
    typer.Option("--search", help="bfs finds a shortest route; backtrack tries up, down, left, right."),
]
StyleOption = Annotated[Style, typer.Option("--style", help="A line along the route, or its cells shaded.")]
LensOption = Annotated[
    Path | None, typer.Option("--lens", metavar="FILE", help="A profile from `livemaze calibrate`.")
]
ForceOption = Annotated[bool, typer.Option("--force", help="Overwrite an existing output.")]
HintOption = Annotated[bool, typer.Option("--hint", help="Show only the next stretch of the route.")]
HintsOption = Annotated[
    int | None, typer.Option("--hints", min=1, metavar="N", help="As --hint, but the next N stretches.")
]
MmOption = Annotated[
    str | None,
    typer.Option(
        "--mm", metavar="WxH", help="The size between the middles of the outer walls, for waypoints in mm."
    ),
]
BatchOutputOption = Annotated[
    str | None,
    typer.Option("--output", "-o", metavar="OUT", help="The file to write; for several inputs, a folder."),
]
ShowOption = Annotated[bool, typer.Option("--show", help="Show it in a window, where clicks set the ends.")]


def settings(
    *,
    start: str | None,
    goal: str | None,
    force: bool,
    hint: bool,
    hints: int | None = None,
    mm: str | None = None,
    search: Search = "bfs",
    style: Style = "line",
    lens: Path | None = None,
) -> Settings:
    """Refuses a bad value or lens profile before any work is done."""
    ends = _parse_point(start, "--start"), _parse_point(goal, "--goal")
    parsed = Settings(
        *ends, search, style, mm=_parse_millimetres(mm), stretches=hints or (1 if hint else None), force=force
    )
    if lens is None:
        return parsed
    from livemaze.media.lens_file import read_lens

    return parsed._replace(lens=read_lens(lens))


def need_screen_to_show() -> None:
    from livemaze.display.screen import need_screen

    need_screen("leave out --show and open the file that is written, or use --json")


def _parse_point(text: str | None, option: str) -> tuple[float, float] | None:
    """The x, y that was given to `option`, such as "--start", if it was given."""
    if text is None:
        return None
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        x = y = math.nan
    if not (math.isfinite(x) and math.isfinite(y)):
        raise InputError(f"{option} takes two numbers, as in {option}=120,45, not {text!r}")
    return x, y


def _parse_millimetres(text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    with suppress(ValueError):
        width, height = map(float, re.split("[x\N{MULTIPLICATION SIGN}]", text.lower()))
        if 0 < width < math.inf and 0 < height < math.inf:
            return width, height
    raise InputError(f"--mm takes a width and a height above 0, as in --mm=180x120.5, not {text!r}")


def parse_size(text: str, option: str, sides: range) -> tuple[int, int]:
    """The two numbers given to `option`. One number stands for both."""
    match = re.fullmatch(r"(\d{1,9})(?:[x\N{MULTIPLICATION SIGN}](\d{1,9}))?", text.replace(" ", "").lower())
    if match:
        first, second = int(match[1]), int(match[2] or match[1])
        if first in sides and second in sides:
            return first, second
    raise InputError(f"{option} takes two numbers from {sides[0]} to {sides[-1]}, as in 9x6, not {text!r}")
