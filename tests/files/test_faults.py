"""Nothing is lost or left behind, however a run ends."""

import errno
import io
import os
import signal
import struct
import subprocess
import sys
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from livemaze import InputError
from livemaze.media.documents import identify
from livemaze.media.outputs import safe_write
from livemaze.workflows.workers import in_order
from tests.files.samples import (
    COMMAND,
    drawing,
    files_here,
    film,
    frames_of,
    peak_megabytes,
    run_process,
    save_blocks,
    save_matrix,
)
from tests.files.test_pdfs import blank_pdf, save_pdf

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, links and resource limits")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on memory")

# The command, a way to make its input, and that input's usual output.
KINDS = {
    "picture": ("solve", lambda: save_blocks("a.png"), "a.solved.png"),
    "matrix": ("solve", lambda: save_matrix("a.txt", np.zeros((40, 40), int)), "a.solved.txt"),
    "pdf": ("solve", lambda: save_pdf("a.pdf", drawing()) or Path("a.pdf"), "a.solved.pdf"),
    "video": ("video", lambda: film("a.mp4"), "a.solved.mp4"),
}
each_kind = pytest.mark.parametrize(("command", "make", "output"), KINDS.values(), ids=KINDS)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("missing.png", None, "No such file"),
        ("empty.png", b"", "empty"),
        ("page.jpg", b"<html><body>404 Not Found</body></html>", "not a picture"),
        ("page.pdf", b"<html><body>404 Not Found</body></html>", "not a PDF"),
        ("noise.bin", np.random.default_rng(0).bytes(5000), "not a picture, a PDF or a matrix"),
        ("letter.txt", b"Dear all,\nno maze today.\n", "not a picture, a PDF or a matrix"),
        ("cut.mp4", b"\0\0\0 ftypisom\0\0\2\0\0\0\0\n\0\0\0\2\0\0\0\1", "`livemaze video` cannot open"),
        ("wide.txt", b"\0\0\0\n\0\0\0\2\0\0\0\1", "not a picture, a PDF or a matrix"),
        (
            "model.obj",
            b"# a cube\nv 0 0 1.5\nusemtl wood\nusemtl stone\n",
            "not a picture, a PDF or a matrix",
        ),
        ("slip.dat", b"0 1 0\n0 2 0\n", "line 2"),
        ("[red]x[b].txt", b"0 2", "line 1"),
        ("n" * 300, None, "too long"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(name, content, cause, livemaze):
    if content is not None:
        Path(name).write_bytes(content)
    run = livemaze("solve", "--json", name, "-o", ".")
    assert run.is_refusal(name, cause)
    assert run.records == [{"source": name, "error": run.err.removeprefix("livemaze: ").strip(), "mazes": []}]
    assert len(files_here()) == (content is not None)


def test_control_characters_in_a_name_are_spelled_out(livemaze):
    assert livemaze("solve", "a\n\x1b[2Jb.png").is_refusal(r"a\n\x1b[2Jb.png")


@each_kind
def test_an_existing_output_is_replaced_only_with_force(command, make, output, livemaze):
    source = make()
    Path(output).write_text("mine")
    assert livemaze(command, source).is_refusal(output, "--force")
    assert Path(output).read_text() == "mine"
    assert livemaze(command, source, "--force").status == 0
    assert Path(output).read_bytes() != b"mine" and len(files_here()) == 2


@posix_only
@each_kind
@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_an_input_is_never_overwritten(command, make, output, link, livemaze):
    source = make()
    content = source.read_bytes()
    if link:
        link(source, output)
    assert livemaze(command, source, "--force", *([] if link else ["-o", f"./{source}"])).is_refusal("input")
    assert source.read_bytes() == content


@posix_only
def test_one_input_is_not_overwritten_by_the_output_of_another(livemaze):
    content = save_blocks("b.png", 1).read_bytes()
    os.link("b.png", "a.solved.png")
    run = livemaze("solve", save_blocks("a.png"), "b.png", "--force")
    assert run.status == 2 and "a.solved.png: is an input" in run.err
    assert Path("a.solved.png").read_bytes() == content and Path("b.solved.png").exists()


def meanwhile(monkeypatch, deed):
    """Do something once a run has checked its outputs, and has begun to write."""

    def begin(path, *, force):
        deed(path)
        return safe_write(path, force=force)

    for module in ("media.outputs", "media.video_writer", "workflows.batch"):
        monkeypatch.setattr(f"livemaze.{module}.safe_write", begin)


@each_kind
def test_of_two_runs_for_one_name_neither_loses_its_output(command, make, output, livemaze, monkeypatch):
    source, spare = make(), output.replace(".solved", ".solved-2")
    meanwhile(monkeypatch, lambda path: path.write_text("the other run's"))
    assert livemaze(command, source).is_refusal(output, "meanwhile", spare)
    assert Path(output).read_text() == "the other run's" and len(files_here()) == 3
    meanwhile(monkeypatch, lambda path: None)
    assert livemaze(command, source, "--force").status == 0
    assert Path(spare).stat().st_size == pytest.approx(Path(output).stat().st_size, rel=0.01)


def test_of_many_writers_at_once_exactly_one_gets_the_name():
    def write(number):
        with suppress(InputError), safe_write(Path("out.txt"), force=False) as draft:
            draft.write_text(str(number))
            all_ready.wait()
        return Path("out.txt").exists()

    all_ready = threading.Barrier(8)
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(write, range(8)))
    assert sorted(Path(name).read_text() for name in files_here()) == list("01234567")


