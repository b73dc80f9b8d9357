"""One plain reading of a region, from one viewpoint: warp, segment, outline, graph, ends, search."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from livemaze.choices import Search
from livemaze.geometry import area, lengths_along, overlap, project
from livemaze.solving.ends import End, Kind, Landmarks, are_implausible, choose_ends, with_given
from livemaze.solving.plan import Plan
from livemaze.solving.reasons import Reason
from livemaze.solving.routing import Outcome, route_through
from livemaze.vision.check import MAY_BE_COVERED, check
from livemaze.vision.corridors import centre_line, find_plan
from livemaze.vision.floor import Floor, find_floor
from livemaze.vision.landmarks import find_landmarks, snap
from livemaze.vision.locate import Region, pieces_inside, region_of, side_by_side, trusted
from livemaze.vision.outline import mazes_apart
from livemaze.vision.picture import Picture
from livemaze.vision.raster import to_grey
from livemaze.vision.signs import find_signs
from livemaze.vision.warp import View, Viewpoint, segment_view, warp, widened

Points = tuple[np.ndarray | None, np.ndarray | None]  # a start and a goal that the user gave
SMALL_PITCH_PX = 7  # of the picture
MOST_DOUBT = 0.1  # the share of doubtful steps from which the picture, not the ends, is at fault
GLARE_LEVELS = 20  # brighter than the paper


@dataclass(frozen=True, eq=False)
class Reading:
    """All that the rest of the package knows of a maze in a picture. Points are in the view's pixels."""

    picture: Picture
    view: View
    floor: Floor
    plan: Plan
    landmarks: Landmarks
    found: list[End]  # the ends that the sheet shows
    given: Points = (None, None)
    search: Search = "bfs"
    doubt: Reason | None = None  # why the vote did not let its answer stand

    @property
    def outline(self) -> np.ndarray:
        """In the picture's pixels."""
        return project(self.floor.outline, self.view.to_picture)

    @property
    def is_answer(self) -> bool:
        return self.outcome.status in ("solved", "no_route")

    @cached_property
    def ends(self) -> list[End]:
        start, goal = (None if xy is None else End(xy, self.node_at(xy), Kind.GIVEN) for xy in self.given)
        return with_given(self.found, start, goal)

    @cached_property
    def outcome(self) -> Outcome:
        """The search's, once the picture's own pixels have borne it out."""
        outcome = self.searched
        if doubt := self.doubt or check(
            self.picture, self.view, self.floor, self.plan, self.ends + self.found, outcome
        ):
            outcome = Outcome("unreadable", outcome.is_open, reason=doubt)
        return outcome if outcome.status in ("solved", "no_route") else self._explained(outcome)

    @cached_property
    def searched(self) -> Outcome:
        plan, floor = self.plan, self.floor
        if len(self.ends) == 2:
            start, goal = (end.node for end in self.ends)
            outcome = route_through(plan, start, goal, self.search, floor.pitch, floor.has_loops())
            length = lengths_along(plan.nodes[outcome.route])[-1] / np.sqrt(area(floor.outline))
            if not are_implausible(self.landmarks, self.ends, outcome.status == "no_route", length):
                return outcome
        has_scrap = (
            np.count_nonzero((floor.layers.covered > MAY_BE_COVERED) & (floor.body > floor.ink.signed))
            > 2 * floor.pitch**2
        )
        if (plan.hidden.any() and len(self.landmarks.sure) < 2) or (
            has_scrap and len(self.landmarks.sure) > 2
        ):
            return Outcome("unreadable", plan.is_open, reason=Reason.COVERED)
        if (plan.may_be_open & ~plan.is_open & ~plan.narrow).mean() > MOST_DOUBT:
            return Outcome("unreadable", plan.is_open, reason=Reason.FAINT)
        return Outcome("no_ends", plan.is_open, reason=Reason.NO_ENDS)

    @cached_property
    def line(self) -> np.ndarray:
        """The route as points along the middle of the corridors."""
        return self.line_along(self.outcome.route)

    def line_along(self, route: np.ndarray) -> np.ndarray:
        return centre_line(self.plan, self.floor, route)

    def in_view(self, points: np.ndarray) -> np.ndarray:
        """From the picture's pixels."""
        return project(points, np.linalg.inv(self.view.to_picture))

    def node_at(self, xy: np.ndarray) -> int:
        return snap(self.plan, self.floor, xy)

    def _explained(self, outcome: Outcome) -> Outcome:
        """With the cause that the user can do most about."""
        floor, reason = self.floor, outcome.reason
        if floor.cut and reason != Reason.FAINT:
            reason = Reason.OUT_OF_VIEW
        elif reason == Reason.COVERED:
            grey = to_grey(self.view.image)
            paper = cv2.mean(grey, floor.body & (floor.room > 2) & ~floor.hidden)[0]
            is_glare = cv2.mean(grey, floor.body & floor.hidden)[0] > paper + GLARE_LEVELS
            reason = Reason.GLARE if is_glare else reason
        elif floor.pitch * self.view.scale < SMALL_PITCH_PX / (1 + (reason == Reason.NO_ENDS)):
            reason = Reason.TOO_SMALL
        return outcome if reason == outcome.reason else Outcome("unreadable", outcome.is_open, reason=reason)


def read(picture: Picture, region: Region, viewpoint: Viewpoint) -> tuple[Reading | None, list[Region]]:
    """None if it shows no maze. Also the regions that this closer look shows, the maze's own first."""
    view = warp(picture, region, viewpoint)
    layers = segment_view(view, viewpoint)
    layers = trusted(layers) if region.is_trusted else layers
    pieces = [(each, region_of(each, layers, view.to_picture)) for each in pieces_inside(layers, 0.5)]
    shown = [(piece, each) for piece, each in pieces if each and overlap(each.outline, region.outline)]
    if not shown:
        return None, []
    (piece, own), *rest = sorted(shown, key=lambda pair: -area(pair[0]))
    own = own._replace(is_trusted=region.is_trusted, neighbours=region.neighbours)
    beside = [each for _, each in rest]
    if apart := [project(each, view.to_picture) for each in mazes_apart(view, layers, piece)]:
        return None, [*side_by_side(own, apart), *beside]
    if wider := widened(own, view, picture):
        return None, [wider, *beside]
    if not ((floor := find_floor(view, layers, piece)) and (plan := find_plan(floor, viewpoint.may_be_grid))):
        return None, [own, *beside]
    landmarks = find_landmarks(plan, floor, find_signs(picture, view, floor))
    reading = Reading(picture, view, floor, plan, landmarks, choose_ends(landmarks))
    return reading, [own._replace(outline=reading.outline), *beside]
