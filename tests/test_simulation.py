"""The generators and the judge are the measure of everything else, so they are checked too."""

import cv2
import numpy as np
import pytest
from numpy.random import default_rng

from simulation.camera import HD
from simulation.drawing import Look, shaped_sheet
from simulation.grids import GridMaze
from simulation.judge import resample, verdict
from simulation.shapes import LAYOUTS
from simulation.stills import random_view


@pytest.mark.parametrize("tool", ["printer", "pen"])
@pytest.mark.parametrize("shape", LAYOUTS)
def test_the_true_route_touches_no_wall(shape, tool):
    sheet = shaped_sheet(default_rng(1), shape, 11, Look(tool=tool))
    x, y, _ = resample(sheet.routes[0], 1)[0].astype(int).T
    assert sheet.image[y, x].min() > 200


@pytest.mark.parametrize("blocked", [False, True])
@pytest.mark.parametrize("shape", LAYOUTS)
def test_the_dots_share_a_corridor_unless_it_is_blocked(shape, blocked):
    sheet = shaped_sheet(default_rng(2), shape, 11, Look(ends="dots", blocked=blocked))
    regions = cv2.connectedComponents((sheet.image.max(axis=2) > 100).astype(np.uint8))[1]
    dots = np.ptp(sheet.image, axis=2) > 100
    assert len(set(regions[dots].tolist())) == 1 + blocked
    assert len(sheet.routes) == 1 - blocked


def test_the_judge_tells_right_from_missed_from_a_cut_through_one_wall():
    maze = GridMaze.random(default_rng(3), 12, 12, 0.1)
    [truth], [cut] = maze.sheet().routes, maze.with_shortcut().sheet().routes
    assert verdict([truth[::-1, :2]], [truth]) == "right"
    assert verdict([], [truth]) == "missed"
    assert verdict([cut[:, :2]], [truth]) == "wrong"


def test_a_point_comes_back_from_the_frame_to_the_sheet():
    sheet = GridMaze.random(default_rng(4), 8, 8, 0.1).sheet()
    view, points = random_view(default_rng(4), sheet, HD, harsh=1), sheet.routes[0][:, :2]
    assert view.to_sheet(view.to_frame(points)) == pytest.approx(points, abs=0.2)
