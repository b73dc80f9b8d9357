"""Folders, clashing names, and a batch that is run twice."""

import os
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image

from livemaze.workflows.jobs import plan_jobs
from livemaze.workflows.settings import Settings
from tests.files.samples import drawing, files_here, film, save_blocks, save_matrix
from tests.files.test_check import HALFWAY, WAY, worksheet
from tests.files.test_pdfs import save_pdf

GREY = np.full((48, 64, 3), 128, np.uint8)


def in_folder(name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    return name


def contents(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def sources(run):
    return [Path(record["source"]).name for record in run.records]


def test_solve_takes_a_folder_by_content_and_names_what_it_passes_over(livemaze):
    save_blocks(in_folder("in/a-10.png"))
    drawing().save("in/a-2.jfif", "JPEG")
    save_pdf("in/b", drawing())
    save_matrix("in/c.txt")
    film("in/clip.mp4", image=GREY)
    for name in (
        "in/notes.txt",
        "in/Thumbs.db",
        "in/.DS_Store",
        "in/desktop.ini",
        in_folder("in/more/d.txt"),
    ):
        Path(name).write_text("no maze")
    run = livemaze("solve", "in", "--json")
    assert (run.status, sources(run)) == (0, ["a-2.jfif", "a-10.png", "b", "c.txt"])
    [line] = run.err.splitlines()
    assert [Path(name).name for name in line.split(": ")[1].split(", ")] == ["clip.mp4", "more", "notes.txt"]


def test_check_misses_no_pupil_in_a_folder(livemaze):
    worksheet(WAY).save(in_folder("class/ann.jpg"), quality=95)
    worksheet(WAY[:HALFWAY]).save("class/tom.jfif", "JPEG", quality=95)
    Path("class/una.jpg").write_text("not found")
    Path("class/val.docx").write_bytes(b"PK\3\4\0\0")
    run = livemaze("check", "class", "--json")
    assert (run.status, sources(run)) == (2, ["ann.jpg", "tom.jfif", "una.jpg"])
    assert "val.docx" in run.err and "una.jpg: not a picture" in run.err


@pytest.mark.parametrize("command", ["solve", "check", "video"])
def test_a_refused_run_leaves_no_folder_that_it_made(command, livemaze):
    Path("empty").mkdir()
    Path("cut.png").write_bytes(save_blocks("cut.png").read_bytes()[:70])
    for source in ("missing.png", "cut.png", "empty"):
        assert livemaze(command, source, "-o", "empty/new/out/").status == 2
        assert files_here() == ["cut.png", "empty"]


def test_video_takes_several_files_and_folders(livemaze):
    film(in_folder("day/a.mp4"))
    film("day/a.mov", image=GREY)
    Path("bad.mp4").write_text("not found")
    run = livemaze("video", "bad.mp4", "day", "-o", "out")
    assert run.status == 2 and run.err.splitlines()[-1].startswith("1 of 3 files gave a route, and 1 failed")
    assert contents("out").keys() == {"a.mov.solved.mp4", "a.mp4.solved.mp4"}
    run = livemaze("video", "day/a.mp4", "day/a.mov", "--json")
    assert (run.status, sources(run)) == (1, ["a.mp4"] * 6 + ["a.mov"] * 6)


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("ann/scan.png", "bob/scan.png", {"ann-scan.solved.png", "bob-scan.solved.png"}),
        ("ann/mon/a.png", "bob/mon/a.png", {"ann-mon-a.solved.png", "bob-mon-a.solved.png"}),
        ("ann/a.png", "ann/a.ppm", {"a.png.solved.png", "a.ppm.solved.png"}),
    ],
)
def test_redoing_one_file_replaces_its_own_output_and_no_other(first, second, names, livemaze):
    files = [save_blocks(in_folder(name), seed) for seed, name in enumerate([first, second])]
    assert livemaze("solve", *files, "-o", "out").status == 0
    before = contents("out")
    assert before.keys() == names
    assert livemaze("solve", *reversed(files), "-o", "out", "--force").status == 0
    assert contents("out") == before
    assert livemaze("solve", save_blocks(second, 5), "-o", "out", "--force").status == 0
    assert [name for name, content in contents("out").items() if content != before[name]] == [max(names)]


