"""Mark every maze on a page, against the best blank there is: one given, the code's, or one redrawn."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from livemaze.errors import InputError
from livemaze.geometry import overlap, project
from livemaze.marking.blank import Blank, Placement
from livemaze.marking.locate import Match, glimpse_of, likeness, locate
from livemaze.marking.redraw import redraw
from livemaze.marking.register import register
from livemaze.marking.verdict import Line, judge, way_on
from livemaze.marking.walls import barred_gates, lacks_wall, misread_places
from livemaze.marking.wipe import wiped
from livemaze.maze import Attempt, Maze
from livemaze.vision.picture import Picture
from livemaze.vision.reading import Reading

Found = list[tuple[Maze, Reading | None]]
Sheet = Sequence[tuple[Blank | None, Maze]]  # each maze with its answer, in the blank page's pixels
LIKELIEST_PAGES = 3
HALF_THE_PICTURE = 0.52  # a page that takes up less may have another beside it
LINE_LIKE_WALLS = "The line cannot be told from the walls. Give the blank sheet too."
NOT_AS_PRINTED = "It is hidden, or not as it was printed. Show all of it, in even light."


class Unmatched(InputError):
    """The blank that was given is not this page's."""


class Scan(NamedTuple):
    picture: Picture
    read: Callable[[Picture], Found]  # slow, and needless where the blank is known


class Handout:
    """The pages that were handed out. Only those that a scan resembles are read."""

    def __init__(
        self, pages: Sequence[Callable[[], np.ndarray]], read: Callable[[np.ndarray], Found]
    ) -> None:
        self._pages, self._read = pages, read
        self.glimpses = [glimpse_of(page()) for page in pages]
        self.sheet = lru_cache(maxsize=LIKELIEST_PAGES)(self._sheet)

    def _sheet(self, index: int) -> Sheet:
        image = self._pages[index]()
        return [
            (redraw(reading, image, is_unused=True)[0] if reading and maze.status == "solved" else None, maze)
            for maze, reading in self._read(image)
        ]


def mark_by_handout(scan: Scan, handout: Handout) -> list[Maze]:
    seen = glimpse_of(scan.picture.whole)
    likenesses = [(*likeness(page, seen), index) for index, page in enumerate(handout.glimpses)]
    for _, rough, index in sorted(likenesses, key=lambda each: -each[0])[:LIKELIEST_PAGES]:
        found = locate(handout.glimpses[index], seen, rough)
        if found and (mazes := _laid_over(scan, handout.sheet(index), found)):
            return mazes
    raise Unmatched("the blank does not match this page, or shows no maze that can be solved")


def mark_by_code(scan: Scan) -> list[Maze]:
    from livemaze.marking.coded import coded_sheet  # it loads the PDF library
    from livemaze.marking.find_code import find_code

    if code := find_code(scan.picture.whole):
        page, sheet = coded_sheet(code)
        seen = glimpse_of(scan.picture.whole)
        found = locate(page, seen, likeness(page, seen)[1])
        if found and (mazes := _laid_over(scan, sheet, found)):
            return mazes
    return mark_by_reading(scan)


def mark_by_reading(scan: Scan, known: Sequence[Maze] = ()) -> list[Maze]:
    """All but the `known` mazes. Where a line may mislead, it is wiped off and they are read again."""
    picture = scan.picture

    def read(shown: Picture, besides: Sequence[Maze]) -> list[tuple[Maze, Blank | None]]:
        found = (each for each in scan.read(shown) if not _overlaps(each[0].outline, besides))
        return [_redrawn(picture, maze, reading) for maze, reading in found]

    first = read(picture, known)
    sure = [maze for maze, blank in first if blank and blank.is_perfect and maze.mark != "unclear"]
    if len(sure) == len(first) and (first or known):
        return sure
    clean, squares = wiped(picture.image, [maze.outline for maze, _ in first])

    def misses_lattice(maze: Maze, blank: Blank | None) -> bool:
        return bool(blank and not len(blank.gates)) and any(overlap(maze.outline, each) for each in squares)

    again = read(picture.showing(clean), [*known, *sure])
    # What was wiped off must prove to be a line. A sign that it touched is gone, so the ends must be doors.
    better = [
        maze
        for maze, blank in again
        if blank and blank.has_doors and not misses_lattice(maze, blank) and maze.attempt
        if blank.is_perfect or maze.mark != "unclear"
    ]
    untouched = [maze for maze, _ in again if maze.mark == "no_line"]
    return better + [
        _unread(maze.outline, LINE_LIKE_WALLS)
        if misses_lattice(maze, blank) and not _overlaps(maze.outline, untouched)
        else maze
        for maze, blank in first
        if not _overlaps(maze.outline, better)
    ]


def _unread(outline: np.ndarray, reason: str) -> Maze:
    return Maze("unreadable", np.empty((0, 2)), outline, reason=reason)


def _overlaps(outline: np.ndarray, mazes: Iterable[Maze]) -> bool:
    return any(overlap(outline, maze.outline) for maze in mazes)


def _redrawn(picture: Picture, maze: Maze, reading: Reading | None) -> tuple[Maze, Blank | None]:
    if not reading or maze.status != "solved":
        return maze, None
    blank, darkness = redraw(reading, picture.whole)
    line = judge(blank, darkness)
    if not (line and line.status == "crosses_wall") and len(doubts := misread_places(blank, darkness)):
        line = Line("unclear", doubts[0], blank.start, is_backwards=False)
    return _with_line(
        maze, blank, line, lambda xy: picture.framing.to_original(project(xy, blank.to_page))
    ), blank


def _laid_over(scan: Scan, sheet: Sheet, found: Match) -> list[Maze]:
    """No mazes, if the page has none of the sheet's. Any that differs is read from the page, which wins."""
    marked = [blank and _registered(scan.picture, blank, maze, found) for blank, maze in sheet]
    if not (mazes := [maze for maze in marked if maze]):
        return []
    if len(mazes) < len(sheet) or found.share < HALF_THE_PICTURE:
        mazes += mark_by_reading(scan, mazes)
    outlines = (scan.picture.framing.to_original(project(maze.outline, found.to_scan)) for _, maze in sheet)
    lost = [outline for outline in outlines if not _overlaps(outline, mazes)]
    return mazes + [_unread(outline, NOT_AS_PRINTED) for outline in lost]


def _registered(picture: Picture, blank: Blank, maze: Maze, found: Match) -> Maze | None:
    seen = register(blank, picture.whole, found)
    darkness = seen.darkness
    if lacks_wall(blank, darkness):
        return None
    line = judge(blank, darkness)
    if not (line and line.status == "crosses_wall") and len(barred_gates(blank, darkness)):
        return None

    def place(points: np.ndarray) -> np.ndarray:
        return picture.framing.to_original(seen.place(points))

    placed = maze.placed(lambda points: place(project(points, np.linalg.inv(blank.to_page))))
    return _with_line(placed, blank, line, place)


def _with_line(maze: Maze, blank: Blank, line: Line | None, place: Placement) -> Maze:
    attempt = line and Attempt(line.status, tuple(place(line.at[None].astype(float))[0].tolist()))
    return replace(
        maze, attempt=attempt, known_hints=[place(blank.nodes[each]) for each in way_on(blank, line)]
    )
