"""Right, missed and wrong routes on simulated photographs."""

from collections import Counter
from functools import partial
from pathlib import Path

import cv2
import numpy as np

import livemaze
from benchmarks import footage
from benchmarks.results import Settings, score
from simulation import hazards, stills
from simulation.judge import Verdict, on_walls
from simulation.wide_angle import wide_stills

EXAMPLE_LENS = footage.ROOT / "calibration" / "example-lens.json"  # fitted to the simulated wide-angle lens
SUITES = {  # scenes, how many, the least share right, the greatest share wrong, a lens profile
    "mild": (partial(stills.grid_stills, harsh=0.2), 100, 1.00, 0, None),
    "harsh": (partial(stills.grid_stills, harsh=1.0), 100, 0.98, 0, None),
    "worksheets": (stills.worksheet_stills, 40, 0.90, 0, None),
    "marked": (stills.marked_stills, 60, 0.90, 0, None),
    "coloured": (stills.coloured_stills, 60, 0.90, 0, None),
    "shapes": (stills.shape_stills, 60, 0.90, 0, None),
    "hand-drawn": (stills.drawn_stills, 60, 0.85, 0, None),
    "small": (stills.small_stills, 120, 0.80, 0, None),
    "books": (hazards.book_stills, 60, 0.95, 0, None),
    "covered": (hazards.covered_stills, 60, 0.35, 0, None),
    "weaves": (stills.weave_stills, 20, 0.80, 0, None),
    "non-mazes": (stills.decoy_stills, 80, 1.00, 0, None),
    "mixed": (hazards.mixed_stills, 3000, 0.75, 0, None),
    "wide-angle": (wide_stills, 30, 0, 0, None),
    "wide-angle-with-lens": (wide_stills, 30, 0.90, 0, EXAMPLE_LENS),
}


def rows(settings: Settings, suites=SUITES):
    """right, missed and wrong routes on simulated photographs"""
    for suite in suites:
        scenes, count, least_right, most_wrong, lens = SUITES[suite]
        tally = Counter()
        for still in scenes(settings.seed, settings.sized(count, 3)):
            file = footage.photograph(settings, suite, still)
            mazes = livemaze.solve(file, lens=lens)
            outcome = judge(mazes, still, needs_grid=suite == "mild")
            tally[outcome] += 1
            if settings.verbose and outcome != "right":
                said = [maze.reason or maze.status for maze in mazes]
                print(f"  {outcome}: {file} {said}\n    drawn: {_save_beside(file, mazes, still)}")
        yield score(suite, tally, least_right, most_wrong)


def judge(mazes, still: stills.Still, needs_grid: bool) -> Verdict:
    """Beyond the route: `no_route` where that is true, no maze where there is none, the right grid."""
    outcome, statuses, made = still.verdict(mazes), [maze.status for maze in mazes], still.maze
    if outcome != "right":
        return outcome
    if not still.sheet.routes:
        return "right" if statuses == (["no_route"] if made else []) else "missed"
    if not made:
        return "right"
    found = mazes[statuses.index("solved")]
    if on_walls(still.view.to_sheet(found.route), still.sheet.image):
        return "wrong"
    if not found.grid:
        return "missed" if needs_grid else "right"
    sides = sorted([made.rows, made.cols])
    as_blocks = made.wall > 0.4 and sorted(found.grid) == [2 * side + 1 for side in sides]
    return "right" if sorted(found.grid) == sides or as_blocks else "wrong"


def _save_beside(file: Path, mazes, still: stills.Still) -> Path:
    """The photograph with what was found, and the true route as a thin magenta line."""
    picture, output = livemaze.draw(cv2.imread(str(file)), mazes), file.with_suffix(".judged.jpg")
    truths = [still.view.to_frame(route[:, :2]).round().astype(np.int32) for route in still.sheet.routes]
    cv2.imwrite(str(output), cv2.polylines(picture, truths, False, (255, 0, 255), 1, cv2.LINE_AA))
    return output
