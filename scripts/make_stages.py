"""Make the manual's pictures from simulated scenes: python -m scripts.make_stages"""

from pathlib import Path

import cv2
import numpy as np
from numpy.random import default_rng

from livemaze import LiveSolver, check, draw, solve
from livemaze.display.explain import captioned, stage_panels
from livemaze.display.letterbox import Letterbox, size_of
from livemaze.display.overlay import draw_outline
from simulation.attempts import marked_pages
from simulation.camera import Room, View
from simulation.clips import clip
from simulation.drawing import Look, shaped_sheet
from simulation.sheets import Sheet

OUTPUT = Path(__file__).parent.parent / "docs" / "images"
FRAME, PANEL = (800, 800), (400, 400)
LIVE_PANEL, LIVE_FRAMES = (400, 300), {10: "Just read", 85: "Remembered under a hand"}
JPEG_QUALITY = 80


def photograph(sheet: Sheet) -> np.ndarray:
    view = View(FRAME, sheet.box, 0.66, tilt=(20, -22), roll=9, curl=(0.08, -0.05, 0.03), k1=-0.06)
    return Room(default_rng(5), FRAME, harsh=0.7).shoot(sheet, [view])


def stages(photo: np.ndarray) -> dict[str, np.ndarray]:
    (maze,) = solve(photo)
    if maze.status != "solved":
        raise SystemExit(maze.reason)
    letterbox = Letterbox(size_of(photo), PANEL)
    found, solved = letterbox.picture(photo), letterbox.picture(photo)
    draw_outline(found, letterbox.maze(maze))
    draw(solved, [letterbox.maze(maze)])
    flat, ink, plan = (panel[: PANEL[1]] for panel in stage_panels([maze], PANEL))  # without their captions
    return {"find": found, "flatten": flat, "ink": ink, "plan": plan, "route": solved}


def live_strip() -> np.ndarray:
    scene, solver, panels = clip(1, "hand"), LiveSolver(), []
    for index in range(max(LIVE_FRAMES) + 1):
        frame = scene.shoot(index)
        mazes = solver.update(frame)
        if index in LIVE_FRAMES:
            middle = draw(frame, mazes)[:, 160:-160]
            panels.append(
                captioned(Letterbox(size_of(middle), LIVE_PANEL).picture(middle), LIVE_FRAMES[index])
            )
    return np.hstack(panels)


def checked() -> np.ndarray:
    page = next(each for each in marked_pages(2, 7) if each.status == "crosses_wall")
    photo = photograph(page.still.sheet)
    return Letterbox(size_of(photo), PANEL).picture(draw(photo, check(photo)))


if __name__ == "__main__":
    square = stages(photograph(shaped_sheet(default_rng(3), "square", 12, Look(ends="dots"))))
    round_ = stages(photograph(shaped_sheet(default_rng(3), "round", 13, Look(ends="centre"))))
    pictures = {name: np.hstack([square[name], round_[name]]) for name in square} | {"live": live_strip()}
    pictures = {f"stage-{name}": picture for name, picture in pictures.items()} | {"checked": checked()}
    for name, picture in pictures.items():
        cv2.imwrite(str(OUTPUT / f"{name}.jpg"), picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
