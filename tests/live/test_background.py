"""A reading is due after as many frames as its work took, whatever the clock says."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from livemaze.live.background import GEOMETRY_PIXELS, LONGEST_WAIT, PIXELS_PER_FRAME, BackgroundRead
from livemaze.vision.segment import on_segment


@pytest.mark.parametrize(("runs", "frames"), [([], 1), ([0.5], 1), ([1.5, 1], 3), ([99], LONGEST_WAIT)])
def test_it_is_due_when_its_runs_have_had_their_time(runs, frames):
    def work():
        for frames_worth in runs:
            on_segment.get()(round(frames_worth * PIXELS_PER_FRAME) - GEOMETRY_PIXELS)

    with ThreadPoolExecutor(1) as thread:
        job = BackgroundRead(thread, work, print)
        assert not job.is_due(wait=False)
        assert next(frame for frame in count(1) if job.tick() or job.is_due(wait=False)) == frames
        assert job.runs == len(runs)
