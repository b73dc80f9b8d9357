"""The command line as a whole."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import pytest
import typer
from PIL import Image

from livemaze import __version__, solve_matrix
from livemaze.cli.app import COMMANDS, expand_wildcards
from livemaze.cli.options import JsonOption
from livemaze.lens.model import Lens
from livemaze.media.lens_file import lens_json
from livemaze.media.records import record_pieces
from tests.files.samples import (
    drawing,
    drawing_on_a_desk,
    files_here,
    film,
    is_the_route,
    route_pixels,
    run_process,
    save_blocks,
    save_matrix,
)


def modules_loaded_by(*words):
    script = "import sys; from livemaze.cli.app import run; run(sys.argv[1:]); print(*sys.modules)"
    return set(
        subprocess.check_output([sys.executable, "-c", script, *words], text=True).splitlines()[-1].split()
    )


def test_python_m_livemaze_tells_its_version():
    run = run_process("--version")
    assert (run.returncode, run.stdout) == (0, f"livemaze {__version__}\n")


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example_for_each_command(command, livemaze):
    assert f"  {command} " in livemaze("--help").out
    run = livemaze(command, "--help")
    assert run.status == 0 and "livemaze" in run.out.partition("Example")[2]


def test_help_imports_nothing_heavy():
    assert not modules_loaded_by("--help") & {"numpy", "cv2", "PIL", "av", "rich", "pydantic"}


def test_a_photo_imports_only_what_it_needs():
    drawing().save("a.jpg")
    unneeded = {"av", "scipy", "pypdfium2", "pillow_heif", "rich", "multiprocessing"}
    assert not modules_loaded_by("solve", "--json", "a.jpg") & unneeded


@pytest.mark.parametrize(("words", "camera"), [([], None), (["2"], "2"), (["--json", "front"], "front")])
def test_with_no_command_it_is_live(words, camera, livemaze, monkeypatch):
    asked = []

    def live(camera: Annotated[str | None, typer.Argument()] = None, as_json: JsonOption = False):
        asked.append(camera)

    monkeypatch.setattr("livemaze.cli.live.live", live)
    assert livemaze(*words).status == 0 and asked == [camera]


@pytest.mark.parametrize(
    "words", [["solve"], ["video"], ["solve", "a", "--search", "dfs"], ["solve", "a", "--nope"]]
)
def test_bad_usage_exits_with_2(words, livemaze):
    run = livemaze(*words)
    assert (run.status, run.out) == (2, "") and "Error" in run.err


@pytest.mark.parametrize("point", ["12", "1,2,3", "a,b", "nan,1", ""])
def test_a_bad_point_is_refused(point, livemaze):
    assert livemaze("solve", save_matrix(), f"--start={point}").is_refusal("--start")


def test_given_ends_win_and_must_lie_in_the_picture(livemaze):
    drawing().save("a.png")
    maze = livemaze("solve", "--json", "a.png", "--start=378,250", "--goal=62,52").maze
    assert (maze["cells"][0], maze["cells"][-1]) == ([5, 8], [0, 0])
    assert livemaze("solve", "a.png", "--goal=-40,10").is_refusal("a.png", "outside")


def test_cells_shades_more_than_a_line_does(livemaze):
    drawing().save("a.png")
    for style in ("line", "cells"):
        assert livemaze("solve", "a.png", "--style", style, "-o", f"{style}.png").status == 0
    assert route_pixels(Image.open("cells.png")).sum() > 1.3 * route_pixels(Image.open("line.png")).sum()


def test_explain_writes_the_stages_beside_the_solved_picture(livemaze):
    drawing().save("a.jpg")
    assert livemaze("solve", "a.jpg", "--explain").status == 0
    assert files_here() == ["a.explained.png", "a.jpg", "a.solved.jpg"]
    assert livemaze("solve", "a.jpg", "--explain", "--json").is_refusal("a.explained.png", "--force")


@pytest.mark.parametrize("command", ["solve", "video"])
def test_a_lens_profile_is_used_and_a_bad_one_named(command, livemaze):
    source = film("a.mp4") if command == "video" else drawing().save("a.png") or "a.png"
    for name, (width, height) in {"fits.json": (960, 640), "square.json": (640, 640)}.items():
        matrix = np.array([[800, 0, width / 2], [0, 800, height / 2], [0, 0, 1]])
        Path(name).write_text(
            lens_json(Lens((width, height), matrix, np.array([-0.02, 0, 0, 0, 0]), name), 0.1)
        )
    assert is_the_route(livemaze(command, "--json", source, "--lens", "fits.json").records[-1]["mazes"][0])
    for name in ("square.json", "missing.json"):
        assert livemaze(command, source, "--lens", name).is_refusal(name)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
@pytest.mark.parametrize("command", ["solve", "video"])
def test_show_without_a_screen_says_what_to_use(command, livemaze, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    assert livemaze(command, save_blocks("a.png"), "--show").is_refusal("window", "--json")


def test_the_record_of_a_large_maze_is_the_text_that_json_would_give():
    snake = solve_matrix(np.zeros((400, 301)), search="backtrack")
    blocked = solve_matrix(np.eye(300)[::-1])
    for maze in (snake, blocked, replace(snake, route=snake.route * 2.5 + 0.125)):
        expected = json.dumps({"source": 'a"é', "page": 2, "mazes": [maze.record()]}) + "\n"
        is_same = (
            "".join(record_pieces('a"é', [maze], {"page": 2})) == expected
        )  # too long to show a difference
        assert is_same


@pytest.mark.parametrize("words", [["slove", "a.png"], ["--json", "solve", "a.png"]])
def test_a_mistyped_or_misplaced_command_is_named(words, livemaze):
    assert livemaze(*words).is_refusal("did you mean 'livemaze solve")


def test_on_windows_wildcards_are_expanded_here():
    for name in ("b.jpg", "a.jpg", "a1.jpg", "a[1].jpg", "c.png"):
        Path(name).touch()
    assert expand_wildcards(["solve", "?.jpg", "-o", "out"]) == ["solve", "a.jpg", "b.jpg", "-o", "out"]
    unchanged = ["a[1].jpg", "*.gif", "--start=1,2", "http://cam/video?size=2", ""]
    assert expand_wildcards(unchanged) == unchanged


def test_help_is_no_camera(livemaze):
    assert livemaze("help") == livemaze("--help")
    assert livemaze("help", "solve") == livemaze("solve", "--help")


@pytest.mark.parametrize("command", ["solve", "calibrate"])
def test_the_usage_line_repeats_its_files_once(command, livemaze):
    assert livemaze(command, "--help").out.splitlines()[0].count("...") == 1


def test_a_maze_with_no_ends_names_show(livemaze):
    drawing_on_a_desk().save("a.png")
    run = livemaze("solve", "a.png", "--goal=790,20")
    assert run.status == 1 and "--show" in run.err


def test_explain_shows_what_was_seen_when_no_maze_was_found(livemaze):
    Image.new("L", (300, 200), 255).save("a.png")
    assert livemaze("solve", "a.png", "--explain").status == 1
    assert files_here() == ["a.explained.png", "a.png"]
