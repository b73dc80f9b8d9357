"""No picture, however odd, makes a solver raise or invent a route."""

import numpy as np
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from livemaze import LiveSolver, draw, solve
from tests.files.samples import drawing

ODD_SIDES = st.sampled_from([1, 2, 3, 5, 17, 63, 255, 1025, 3000, 40_000])
ODD_CONTENTS = {
    "blank": lambda rng, shape: np.full(shape, rng.choice([0, 128, 255])),
    "noise": lambda rng, shape: rng.integers(0, 256, shape),
    "specks": lambda rng, shape: 255 * (rng.random(shape) < rng.random()),
    "stripes": lambda rng, shape: np.indices(shape)[rng.integers(2)] // rng.integers(1, 9) % 2 * 255,
    "squared": lambda rng, shape: (np.indices(shape) % rng.integers(2, 12)).all(axis=0) * 255,
    "squeezed maze": lambda rng, shape: np.asarray(drawing().resize(shape[::-1])),
}


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(ODD_SIDES, ODD_SIDES, st.sampled_from(list(ODD_CONTENTS)), st.integers(0, 99))
@example(1, 3000, "blank", 0)
@example(40_000, 3, "noise", 0)
def test_a_picture_of_any_size_and_content_gives_an_answer(height, width, content, seed):
    assume(height * width < 700_000)
    picture = ODD_CONTENTS[content](np.random.default_rng(seed), (height, width)).astype(np.uint8)
    with LiveSolver() as live:
        answers = solve(picture), live.update(picture), live.update(picture)
    for mazes in answers:
        assert draw(picture.copy(), mazes).shape == picture.shape
        assert content == "squeezed maze" or not [maze for maze in mazes if maze.status == "solved"]
