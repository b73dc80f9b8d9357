"""Where to look to tell whether a wall bars a step, and how to judge what is seen there."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

LANES = np.array([-1, -0.5, 0, 0.5, 1], np.float32)
SAMPLE_SPACING_PX = 1.5  # any further apart, and a hairline slips between two samples


class Probes(NamedTuple):
    """For each step, a patch that is walked in parallel lanes. All are (n, 2) x, y."""

    centres: np.ndarray
    along: np.ndarray  # from the centre to the end of a lane
    across: np.ndarray  # from the centre to the outermost lane

    def pick(self, which: np.ndarray | slice) -> Probes:
        return Probes(*(part[which] for part in self))

    def points(self, lanes: np.ndarray = LANES) -> np.ndarray:
        """(samples, lanes, n, 2)."""
        centres, along, across = (part.astype(np.float32) for part in self)
        count = 1 + 2 * int(np.ceil(np.abs(along).max(initial=1) / SAMPLE_SPACING_PX))
        steps = np.linspace(-1, 1, count, dtype=np.float32)
        return steps[:, None, None, None] * along + (centres + lanes[:, None, None] * across)


def barred(lanes: np.ndarray) -> np.ndarray:
    """From each lane's darkest point, (lanes, n), the darkness of what bars the step.

    A wall crosses every lane, or all but one where the pen fell short. A pencil line takes three at most.
    """
    return np.sort(lanes, axis=0)[1]