@pytest.fixture
def held_open(monkeypatch):
    """Names that Windows will neither rename nor replace, because a player has them open."""
    names, replace = set(), os.replace

    def replace_unless_held(source, target):
        if names & {Path(source).name, Path(target).name}:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", replace_unless_held)
    return names


@each_kind
def test_force_over_an_open_file_is_refused_before_the_work(command, make, output, held_open, livemaze):
    Path(output).write_text("mine")
    held_open.add(output)
    run = livemaze(command, make(), "--force", "--json", "-o", output)
    assert run.is_refusal(output, "has it open") and [record["mazes"] for record in run.records] == [[]]
    assert len(files_here()) == 2


@each_kind
def test_a_file_that_is_opened_during_the_work_costs_no_result(
    command, make, output, held_open, livemaze, monkeypatch
):
    Path(output).write_text("mine")
    meanwhile(monkeypatch, lambda _: held_open.add(output))
    spare = output.replace(".solved", ".solved-2")
    assert livemaze(command, make(), "--force").is_refusal(output, "has it open", spare)
    assert Path(output).read_text() == "mine" and Path(spare).stat().st_size > 100


@posix_only
def test_a_replaced_output_keeps_its_permissions(livemaze):
    Path("a.solved.png").touch(0o600)
    assert livemaze("solve", save_blocks("a.png"), "--force").status == 0
    assert Path("a.solved.png").stat().st_mode & 0o777 == 0o600


@each_kind
def test_an_unwritable_output_is_refused_before_the_work(command, make, output, livemaze, monkeypatch):
    monkeypatch.setattr("livemaze.workflows.batch.solve_page", pytest.fail)
    monkeypatch.setattr("livemaze.workflows.video.LiveSolver", pytest.fail)
    source = make()
    for folder in ("nowhere", source):
        assert livemaze(command, source, "-o", f"{folder}/{output}").is_refusal(output, "cannot be written")
    assert files_here() == [str(source)]


@posix_only
@each_kind
@pytest.mark.parametrize("room_bytes", [0, 100])
def test_a_full_disk_leaves_the_old_output_and_nothing_else(command, make, output, room_bytes):
    source = make()
    Path(output).write_text("mine")
    run = run_process(command, source, "--force", limits=[("RLIMIT_FSIZE", room_bytes)])
    assert (run.returncode, len(run.stderr.splitlines())) == (2, 1), run.stderr
    assert f"{output}: cannot be written" in run.stderr
    assert Path(output).read_text() == "mine" and len(files_here()) == 2


@pytest.mark.parametrize("count", [3, 14], ids=["in one process", "on all cores"])
def test_in_a_batch_a_bad_file_does_not_stop_the_rest_and_order_is_kept(count, livemaze):
    names = [str(save_blocks(f"{seed}.png", seed)) for seed in range(count)]
    Path("1.png").write_bytes(Path("1.png").read_bytes()[:70])
    run = livemaze("solve", "--json", "missing.png", *names, "-o", "out")
    assert run.status == 2 and [record["source"] for record in run.records] == ["missing.png", *names]
    widths = ["error" if "error" in record else record["mazes"][0]["grid"][1] for record in run.records]
    assert widths == ["error", 11, "error", *range(15, 11 + 2 * count, 2)]
    assert len(list(Path("out").iterdir())) == count - 1


def test_a_fault_of_our_own_in_one_file_does_not_end_a_batch(livemaze, monkeypatch):
    monkeypatch.setattr("livemaze.api.solve", lambda *_, **__: 1 / 0)
    run = livemaze("solve", "--json", save_blocks("a.png"), save_matrix("b.txt"))
    assert run.is_refusal("a.png", "ZeroDivisionError") and run.records[1]["mazes"][0]["status"] == "solved"


def square_or_die(number):
    return os._exit(1) if number == 3 else number**2


def test_a_task_that_kills_its_worker_costs_no_other():
    assert list(in_order(square_or_die, range(6), 2, on_death=str)) == [0, 1, 4, "3", 16, 25]


def test_a_batch_exits_with_1_if_any_file_has_no_route(livemaze):
    run = livemaze("solve", save_matrix("open.txt"), save_matrix("shut.txt", [[1]]))
    assert run.status == 1 and run.err.splitlines()[-1].startswith("1 of 2 files gave a route")


def long_run(kind):
    """The words of a command that takes seconds, prints as it goes, and would overwrite `out`."""
    if kind == "video":
        film("a.mp4", image=np.zeros((48, 64, 3), np.uint8), times=3000)
        return ["video", "a.mp4", "--json", "--force", "-o", "out.mp4"]
    blank_pdf("a.pdf", 400)
    return ["solve", "a.pdf", "--json", "--force", "-o", "out.pdf"]