def test_a_file_that_is_given_twice_takes_no_other_files_name(livemaze):
    assert livemaze("solve", save_matrix("a.txt"), "./a.txt", save_matrix("a-2.txt"), "-o", "out").status == 0
    assert contents("out").keys() == {"a.solved.txt", "a-2.solved.txt", "a-3.solved.txt"}


@pytest.mark.parametrize("more", [[], ["--force"], ["-o", "out"], ["--explain"]])
def test_a_wildcard_that_takes_in_the_last_runs_outputs_makes_nothing_new(more, livemaze):
    for name in ("a.png", "b.png"):
        drawing().save(in_folder(f"photos/{name}"))
    assert livemaze("solve", *sorted(Path().glob("*/*.png")), *more).status == 0
    before = files_here()
    run = livemaze("solve", *sorted(Path().glob("*/*.png")), *more)
    assert (run.status, files_here(), run.err.count("Passed over")) == (0, before, 1)
    assert "livemaze:" not in run.err


def test_a_solved_picture_is_taken_if_its_original_is_not_in_the_batch(livemaze):
    run = livemaze("solve", "--json", save_blocks("a.solved.png"), save_blocks(in_folder("b/a.png")))
    assert (run.status, run.err, sources(run)) == (0, "", ["a.solved.png", "a.png"])


@pytest.mark.parametrize(
    ("command", "make"),
    [
        ("solve", lambda stem: save_matrix(f"{stem}.txt")),
        ("check", lambda stem: worksheet(WAY).save(f"{stem}.png")),
        ("video", lambda stem: film(f"{stem}.mp4")),
    ],
)
def test_with_one_more_file_only_that_is_done(command, make, livemaze):
    for stem in "ab":
        make(in_folder(f"in/{stem}"))
    assert livemaze(command, "in", "-o", "out").status == 0
    for output in Path("out").iterdir():
        output.write_text("mine")
    make("in/c")
    run = livemaze(command, "in", "-o", "out")
    left, done = run.err.splitlines()
    assert run.status == 0 and "2 existing outputs" in left and "not in the tally" in left and "Wrote" in done
    assert list(contents("out").values()).count(b"mine") == 2
    run = livemaze(command, "in", "-o", "out", "--json")
    assert ["already exists" in record["error"] for record in run.records] == [True] * 3
    assert (run.status, len(run.err.splitlines())) == (0, 1)


def test_a_pdf_that_was_only_partly_explained_does_not_pass_for_finished(livemaze):
    save_pdf("a.pdf", drawing(), drawing())
    Image.new("L", (9, 9)).save("a.page-1.explained.png")
    run = livemaze("solve", "a.pdf", save_matrix(), "--explain")
    assert run.status == 2 and "a.page-1.explained.png: already exists" in run.err


@pytest.mark.parametrize("layout", ["{0}.txt", "{0}/a.txt", "a.txt"])
def test_planning_asks_the_disk_no_more_for_each_file_in_a_larger_batch(layout, monkeypatch):
    def questions(count):
        files = [str(save_matrix(in_folder(layout.format(number)))) for number in range(count)]
        for job in plan_jobs(files, "out", Settings(force=True), write=True).jobs:
            job.output.touch()
        with monkeypatch.context() as patch:
            spies = {name: Mock(wraps=getattr(os, name)) for name in ("stat", "lstat")}
            for name, spy in spies.items():
                patch.setattr(os, name, spy)
            plan_jobs(files, "out", Settings(force=True), write=True)
        return sum(spy.call_count for spy in spies.values())

    assert questions(20) * 10 * 1.2 > questions(200)
