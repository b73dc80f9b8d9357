"""The options that several commands share."""

import math
from pathlib import Path
from typing import Annotated

import typer

from livemaze.choices import Search, Style
from livemaze.errors import InputError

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
ShowOption = Annotated[bool, typer.Option("--show", help="Show it in a window, where clicks set the ends.")]


def parse_point(text: str | None, option: str) -> tuple[float, float] | None:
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