@posix_only
@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
@pytest.mark.parametrize("kind", ["video", "pdf"])
def test_ctrl_c_leaves_the_old_output_and_nothing_else(kind, number, status):
    words = long_run(kind)
    Path(words[-1]).write_text("mine")
    with subprocess.Popen(
        [*COMMAND, *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits SIG_IGN
    ) as process:
        process.stdout.readline()
        os.killpg(process.pid, number)  # as a terminal does, to the workers too
        messages = process.communicate(timeout=60)[1].splitlines()
    assert (len(messages), process.returncode) == (number == signal.SIGINT, status), messages
    assert Path(words[-1]).read_text() == "mine" and len(files_here()) == 2


@posix_only
@pytest.mark.parametrize("output", [[], ["-o", "out"]])
def test_a_closed_pipe_is_quiet_and_costs_no_output(output):
    reading, writing = os.pipe()
    os.close(reading)
    words = ["solve", "--json", save_matrix("a.txt"), save_matrix("b.txt"), *output]
    run = run_process(*words, capture_output=False, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (run.returncode, run.stderr) == (0, "")
    assert len(list(Path().glob("out/*"))) == (2 if output else 0)


@posix_only
def test_a_closed_pipe_for_the_messages_too_costs_no_output():
    reading, writing = os.pipe()
    os.close(reading)
    words = ["solve", save_matrix("a.txt"), save_matrix("b.txt")]
    assert run_process(*words, capture_output=False, stdout=writing, stderr=writing).returncode == 0
    os.close(writing)
    assert len(files_here()) == 4


def test_a_pipe_that_closes_as_on_windows_costs_no_video(livemaze, monkeypatch):
    class ClosedPipe(io.FileIO):
        def write(self, _):
            raise OSError(errno.EINVAL, "Invalid argument")

    with ClosedPipe(os.devnull, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert livemaze("video", film("a.mp4"), "--json", "-o", "out.mp4").status == 0
    assert len(frames_of("out.mp4")) == 6


@posix_only
def test_a_terminal_gets_a_progress_bar_and_the_pipe_its_records():
    terminal, screen = os.openpty()
    film("[red]a.mp4", image=np.zeros((48, 64, 3), np.uint8), times=20)
    words = [*COMMAND, "video", "[red]a.mp4", "--json", "-o", "out.mp4"]
    run = subprocess.run(
        words, stdout=subprocess.PIPE, stderr=screen, env=os.environ | {"TERM": "xterm"}, check=False
    )
    os.close(screen)
    shown = b""
    with os.fdopen(terminal, "rb", 0) as file, suppress(OSError):
        while part := file.read(4096):
            shown += part
    assert len(run.stdout.splitlines()) == 20
    assert b"[red]a.mp4 " in shown and b"%" in shown and b"left" in shown and b"Wrote out.mp4" in shown


def huge_png(width, height):
    def chunk(kind, content):
        return (
            struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(bytes((1 + (width + 7) // 8) * height), 1))
    Path("big").write_bytes(b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b""))


@linux_only
@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: huge_png(16_001, 16_000), "256 megapixels"),
        (lambda: huge_png(24_000, 24_000), "256 megapixels"),
        (lambda: blank_pdf("big", 1, (14_400, 14_400)), "256 megapixels"),
        (lambda: blank_pdf("big", 501), "500"),
        (lambda: Path("big").write_bytes((b"0" * 8001 + b"\n") * 8000), "64 million"),
        (lambda: Path("big").write_bytes(b"0\n" * 64_000_001), "64 million"),
    ],
    ids=["picture", "larger picture", "page", "pages", "matrix", "tall matrix"],
)
def test_past_a_limit_the_refusal_needs_less_than_4_gigabytes(make, limit):
    make()
    run = run_process("solve", "big", limits=[("RLIMIT_AS", 4 * 10**9)])
    Path("big").unlink()
    assert (run.returncode, len(run.stderr.splitlines())) == (2, 1), run.stderr
    assert "big" in run.stderr and limit in run.stderr


def test_a_200_megapixel_photo_is_within_the_limit():
    huge_png(16_320, 12_240)
    assert identify(Path("big")).kind == "picture"


def long_video(count):
    return ["video", film(f"{count}.mp4", times=10 * count, sound=("aac", 44_100))]


def long_batch(count):
    for number in range(4 * count):
        drawing().resize((960, 640)).save(f"{number}.jpg")
    return ["solve", *(f"{number}.jpg" for number in range(4 * count)), "-o", f"out-{count}"]


def long_pdf(count):
    save_pdf(f"{count}.pdf", *[drawing()] * count)
    return ["solve", f"{count}.pdf"]


@linux_only
@pytest.mark.parametrize("words", [long_video, long_batch, long_pdf])
def test_ten_times_the_work_needs_no_more_memory(words):
    assert peak_megabytes(*words(30)) < 1.15 * peak_megabytes(*words(3))
