"""Verdicts on children's lines, and the accuracy of a robot's waypoints."""

from collections import Counter, defaultdict
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import default_rng

import livemaze
from benchmarks import footage
from benchmarks.results import Settings, amount, score
from livemaze.printing.puzzles import Design
from simulation.attempts import Marked, marked_pages
from simulation.classroom import Pupil, class_set
from simulation.drawing import REACHES, Look, shaped_sheet
from simulation.judge import Verdict, resample, wall_box
from simulation.shapes import LAYOUTS
from simulation.stills import staged

NEAR = 1.6  # pitches within which the place that is ringed must lie
DESIGNS = [Design(7, 7), Design(10, 10), Design(13, 13), Design(15, 15), Design(12, 12, round_=True)]
CLASS_GOALS = {"own sheets": 0.97, "other sheets": 0.85, "other sheets, --blank": 0.97}
WAYPOINT_GOAL = 1.0  # percent of the maze's width


def rows(settings: Settings):
    """verdicts of `check` on simulated worksheets; waypoints on tilted, curled paper"""
    tally = Counter()
    for page in marked_pages(settings.seed, settings.sized(140, 3)):
        file = footage.photograph(settings, "attempts", page.still)
        mazes = livemaze.check(file)
        tally[outcome := judge(mazes, page)] += 1
        if settings.verbose and outcome != "right":
            print(f"  {outcome}: {file} {[(maze.status, maze.attempt) for maze in mazes]}")
    yield score("children's lines", tally, 0.95)
    yield from _class_rows(settings)
    for shape in LAYOUTS:
        found = [_waypoint_errors(settings.seed, n, shape) for n in range(settings.sized(12, 1))]
        worst, unturned = np.max([errors for errors in found if errors] or [(np.inf, np.inf)], axis=0)
        yield amount(f"waypoints, {shape}: worst error, % of width", worst, WAYPOINT_GOAL)
        if shape == "round":  # nothing in it says which way is up
            yield amount("waypoints, round: the same, but for the paper's turn", unturned)


def _class_rows(settings: Settings):
    designs = settings.sized(DESIGNS, DESIGNS[:1])
    tallies = defaultdict(Counter)
    for is_own in (True, False):
        for pupil in class_set(settings.seed, is_own, designs):
            ways = (
                {"own sheets": None}
                if is_own
                else {"other sheets": None, "other sheets, --blank": pupil.blank}
            )
            for way, blank in ways.items():
                tallies[way][outcome := _mark(pupil, blank)] += 1
                if settings.verbose and outcome != "right":
                    cv2.imwrite(file := footage.folder(settings, way) / f"{pupil.name}.png", pupil.shot)
                    print(f"  {outcome}: {file}")
    return (score(f"a class, on {way}", tally, CLASS_GOALS[way]) for way, tally in tallies.items())


def _mark(pupil: Pupil, blank: np.ndarray | None) -> Verdict:
    try:
        marks = [maze.mark for maze in livemaze.check(pupil.shot, blank=blank)]
    except livemaze.InputError:  # the blank was not matched
        return "missed"
    if marks == [pupil.due or "no_line"]:
        return "right"
    return "missed" if marks in ([], ["unclear"], ["not_checked"]) else "wrong"


def judge(mazes, page: Marked) -> Verdict:
    if len(mazes) != 1 or mazes[0].mark in ("unclear", "not_checked"):
        return "missed"
    if not (attempt := mazes[0].attempt) or not page.status:
        return "right" if attempt is page.status else "wrong"
    at = page.still.view.to_sheet(np.array([attempt.at]))[0]
    is_near = page.status == "finished" or np.hypot(*(at - page.at)) < NEAR * page.pitch
    return "right" if attempt.status == page.status and is_near else "wrong"


def _waypoint_errors(seed: int, number: int, shape: str) -> tuple[float, float] | None:
    """How far the waypoints lie from the route on the flat sheet: as they are, and at their best turn."""
    rng = default_rng([seed, number, 25])
    sheet = shaped_sheet(rng, shape, int(rng.integers(9, 17)), Look(wall=0.1))
    still = staged(shape, sheet, rng)
    still = replace(still, view=replace(still.view, roll=rng.normal(0, 8)))
    left, top, right, bottom = wall_box(sheet, 0.1 * sheet.routes[0][0, 2] / REACHES[shape])
    mazes = livemaze.solve(still.shoot(), mm=(right - left, bottom - top))
    if still.verdict(mazes) != "right":
        return None
    middle = np.array([right - left, bottom - top]) / 2
    line = (resample(still.view.to_sheet(mazes[0].route), 2)[0] - (left, top) - middle) @ [1, 1j]
    waypoints = (mazes[0].waypoints - middle) @ [1, 1j]

    def error(turn: float) -> float:
        return 100 * np.abs(waypoints[:, None] * np.exp(1j * turn) - line).min(axis=1).max() / (right - left)

    return error(0), min(map(error, np.arange(-0.6, 0.6, 0.003)))
