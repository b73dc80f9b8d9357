"""`livemaze live` and `livemaze demo` with no screen, as real processes."""

import json
import signal
import sys
import time

import numpy as np
import pytest

from livemaze.display import pen
from livemaze.errors import InputError
from livemaze.media.feeds import PARTING_S
from livemaze.media.recording import Recording
from livemaze.media.video_reader import VideoReader
from tests.window.footage import two_sheets
from tests.window.known import coloured
from tests.window.mjpeg import MjpegServer
from tests.window.running import NO_SCREEN, PATIENCE_S, finished, running, start, until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a screen")


@pytest.fixture
def server():
    with MjpegServer(two_sheets()[0].jpegs, login="me:hunter2") as server:
        yield server


def times_and_last_frame(video):
    with VideoReader(video) as reader:
        times = [float((last := frame).time) for frame in reader]
    return times, last.image


def test_routes_follow_a_swapped_sheet_and_come_back_after_a_drop_out(server):
    first, second = two_sheets()
    name = f"http://127.0.0.1:{server.port}/video"
    with running("live", server.url, "--json") as program:
        program.next_record(first.is_solved_in)
        server.jpegs = second.jpegs
        program.next_record(second.is_solved_in)
        server.stop()
        until(lambda: program.messages)
        time.sleep(1)
        server.start()
        program.next_record(second.is_solved_in)
        program.process.send_signal(signal.SIGINT)
        assert program.wait() == 130
    assert program.messages == [f"Lost {name}; trying again until it is back", f"Reconnected to {name}"]
    assert {record["source"] for record in program.records} == {name}
    assert [record["frame"] for record in program.records] == list(range(len(program.records)))
    gaps = np.diff([record["time"] for record in program.records])
    assert gaps.min() >= 0
    assert gaps.max() >= 1


def test_a_closed_pipe_ends_it_quietly(server):
    with start(server.url, "--json") as process:
        assert json.loads(process.stdout.readline())["frame"] == 0
        process.stdout.close()
        assert process.wait(PATIENCE_S) == 0
        assert process.stderr.read() == ""


def test_ctrl_c_ends_it_while_the_stream_is_silent(server):
    server.stalled = True
    with running(server.url, "--json") as program:
        until(lambda: server.connected_at)
        program.process.send_signal(signal.SIGINT)
        assert (program.wait(), program.messages) == (130, [])


def test_a_stream_that_wakes_as_the_program_ends_does_not_abort_it(server):
    with running(server.url, "--json") as program:
        program.next_record()
        server.stalled = True
        time.sleep(0.2)
        program.process.terminate()
        time.sleep(PARTING_S)
        server.stalled = False
        assert program.wait() == 128 + signal.SIGTERM


def test_a_stream_that_is_not_there_gets_one_line_and_leaves_an_old_recording(server, tmp_path):
    server.stop()
    (tmp_path / "old.mp4").write_text("mine")
    program = finished(server.url, "-o", tmp_path / "old.mp4", "--force")
    [message] = program.messages
    assert program.status == 2
    assert f"no picture from http://127.0.0.1:{server.port}/video" in message
    assert (tmp_path / "old.mp4").read_text() == "mine"


@pytest.mark.parametrize("display", [{}, {"DISPLAY": "stale"}])
def test_with_no_screen_it_says_what_to_use(server, display):
    program = finished(server.url, environment=NO_SCREEN | display)
    [message] = program.messages
    assert program.status == 2
    assert "cannot open a window" in message
    assert "--json" in message
    assert "hunter2" not in message


@pytest.mark.parametrize(("ending", "may_lose_s"), [("SIGINT", 0.7), ("SIGTERM", 0.7), ("SIGKILL", 3)])
def test_a_recording_plays_at_true_speed_however_the_run_ends(server, tmp_path, ending, may_lose_s):
    video = tmp_path / "out.mp4"
    with running(server.url, "--json", "-o", video) as program:
        program.next_record(lambda record: record["time"] > may_lose_s + 1 and record["mazes"])
        program.process.send_signal(getattr(signal, ending))
        program.wait()
    times, last = times_and_last_frame(video)
    assert times[-1] - times[0] == pytest.approx(program.records[-1]["time"], abs=may_lose_s)
    assert last.shape == (720, 1280, 3)
    assert coloured(last, pen.BLUE, within=50).sum() > 1000
    assert list(tmp_path.iterdir()) == [video]


