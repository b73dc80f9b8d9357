"""`livemaze print`"""

import random
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

import typer

from livemaze.cli import report
from livemaze.cli.options import BOARD_SIDES, USUAL_BOARD, ForceOption, parse_size
from livemaze.errors import InputError
from livemaze.media.files import MOST_PAGES
from livemaze.printing.limits import MAZE_SIDES, MOST_A_PAGE, MOST_OBLONG

USUAL_SIZE = "15x15"
USUAL_TITLE = "Find the way through"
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
    pages: Annotated[int, typer.Option(min=1, max=MOST_PAGES, metavar="N", help="New mazes on each.")] = 1,
    seed: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="The same seed gives the same maze.")
    ] = None,
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help=f"At the top of each page.  [default: {USUAL_TITLE}]")
    ] = None,
    per_page: Annotated[int, typer.Option(min=1, max=MOST_A_PAGE, metavar="N", help="Mazes on a page.")] = 1,
    answers: Annotated[bool, typer.Option("--answers", help="Add the keys, several to a page.")] = False,
    loops: Annotated[
        bool, typer.Option("--loops", help="Several ways through, of which backtracking takes a long one.")
    ] = False,
    force: ForceOption = False,
) -> None:
    """Make a worksheet with a fresh maze, to print and hold up.

    \b
    Examples:
      livemaze print --size 17x23 -o maze.pdf
      livemaze print --shape round --pages 30 --answers --title "Class 3" -o class.pdf
    """
    from livemaze.media.outputs import check_output, safe_write
    from livemaze.printing.chessboard import chessboard_page
    from livemaze.printing.pages import Page, as_pdf, save_pdf, save_png
    from livemaze.printing.puzzles import Design
    from livemaze.printing.worksheets import Worksheets, checked_title

    kind = output.suffix.lower()
    if kind not in (".pdf", ".png"):
        raise InputError(f"{output}: the name must end in .pdf or .png")
    content: Iterable[Page]
    if shape == "chessboard":
        if title is not None or per_page > 1 or answers or loops:
            raise InputError("--title, --per-page, --answers and --loops are for mazes, not for a chessboard")
        content = [chessboard_page(*parse_size(size or USUAL_BOARD, "--size", BOARD_SIDES), paper)] * pages
    else:
        design = Design(*_maze_size(size or USUAL_SIZE), round_=shape == "round", loops=loops)
        first = random.randrange(FRESH_SEEDS) if seed is None else seed
        seeds = range(first, first + pages * per_page)
        title = checked_title(USUAL_TITLE if title is None else title)
        worksheets = Worksheets(design, seeds, title, paper, per_page, answers)
        content, pages = worksheets.pages(), worksheets.page_count
    if kind == ".png" and pages > 1:
        raise InputError(f"{output}: a .png holds one page; name a .pdf for {pages}")
    if pages > MOST_PAGES:
        raise InputError(
            f"{output}: with the answers it would have {pages} pages, and the limit is {MOST_PAGES}"
        )
    check_output(output, force=force)

    with as_pdf(content) as document, safe_write(output, force=force) as draft:
        if kind == ".png":
            save_png(document, draft)
        else:
            save_pdf(document, draft)
    report.say(f"Wrote {output}" + f": {pages} pages" * (pages > 1))


def _maze_size(size: str) -> tuple[int, int]:
    rows, columns = parse_size(size, "--size", MAZE_SIDES)
    if max(rows, columns) > MOST_OBLONG * min(rows, columns):
        raise InputError(f"--size {size}: one side may be at most {MOST_OBLONG} times the other")
    return rows, columns
