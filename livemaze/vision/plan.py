"""What either reader makes of a maze: places, the steps between them, and how dark a wall bars each."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from livemaze.vision import reasons
from livemaze.vision.probes import Probes
from livemaze.vision.raster import area

# Darkness as a share of a typical wall's. Blur thins walls but leaves openings clean, so doubt lies low.
CLEAN, SURELY_OPEN, SURELY_CLOSED = 0.18, 0.32, 0.48
MAYBE_OPEN = 0.38  # the darkest that an open step gets, under a smudge or a crease


@dataclass(frozen=True)
class Lattice:
    """Nodes are numbered by rows through the cells, and then round the outer wall."""

    rows: int
    columns: int
    as_blocks: bool  # walls are as thick as corridors, so every block counts as a cell


@dataclass(frozen=True)
class Plan:
    """Positions and lengths are in the view's pixels."""

    nodes: np.ndarray  # (n, 2) x, y
    links: np.ndarray  # (m, 2) nodes
    darkness: np.ndarray  # (m,), NaN where the sheet was not seen
    probes: Probes  # one for each link
    narrow: np.ndarray  # (m,) bool: so tight that it is a pen gap, unless there is no other way
    doorways: np.ndarray  # links through the outer wall; the second node of each lies in that wall
    outline: np.ndarray
    pitch: float
    corridor: float
    centre: np.ndarray | None  # of a maze that has a goal there
    corners: np.ndarray | None  # (2, 2): in the top-left and bottom-right corners of a rectangle
    lattice: Lattice | None = None
    compartments: np.ndarray | None = (
        None  # (n,): nodes with one number have a crack between them, if no more
    )
    flaw: str | None = None  # why no route through this plan can be trusted
    hidden_by: str = reasons.COVERED  # why some links were not seen
    faint_because: str = reasons.BLURRED  # why some are doubtful

    @property
    def cell_count(self) -> float:
        """About how many cells the maze has."""
        return area(self.outline) / self.pitch**2

    @property
    def middle_cell(self) -> np.ndarray | None:
        """Of a lattice with an odd number of cells each way."""
        count = self.lattice.rows * self.lattice.columns if self.lattice else 0
        return self.nodes[count // 2] if count % 2 else None

    def depth_of(self, xy: np.ndarray) -> float:
        """How far inside the outline a point lies, in pitches; negative outside."""
        return cv2.pointPolygonTest(self.outline.astype(np.float32), xy.tolist(), True) / self.pitch

    def links_on(self, nodes: np.ndarray) -> np.ndarray:
        """A mask of the links between these nodes."""
        chosen = np.zeros(len(self.nodes), bool)
        chosen[nodes] = True
        return chosen[self.links[:, 0]] & chosen[self.links[:, 1]]

    def shows_all_ends(self) -> bool:
        """False if a door may be unclear, or a mark hidden."""
        outer = self.darkness[self.doorways]
        return bool(
            ((outer <= SURELY_OPEN) | (outer > MAYBE_OPEN)).all() and not np.isnan(self.darkness).any()
        )
