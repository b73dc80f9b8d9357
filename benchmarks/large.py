"""Whole commands on large inputs."""

import shutil
from dataclasses import replace

import cv2
from numpy.random import default_rng

from benchmarks import footage
from benchmarks.commands import video_rows
from benchmarks.processes import LIVEMAZE, best_costs, yardstick
from benchmarks.results import Settings, amount, ratio
from simulation.clips import clip
from simulation.grids import GridMaze
from simulation.sheets import on_paper
from simulation.stills import grid_stills, staged

PHONE_PHOTO = (4000, 3000)
TENFOLD_TIME_GOAL, TENFOLD_MEMORY_GOAL = 11, 1.25  # against a tenth of the pages or photos


def rows(settings: Settings):
    """12 and 48 megapixel photos, a 100-page PDF, 200 photos, a 4K video"""
    yield from photo_rows(settings)
    yield from pdf_rows(settings)
    yield from batch_rows(settings)
    scene = replace(clip(settings.seed, "4k"), frames=settings.sized(90, 3))
    yield from video_rows(settings, "4K video", footage.film(settings, scene))


def photo_rows(settings: Settings):
    rng = default_rng([settings.seed, 12])
    sheet = on_paper(GridMaze.random(rng, 30, 30, 0.15).sheet(), rng)
    image = staged("phone", sheet, rng, settings.sized(PHONE_PHOTO, (1280, 960))).shoot()
    for scale in (1, 2):
        file, megapixels = settings.scratch / f"{scale}.jpg", round(image[..., 0].size * scale**2 / 1e6)
        cv2.imwrite(str(file), cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC))
        read, drawn, theirs = best_costs(
            (*LIVEMAZE, "solve", "--json", file),
            (*LIVEMAZE, "solve", "--force", file),
            (*yardstick("textbook"), file),
            tries=settings.sized(3, 1),
        )
        yield ratio(
            f"{megapixels} megapixels against the textbook script, s", read.seconds, theirs.seconds, 3
        )
        yield amount(f"{megapixels} megapixels, drawn and saved, s", drawn.seconds)
        yield amount(f"{megapixels} megapixels: peak memory, MB", drawn.megabytes, 1000)


def pdf_rows(settings: Settings):
    pages, commands = settings.sized(100, 10), []
    for count in (pages, pages // 10):
        file = settings.scratch / f"{count}.pdf"
        best_costs((*LIVEMAZE, "print", "--pages", count, "--seed", settings.seed, "-o", file), tries=1)
        commands.append((*LIVEMAZE, "solve", file))
    yield from _tenfold_rows(f"{pages}-page PDF", *commands)


def batch_rows(settings: Settings):
    count, solvable = settings.sized(200, 10), settings.sized(9, 2)  # the tenth mild photo has no route
    stills = grid_stills(settings.seed, solvable, harsh=0.2)
    photos = [footage.photograph(settings, "mild", still) for still in stills]
    files = [shutil.copy(photos[i % solvable], settings.scratch / f"batch-{i}.jpg") for i in range(count)]
    command = (*LIVEMAZE, "solve", "--force")
    yield from _tenfold_rows(f"{count} photos", (*command, *files), (*command, *files[: count // 10]))


def _tenfold_rows(what: str, whole, tenth):
    large, small = best_costs(whole, tenth, tries=1)
    yield ratio(f"{what} against a tenth of it, s", large.seconds, small.seconds, TENFOLD_TIME_GOAL)
    yield ratio(f"{what}: peak memory, MB", large.megabytes, small.megabytes, TENFOLD_MEMORY_GOAL)
