"""`livemaze print`"""

import random
from pathlib import Path
from typing import Annotated, Literal

import typer

from livemaze.cli import report
from livemaze.cli.options import ForceOption
from livemaze.cli.sizes import BOARD_SIDES, USUAL_BOARD, parse_size
from livemaze.errors import InputError
from livemaze.media.files import MOST_PAGES

USUAL_SIZE = "15x15"
MAZE_SIDES = range(4, 101)  # cells: what the reader is made for
MOST_OBLONG = 10  # one side over the other; a thinner strip does not look like a maze
FRESH_SEEDS = 1_000_000  # short enough to copy from a page's foot


def print_(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .pdf or a .png.")] = Path(
        "maze.pdf"
    ),
    size: Annotated[
        str | None,
        typer.Option(metavar="ROWSxCOLUMNS", help=f"From 4 to 100 cells a side.  [default: {USUAL_SIZE}]"),
    ] = None,
    shape: Annotated[
        Literal["square", "round", "chessboard"],
        typer.Option(help="A chessboard is for `livemaze calibrate`."),
    ] = "square",
    paper: Annotated[Literal["a4", "letter"], typer.Option(case_sensitive=False, help="Its size.")] = "a4",
    pages: Annotated[int, typer.Option(min=1, max=MOST_PAGES, metavar="N", help="A new maze on each.")] = 1,
    seed: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="The same seed gives the same maze.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Make a fresh maze to print and hold up.

    \b
    Examples:
      livemaze print --size 17x23 -o maze.pdf
      livemaze print --shape round --pages 30 --paper letter -o class.pdf
    """
    from livemaze.media.outputs import check_output, safe_write
    from livemaze.printing.artwork import chessboard_artwork, maze_artwork
    from livemaze.printing.pages import lay_out, save_pdf, save_png

    kind = output.suffix.lower()
    if kind not in (".pdf", ".png"):
        raise InputError(f"{output}: the name must end in .pdf or .png")
    if kind == ".png" and pages > 1:
        raise InputError(f"{output}: a .png holds one page; name a .pdf for {pages}")
    if shape == "chessboard":
        board = parse_size(size or USUAL_BOARD, "--size", BOARD_SIDES)
        artworks = (chessboard_artwork(*board) for _ in range(pages))
    else:
        rows, columns = parse_size(size or USUAL_SIZE, "--size", MAZE_SIDES)
        if max(rows, columns) > MOST_OBLONG * min(rows, columns):
            raise InputError(f"--size {size}: one side may be at most {MOST_OBLONG} times the other")
        first = random.randrange(FRESH_SEEDS) if seed is None else seed
        artworks = (maze_artwork(rows, columns, first + n, round_=shape == "round") for n in range(pages))
    check_output(output, force=force)

    with lay_out(artworks, paper) as document, safe_write(output) as draft:
        if kind == ".png":
            save_png(document, draft)
        else:
            save_pdf(document, draft)
    report.say(f"Wrote {output}" + f": {pages} pages" * (pages > 1))