@pytest.mark.parametrize(("name", "cause"), [("out.mp4", "--force"), ("out.avi", "must end in .mp4")])
def test_a_recording_replaces_no_file_and_takes_no_misleading_name(server, tmp_path, name, cause):
    (tmp_path / "out.mp4").write_text("mine")
    program = finished(server.url, "-o", name, folder=tmp_path)
    [message] = program.messages
    assert program.status == 2
    assert cause in message
    assert (tmp_path / "out.mp4").read_text() == "mine"


def test_a_recording_keeps_uneven_times(tmp_path):
    times = [0, 0.03, 0.5, 0.6, 2.6, 2.63]
    with Recording(tmp_path / "out.mp4", print) as recording:
        for at in times:
            recording.write(np.zeros((48, 64, 3), np.uint8), 1000 + at)
    assert times_and_last_frame(tmp_path / "out.mp4")[0] == pytest.approx(times, abs=0.001)


def test_a_recording_that_cannot_be_written_stops_the_run_and_names_the_file(tmp_path):
    with pytest.raises(InputError, match=r"out\.mp4: cannot be written"):  # noqa: SIM117
        with Recording(tmp_path / "gone" / "out.mp4", print) as recording:
            until(lambda: recording.write(np.zeros((48, 64, 3), np.uint8), time.monotonic()))


def test_a_full_disk_ends_the_recording_but_not_the_records(server, tmp_path):
    import resource

    with running(server.url, "--json", "-o", tmp_path / "out.mp4") as program:
        resource.prlimit(program.process.pid, resource.RLIMIT_FSIZE, (20_000, 20_000))
        until(lambda: any("out.mp4: cannot be written" in message for message in program.messages))
        failed_at = program.next_record()["frame"]
        program.next_record(lambda record: record["frame"] > failed_at + 20)
        program.process.send_signal(signal.SIGINT)
        assert program.wait() == 2


def test_the_demo_writes_one_video_and_says_so(tmp_path):
    program = finished("demo", folder=tmp_path)
    [video], [message] = tmp_path.iterdir(), program.messages
    assert program.status == 0
    assert f"written to {video.name}" in message
    times, last = times_and_last_frame(video)
    assert len(times) == 240
    assert coloured(last, pen.BLUE, within=50).sum() > 1000


def test_a_second_demo_takes_a_free_name(tmp_path):
    (tmp_path / "livemaze-demo.mp4").write_text("mine")
    program = finished("demo", folder=tmp_path)
    assert program.status == 0 and "written to livemaze-demo-2.mp4" in program.messages[0]
    assert (tmp_path / "livemaze-demo.mp4").read_text() == "mine"
    assert len(times_and_last_frame(tmp_path / "livemaze-demo-2.mp4")[0]) == 240


def test_the_demo_prints_a_record_for_each_frame_and_writes_nothing(tmp_path):
    program = finished("demo", "--json", folder=tmp_path)
    assert (program.status, program.messages, list(tmp_path.iterdir())) == (0, [], [])
    assert [record["frame"] for record in program.records] == list(range(240))
    statuses = [[maze["status"] for maze in record["mazes"]] for record in program.records]
    assert statuses.count(["solved"]) >= 0.95 * 240


def test_an_end_that_never_lay_in_a_maze_is_reported_even_at_ctrl_c(server):
    with running(server.url, "--json", "--start=2,2") as program:
        program.next_record(lambda record: record["frame"] > 2)
        program.process.send_signal(signal.SIGINT)
        assert program.wait() == 130
    assert ["--start=2,2 never lay in a maze" in message for message in program.messages] == [True]
