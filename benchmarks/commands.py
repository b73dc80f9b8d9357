"""Whole commands on everyday inputs."""

import sys

import cv2

from benchmarks import footage
from benchmarks.processes import LIVEMAZE, best_costs, yardstick
from benchmarks.results import Settings, amount, ratio
from benchmarks.tracking import scripted


def rows(settings: Settings):
    """--help, import, solve, print and a 1080p video, as whole processes"""
    tries, scratch = settings.sized(5, 1), settings.scratch
    bare, imported, helped = best_costs(
        (sys.executable, "-c", "pass"),
        (sys.executable, "-c", "import livemaze"),
        (*LIVEMAZE, "--help"),
        tries=tries,
    )
    yield ratio("import livemaze against bare Python, s", imported.seconds, bare.seconds)
    yield amount("--help, s", helped.seconds, 0.3)

    clip, photo = footage.film(settings, scripted(settings, "full-hd")), scratch / "photo.jpg"
    cv2.imwrite(str(photo), next(footage.frames_of(clip)))
    ours, theirs = best_costs(
        (*LIVEMAZE, "solve", "--json", photo), (*yardstick("textbook"), photo), tries=tries
    )
    yield ratio("solve against the textbook script, s", ours.seconds, theirs.seconds, 3)

    [cost] = best_costs(
        (*LIVEMAZE, "print", "--pages", 30, "-o", scratch / "class.pdf", "--force"), tries=tries
    )
    yield amount("print 30 pages, s", cost.seconds)
    yield from video_rows(settings, "1080p video", clip, most_time=1.3)


def video_rows(settings: Settings, what: str, clip, most_time: float | None = None):
    outputs = settings.scratch / "ours.mp4", settings.scratch / "theirs.mp4"
    ours, theirs = best_costs(
        (*LIVEMAZE, "video", clip, "-o", outputs[0], "--force"),
        (*yardstick("transcode"), clip, outputs[1]),
        tries=settings.sized(3, 1),
    )
    yield ratio(f"{what} against a bare transcode, s", ours.seconds, theirs.seconds, most_time)
    if not outputs[0].exists():
        return
    yield ratio(f"{what}: size, MB", *(output.stat().st_size / 1e6 for output in outputs), 2)
    yield ratio(f"{what}: peak memory, MB", ours.megabytes, theirs.megabytes)
