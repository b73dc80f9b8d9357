"""How well the route stays on the paper, frame by frame."""

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np

import livemaze
from benchmarks import footage
from benchmarks.results import Settings, amount, score
from simulation import hazards
from simulation.clips import FPS, GRID_CLIPS, SHAPE_CLIPS, Clip, clip
from simulation.judge import Verdict, off_centre, runs_forward, verdict

CLIPS = GRID_CLIPS + SHAPE_CLIPS + hazards.CLIPS
GROUP_GOALS = {
    "all grid clips": (GRID_CLIPS, 0.98, 0.002),
    "all shape clips": (SHAPE_CLIPS, 0.95, 0.005),
    "all hazard clips": (hazards.CLIPS, 0.98, 0),
}
CLIP_GOAL = 0.9, 0.02  # the least share right and the greatest share wrong in any one clip
OFF_CENTRE_GOAL, JITTER_GOAL = 0.06, 0.1  # share of the reach; pixels a frame on a tripod
GRACE_FRAMES = 8  # allowed for finding and confirming a maze that has come into full view


def scripted(settings: Settings, name: str) -> Clip:
    scene = (hazards.hazard_clip if name in hazards.CLIPS else clip)(settings.seed, name)
    return replace(scene, frames=settings.sized(scene.frames, 8))


def rows(settings: Settings, names=CLIPS):
    """right, missed and wrong frames of simulated clips; distance from the centre line; jitter"""
    tallies, offsets = {}, {}
    for name in names:
        scene, solver = scripted(settings, name), livemaze.LiveSolver()
        file = footage.film(settings, scene)
        answers = [solver.update(frame) for frame in footage.frames_of(file)]
        routes = [[maze.route for maze in mazes if maze.status == "solved"] for mazes in answers]
        outcomes, distances = judge_clip(scene, routes)
        if settings.verbose:
            _save_failures(file, answers, outcomes)
        tallies[name] = Counter(outcomes.values())
        yield score(name, tallies[name], *CLIP_GOAL)
        if distances and name in GRID_CLIPS:
            offsets[name] = np.median(distances)
        if name == "tripod" and len(ends := [found[0][[0, -1]] for found in routes[15:] if found]) > 1:
            yield amount(
                "tripod: jitter, px", np.linalg.norm(np.diff(ends, axis=0), axis=2).mean(), JITTER_GOAL
            )
    if offsets:
        worst = max(offsets, key=offsets.get)
        yield amount(f"off centre at worst ({worst}), share of reach", offsets[worst], OFF_CENTRE_GOAL)
    for what, (members, *goals) in GROUP_GOALS.items():
        if set(members) <= set(tallies):
            yield score(what, sum((tallies[name] for name in members), Counter()), *goals)


def judge_clip(scene: Clip, answers: list[list[np.ndarray]]) -> tuple[dict[int, Verdict], list[float]]:
    """The verdict on each frame that counts, and how far the right routes lie from the centre line.

    A route is due once the maze has been in full view for a moment, and while it fills the view. A wrong
    one counts whether due or not. So does one wholly out of view, or whose ends have traded places.
    """
    outcomes, offsets, heading, in_view, changed = {}, [], {}, 0, -scene.frames
    for i, routes in enumerate(answers):
        sheet, view = scene.sheet(i / FPS), scene.view(i / FPS)
        if i and sheet.routes is not scene.sheet((i - 1) / FPS).routes:
            changed = i
        in_view = in_view + 1 if view.shows_all() or scene.name == "close-up" else 0
        if i - changed < scene.stale_frames:
            continue
        seen = all(((route >= 0) & (route < view.size)).all(axis=1).any() for route in routes)
        routes = [view.to_sheet(route) for route in routes]
        outcome = verdict(routes, sheet.routes) if seen else "wrong"
        if outcome == "right" and routes:
            heading[i] = runs_forward(routes[0], sheet.routes[0])
            outcome = "right" if heading.get(i - 1, heading[i]) == heading[i] else "wrong"
            offsets.append(off_centre(routes[0], sheet.routes[0]))
        is_due = i >= scene.due_from and min(in_view, i - changed - scene.stale_frames) > GRACE_FRAMES
        if outcome == "wrong" or is_due:
            outcomes[i] = outcome
    return outcomes, offsets


def _save_failures(file, answers, outcomes: dict[int, Verdict]) -> None:
    """Save the first frame of each run of failures."""
    for i, frame in enumerate(footage.frames_of(file)):
        if outcomes.get(i, "right") not in ("right", outcomes.get(i - 1)):
            output = file.with_suffix(f".frame-{i}.jpg")
            cv2.imwrite(str(output), livemaze.draw(frame, answers[i]))
            print(f"  {outcomes[i]} from frame {i}: {output}")
