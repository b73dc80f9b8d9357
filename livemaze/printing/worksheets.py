"""Worksheets and their answer keys. A maze's number is its seed, so its key can be printed at any time."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np

from livemaze.errors import InputError
from livemaze.printing.carving import Puzzle
from livemaze.printing.code import Code
from livemaze.printing.pages import (
    CAPITAL_HEIGHT,
    CENTRE,
    GREY,
    MARGIN,
    PAPERS,
    RIGHT,
    Lines,
    Page,
    Rgb,
    Text,
    caption,
    unprintable,
)
from livemaze.printing.puzzles import Design, fresh_puzzle, solution_of

# In corridor widths.
WALL_WIDTH = 0.14  # bold enough for a webcam, with room left for a crayon
DOOR_WIDTH = 1.0
SHORTEST_WIDTH, DETOUR_WIDTH = 0.5, 0.12  # they differ on a black and white printer too
SIGN_SIZE, SIGN_GAP = 0.62, 0.35  # of START and FINISH
LEAST_GUTTER = 2.5  # a narrower space between two mazes looks like a corridor of one
SIGN_SHARE = 1 / 28  # of a fine maze's side: signs of a cell's size could not be read

# In points.
TITLE_SIZE, TITLE_BASELINE = 22, 64
NAME_SIZE, NAME_BASELINE = 12, 100
NAME_LINE_XS, NAME_LINE_WIDTH = (40, 280), 0.5  # from the margin
HEADER_HEIGHT, FOOTER_HEIGHT = 120, 52
NUMBER_SIZE, LARGEST_SIGN_SIZE = 10, 40
GUTTER_WH = np.array([44, 16])
CODE_SIDE, CODE_GAP = 56, 14  # a phone resolves its modules with the whole page in view
LEAST_PITCH = 4.4  # finer corridors blur together in print

LONGEST_TITLE = 80  # characters; it shrinks to fit, and can still be read at this length
KEYS_A_PAGE = 6
SIDEWAYS_GAIN = 1.15  # the page is turned if the mazes are this much larger for it
SHORTEST_COLOUR: Rgb = (200, 230, 255)  # as pale as a highlighter: a bold line can be taken for a wall
DETOUR_COLOUR: Rgb = (255, 195, 120)
START_COLOUR: Rgb = (0, 140, 60)
FINISH_COLOUR: Rgb = (210, 30, 30)
LOOPS_LEGEND = "Wide blue: breadth-first search. Thin orange: backtracking, by up, down, left, right."


class Arrangement(NamedTuple):
    """Where the mazes of one page go."""

    page_wh: tuple[float, float]
    pitch: float  # points to a corridor
    sign_size: float
    centres_xy: np.ndarray  # in reading order

    def origin_xy(self, design: Design, place: int) -> np.ndarray:
        """A round maze is laid out about its centre, and a square one from its top left corner."""
        centre_xy = self.centres_xy[place]
        return centre_xy if design.round_ else centre_xy - self.pitch * design.extent_wh / 2


@dataclass(frozen=True)
class Worksheets:
    design: Design
    seeds: range
    title: str
    paper: str
    per_page: int
    answers: bool

    def __post_init__(self) -> None:
        if (most := self._most_on_a_page(self.per_page)) < self.per_page:
            raise InputError(
                f"--per-page {self.per_page}: the corridors would be too fine to print; "
                f"at this --size a page holds {most}"
            )

    @property
    def keys_per_page(self) -> int:
        return self._most_on_a_page(min(max(KEYS_A_PAGE, self.per_page), len(self.seeds)))

    @property
    def page_count(self) -> int:
        count = len(self.seeds)
        return ceil(count / self.per_page) + (ceil(count / self.keys_per_page) if self.answers else 0)

    def pages(self) -> Iterator[Page]:
        for seeds in _batches(self.seeds, self.per_page):
            yield self._worksheet(seeds)
        if self.answers:
            for seeds in _batches(self.seeds, self.keys_per_page):
                yield self._answer_key(seeds)

    def _worksheet(self, seeds: range) -> Page:
        arrangement = arrange(self.design, self.per_page, self.paper)
        page_wh = arrangement.page_wh
        name_line = np.array([[MARGIN + x, NAME_BASELINE] for x in NAME_LINE_XS])
        title = _header_line(self.title, TITLE_BASELINE, TITLE_SIZE, page_wh)
        code = code_corner_xy(page_wh) + CODE_SIDE * Code(self.design, seeds, self.paper).squares()
        content: list[Lines | Text] = [
            title._replace(room=title.room - CODE_SIDE - CODE_GAP),
            Lines(list(code), None),
            _header_line("Name", NAME_BASELINE, NAME_SIZE, page_wh),
            Lines([name_line], NAME_LINE_WIDTH, GREY),
        ]
        for place, seed in enumerate(seeds):
            content += self._maze(fresh_puzzle(self.design, seed), f"No. {seed}", arrangement, place)
        return Page(page_wh, [*content, caption(self._command(seeds), page_wh)])

    def _answer_key(self, seeds: range) -> Page:
        arrangement = arrange(self.design, self.keys_per_page, self.paper)
        page_wh, pitch = arrangement.page_wh, arrangement.pitch
        content: list[Lines | Text] = [
            _header_line(f"Answers: {self.title}", TITLE_BASELINE, TITLE_SIZE, page_wh)
        ]
        if self.design.loops:
            content.append(_header_line(LOOPS_LEGEND, NAME_BASELINE, NAME_SIZE, page_wh))
        for place, seed in enumerate(seeds):
            puzzle, label = fresh_puzzle(self.design, seed), f"No. {seed}"
            shortest = solution_of(puzzle, "bfs")
            routes = [(shortest, SHORTEST_WIDTH, SHORTEST_COLOUR)]
            if self.design.loops:
                detour = solution_of(puzzle, "backtrack")
                routes.insert(0, (detour, DETOUR_WIDTH, DETOUR_COLOUR))
                label += f": BFS {shortest.cells} cells, backtracking {detour.cells}"
            origin_xy = arrangement.origin_xy(self.design, place)
            content += [Lines([origin_xy + pitch * r.line], pitch * width, rgb) for r, width, rgb in routes]
            content += self._maze(puzzle, label, arrangement, place)
        return Page(page_wh, content)

    def _maze(self, puzzle: Puzzle, label: str, arrangement: Arrangement, place: int) -> list[Lines | Text]:
        """The walls, the two signs and the label, which goes where it cannot be taken for a sign."""
        _, pitch, size, centres_xy = arrangement
        origin_xy, (width, height) = arrangement.origin_xy(self.design, place), pitch * self.design.extent_wh
        right, top = centres_xy[place] + (width / 2, -height / 2)
        start_x, finish_x = (origin_xy[0] + pitch * door.middle[0] for door in puzzle.doors)
        gap, capitals = SIGN_GAP * pitch, CAPITAL_HEIGHT * size
        room = max(width, 2 * GUTTER_WH[0])
        return [
            Text(label, (right, top - gap - capitals - NUMBER_SIZE / 2), NUMBER_SIZE, room, RIGHT),
            Text("START", (start_x, top - gap), size, room, CENTRE, START_COLOUR),
            Lines([origin_xy + pitch * wall for wall in printed_walls(puzzle)], WALL_WIDTH * pitch),
            Text("FINISH", (finish_x, top + height + gap + capitals), size, room, CENTRE, FINISH_COLOUR),
        ]

    def _command(self, seeds: range) -> str:
        """The one that prints these mazes again."""
        rows, columns, round_, loops = self.design
        options = " --shape round" * round_ + " --loops" * loops
        options += f" --per-page {len(seeds)}" * (len(seeds) > 1)
        return f"livemaze print --size {rows}x{columns}{options} --seed {seeds[0]}"

    def _most_on_a_page(self, wanted: int) -> int:
        counts = range(wanted, 1, -1)
        return next((n for n in counts if arrange(self.design, n, self.paper).pitch >= LEAST_PITCH), 1)


def checked_title(title: str) -> str:
    """The title on one line, with each accent joined to its letter."""
    title = unicodedata.normalize("NFC", " ".join(title.split()))
    if len(title) > LONGEST_TITLE:
        raise InputError(f"--title has {len(title)} characters, and {LONGEST_TITLE} fit on the page")
    if lacking := unprintable(title):
        raise InputError(f"--title: the font has no {lacking[0]!r}; it has Latin, Greek and Cyrillic letters")
    return title


def arrange(design: Design, count: int, paper: str) -> Arrangement:
    """The grid of `count` mazes in which they are largest."""
    short, long = PAPERS[paper]
    upright, sideways = (
        max((_grid(design, count, n, page_wh) for n in range(1, count + 1)), key=lambda grid: grid.pitch)
        for page_wh in [(short, long), (long, short)]
    )
    return sideways if sideways.pitch > SIDEWAYS_GAIN * upright.pitch else upright


def code_corner_xy(page_wh: tuple[float, float]) -> np.ndarray:
    """The top left of the code, which stands at the right of the title and the name."""
    return np.array([page_wh[0] - MARGIN, NAME_BASELINE]) - CODE_SIDE


def printed_walls(puzzle: Puzzle) -> list[np.ndarray]:
    return [*puzzle.walls(), *_jambs(puzzle)]


def _grid(design: Design, count: int, columns: int, page_wh: tuple[float, float]) -> Arrangement:
    shape_wh = np.array([columns, ceil(count / columns)])
    body_wh = np.subtract(page_wh, (2 * MARGIN, HEADER_HEIGHT + FOOTER_HEIGHT))
    label_height = 1.5 * NUMBER_SIZE
    sign_size = max(SIGN_SIZE, SIGN_SHARE * np.sqrt(design.extent_wh.prod()))
    signs_wh = 0, 2 * (SIGN_GAP + CAPITAL_HEIGHT * sign_size)
    room_wh = (body_wh + GUTTER_WH) / shape_wh - GUTTER_WH - (0, label_height)
    corridors_across_page = columns * design.extent_wh[0] + (columns - 1) * LEAST_GUTTER
    pitch = min(*room_wh / (design.extent_wh + signs_wh), body_wh[0] / corridors_across_page)
    gutter_wh = np.maximum(GUTTER_WH, (LEAST_GUTTER * pitch, 0))
    box_wh = (body_wh + gutter_wh) / shape_wh - gutter_wh
    places_xy = np.column_stack(np.divmod(np.arange(count), columns)[::-1])
    first_xy = box_wh / 2 + (MARGIN, HEADER_HEIGHT + label_height / 2)
    centres_xy = first_xy + places_xy * (box_wh + gutter_wh)
    return Arrangement(page_wh, pitch, min(sign_size * pitch, LARGEST_SIGN_SIZE), centres_xy)


def _jambs(puzzle: Puzzle) -> Iterator[np.ndarray]:
    """Walls that narrow each door to a corridor's width. A round maze's outer cells are up to twice that."""
    for door in puzzle.doors:
        for post in door.line[[0, -1]]:
            half_width = np.linalg.norm(post - door.middle)
            if half_width > DOOR_WIDTH / 2:
                yield np.array([post, door.middle + (post - door.middle) * DOOR_WIDTH / 2 / half_width])


def _header_line(words: str, baseline: float, size: float, page_wh: tuple[float, float]) -> Text:
    return Text(words, (MARGIN, baseline), size, page_wh[0] - 2 * MARGIN)


def _batches(seeds: range, size: int) -> Iterator[range]:
    return (seeds[first : first + size] for first in range(0, len(seeds), size))
