from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pillow_heif
import pytest
from av.video.reformatter import ColorRange, Colorspace

from livemaze import Maze
from livemaze.media.video_reader import VideoReader
from tests.files.samples import (
    drawing,
    drawing_on_a_desk,
    files_here,
    film,
    frames_of,
    is_the_route,
    route_pixels,
    save_matrix,
)

GREY = np.full((48, 64, 3), 128, np.uint8)


def solve(livemaze, name):
    run = livemaze("video", name, "-o", "out.mp4", "--json")
    assert run.status in (0, 1), run.err
    return run


def cut(name, share):
    whole = Path(name).read_bytes()
    Path(name).write_bytes(whole[: int(len(whole) * share)])


@pytest.mark.parametrize(
    ("name", "codec", "pix_fmt"),
    [
        ("a.mp4", "libx264", "yuv420p"),
        ("take:1.mp4", "libx264", "yuv444p"),
        ("a.mov", "libx265", "yuv420p10le"),
        ("a.avi", "mjpeg", "yuvj422p"),
        ("a.avi", "libx264", "yuv420p"),
        ("a.mkv", "libvpx-vp9", "yuv420p"),
        ("a.webm", "libvpx", "yuv420p"),
        ("a.ts", "libx264", "yuv420p"),
        ("a.h264", "libx264", "yuv420p"),
    ],
)
class TestEveryCodecAndContainer:
    def test_comes_back_whole_in_a_form_that_browsers_play(self, name, codec, pix_fmt, livemaze):
        run = livemaze("video", film(name, codec, pix_fmt, times=8))
        output = Path(name).with_suffix(".solved.mp4")
        assert len(run.err.splitlines()) == 1 and "of 8 frames" in run.err and str(output) in run.err
        frames = frames_of(output)
        assert [frame.time for frame in frames] == pytest.approx(np.arange(8) / 25, abs=1e-4)
        assert (frames[0].format.name, frames[0].width, frames[0].height) == ("yuv420p", 480, 320)
        content = output.read_bytes()
        assert b"avc1" in content and content.index(b"moov") < content.index(b"mdat")

    def test_gives_the_same_route(self, name, codec, pix_fmt, livemaze):
        run = solve(livemaze, film(name, codec, pix_fmt))
        assert run.status == 0 and is_the_route(run.records[-1]["mazes"][0])
        assert route_pixels(frames_of("out.mp4")[-1].to_image()).any()


def test_json_gives_a_record_for_each_frame_and_no_file(livemaze):
    run = livemaze("video", "--json", film("a.mp4", image=GREY, times=3))
    assert run.records == [{"source": "a.mp4", "frame": n, "time": n / 25, "mazes": []} for n in range(3)]
    assert (run.status, run.err, files_here()) == (1, "", ["a.mp4"])


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_the_output_is_as_a_player_shows_the_input(degrees, mirrored, livemaze):
    shown = np.asarray(drawing().convert("RGB"))
    stored = np.ascontiguousarray(np.rot90(shown[:, ::-1] if mirrored else shown, -degrees // 90))
    solve(
        livemaze,
        film("a.mov", image=stored, times=2, set_up=lambda s: s.set_display_rotation(degrees, mirrored)),
    )
    frame = frames_of("out.mp4")[0]
    assert frame.rotation == 0 and (frame.to_ndarray(format="rgb24")[shown < 50] < 128).mean() > 0.95


def test_odd_sides_are_padded_and_not_scaled(livemaze):
    image = np.asarray(drawing().convert("RGB").crop((0, 0, 451, 301)))
    solve(livemaze, film("odd.webm", "libvpx-vp9", image=image, times=2))
    result = frames_of("out.mp4")[0].to_ndarray(format="rgb24")
    assert result.shape == (302, 452, 3) and (result[:301, :451][image < 50] < 128).mean() > 0.95


def combed_film(name, codec, pix_fmt, options):
    """Upright bars that move between one field and the next."""
    bars = np.tile(np.repeat(np.uint8([0, 255]), 16), (96, 4))[..., None].repeat(3, 2)
    with av.open(name, "w") as file:
        stream = file.add_stream(codec, 25, options, width=128, height=96, pix_fmt=pix_fmt)
        for number in range(8):
            image = np.roll(bars, 10 * number, axis=1)
            image[1::2] = np.roll(image[1::2], 5, axis=1)
            file.mux(stream.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
        file.mux(stream.encode())
    return name


def combing(name):
    return [
        np.abs(np.diff(frame.to_ndarray(format="gray") / 255, axis=0)).mean() for frame in frames_of(name)
    ]


@pytest.mark.parametrize(
    ("name", "codec", "pix_fmt", "options"),
    [
        ("a.ts", "mpeg2video", "yuv420p", {"flags": "+ilme+ildct"}),
        ("a.mp4", "libx264", "yuv420p", {"x264-params": "tff=1"}),
        ("a.mov", "mjpeg", "yuvj422p", {"field_order": "tt"}),
        ("a.mkv", "libx264", "yuv422p", {"field_order": "bb"}),
    ],
)
def test_interlaced_frames_come_out_uncombed_at_their_own_times(name, codec, pix_fmt, options, livemaze):
    solve(livemaze, combed_film(name, codec, pix_fmt, options))
    assert min(combing(name)) > 0.25 and max(combing("out.mp4")) < 0.03
    assert [frame.time for frame in frames_of("out.mp4")] == pytest.approx(np.arange(8) / 25, abs=1e-4)


def test_fine_stripes_in_a_progressive_video_are_kept(livemaze):
    solve(livemaze, combed_film("a.mp4", "libx264", "yuv420p", {}))
    assert min(combing("out.mp4")) > 0.25


def test_wide_pixels_stay_wide(livemaze):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    solve(livemaze, film("a.mp4", image=GREY, set_up=widen))
    with av.open("out.mp4") as output:
        assert output.streams.video[0].sample_aspect_ratio == Fraction(4, 3)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_variable_frame_rate_is_kept(name, livemaze):
    film(name, image=GREY, times=[0, 33, 41, 150, 151, 700, 733, 790, 830, 870, 910, 950])
    times = [frame.time for frame in frames_of(name)]
    run = solve(livemaze, name)
    assert len(times) == 12 and "cut short" not in run.err
    assert [record["time"] for record in run.records] == pytest.approx(times, abs=1e-4)
    assert [frame.time for frame in frames_of("out.mp4")] == pytest.approx(times, abs=1e-4)


@pytest.mark.parametrize(
    ("codec", "pix_fmt", "matrix", "colour_range", "tags"),
    [
        ("libx264", "yuv420p", Colorspace.ITU601, ColorRange.MPEG, (2, 2, 2)),
        ("libx264", "yuv420p", Colorspace.ITU709, ColorRange.MPEG, (1, 1, 1)),
        ("libx264", "yuv420p", Colorspace.ITU709, ColorRange.JPEG, (1, 1, 1)),
        ("mjpeg", "yuvj420p", Colorspace.ITU601, ColorRange.JPEG, (6, 2, 2)),
        ("libx265", "yuv420p10le", Colorspace.BT2020, ColorRange.MPEG, (9, 9, 18)),  # a phone's HLG
    ],
)
def test_colours_and_their_tags_are_kept(codec, pix_fmt, matrix, colour_range, tags, livemaze):
    def tag(stream):
        encoder = stream.codec_context
        encoder.colorspace, encoder.color_primaries, encoder.color_trc = tags
        encoder.color_range = colour_range
        return {"dst_colorspace": matrix, "dst_color_range": colour_range}

    colours = np.array([[(20, 200, 30), (220, 40, 40), (245, 245, 245), (10, 10, 10)]], np.uint8)
    solve(
        livemaze,
        film("a.mov", codec, pix_fmt, image=colours.repeat(64, 0).repeat(32, 1), times=2, set_up=tag),
    )
    frame = frames_of("out.mp4")[0]
    assert (frame.colorspace, frame.color_primaries, frame.color_trc) == tags
    assert np.abs(frame.to_ndarray(format="rgb24")[32, 16::32].astype(int) - colours[0]).max() <= 6


@pytest.mark.parametrize(
    ("name", "codec", "sound"),
    [
        ("a.mp4", "libx264", ("aac", 44_100)),
        ("a.ts", "libx264", ("aac", 48_000)),
        ("a.mov", "libx264", ("pcm_s16le", 48_000)),
        ("a.avi", "mpeg4", ("pcm_u8", 11_025)),
        ("a.avi", "mpeg4", ("pcm_mulaw", 8_000)),
        ("a.webm", "libvpx", ("libopus", 48_000)),
    ],
)
def test_the_sound_is_kept_as_aac(name, codec, sound, livemaze):
    run = solve(livemaze, film(name, codec, image=GREY, times=20, sound=sound))
    assert "cut short" not in run.err
    with av.open("out.mp4") as output:
        track = output.streams.audio[0].codec_context
        name, rate, frames = track.name, track.sample_rate, list(output.decode(audio=0))
    wave = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    assert name == "aac" and len(wave) / rate == pytest.approx(1, abs=0.06)
    assert frames[0].time == pytest.approx(frames_of("out.mp4")[0].time, abs=0.05)
    assert np.abs(np.fft.rfft(wave)).argmax() * rate / len(wave) == pytest.approx(440, abs=2)


@pytest.mark.parametrize(
    ("name", "options"), [("a.mp4", {"movflags": "faststart"}), ("a.mkv", {}), ("a.avi", {})]
)
def test_a_file_cut_short_keeps_all_that_decodes_and_says_so(name, options, livemaze):
    noise = np.random.default_rng(0).integers(0, 255, (48, 64, 3), np.uint8)
    cut(film(name, "mjpeg", "yuvj420p", image=noise, times=40, **options), 0.55)
    run = solve(livemaze, name)
    assert "cut short" in run.err and name in run.err
    assert 18 <= len(run.records) == len(frames_of("out.mp4")) <= 23


@pytest.mark.parametrize("whole_packets", [False, True])
@pytest.mark.parametrize("codec", ["libx264", "mpeg2video"])
def test_a_cut_mpeg_ts_does_not_pass_in_silence(codec, whole_packets, livemaze):
    noise = np.random.default_rng(0).integers(0, 255, (96, 128, 3), np.uint8)
    with av.open(str(film("a.ts", codec, image=noise, times=30, set_up=only_key_frames))) as whole:
        last = list(whole.demux())[20]
    end = last.pos + last.size // 2
    Path("a.ts").write_bytes(Path("a.ts").read_bytes()[: end // 188 * 188 + (0 if whole_packets else 50)])
    run = solve(livemaze, "a.ts")
    assert "cut short" in run.err and len(run.records) >= 20


def only_key_frames(stream):
    stream.codec_context.gop_size = 1


def joined(name, *takes):
    """Recordings of one second, copied end to end. Each take is the arguments of `film`."""
    suffix = Path(name).suffix
    parts = [film(f"{n}{suffix}", **{"image": GREY, "times": 25} | take) for n, take in enumerate(takes)]
    Path(name).write_bytes(b"".join(part.read_bytes() for part in parts))
    return name


def sound_of(name):
    """The wave as a player gives it, and its samples a second."""
    with av.open(name) as file:
        frames = list(file.decode(audio=0))
    return np.concatenate([frame.to_ndarray()[0] for frame in frames]), frames[0].sample_rate


HOUR_LATER = {"output_ts_offset": "3600"}
MP2, AAC = {"codec": "mpeg2video", "sound": ("mp2", 48_000)}, {"sound": ("aac", 48_000)}
JOINS = {
    "the clock restarts": ("a.mpg", MP2, MP2, MP2),
    "the clock restarts, with AAC": ("a.ts", AAC, AAC, AAC),
    "the clock leaps on and back": ("a.ts", AAC, AAC | HOUR_LATER, AAC),
    "the clock leaps back and on": ("a.ts", AAC | HOUR_LATER, AAC, AAC | HOUR_LATER),
    "the rate changes": ("a.ts", MP2, MP2 | {"sound": ("mp2", 32_000)}, MP2),
    "the rate of AAC changes": ("a.ts", AAC, {"sound": ("aac", 22_050)}, AAC),
    "the channels change": ("a.ts", AAC, {"sound": ("aac", 48_000, "stereo")}, AAC),
}


@pytest.mark.parametrize("join", JOINS)
def test_joined_recordings_keep_all_their_sound_in_step(join, livemaze):
    run = solve(livemaze, joined(*JOINS[join]))
    assert "cut short" not in run.err and "missing" not in run.err
    frames, (wave, rate) = frames_of("out.mp4"), sound_of("out.mp4")
    assert len(frames) == 75 and frames[-1].time == pytest.approx(3, abs=0.3)
    assert len(wave) / rate == pytest.approx(frames[-1].time, abs=0.15)
    for first in frames[::25]:
        take = wave[round((first.time + 0.2) * rate) :][: rate // 2]
        assert take.std() > 0.1 and 2 * np.abs(np.fft.rfft(take)).argmax() == pytest.approx(440, abs=4)


def test_sound_that_cannot_be_decoded_is_reported(livemaze):
    run = solve(livemaze, joined("a.ts", AAC, {"sound": ("mp2", 48_000)}))
    assert "part of its sound" in run.err and len(frames_of("out.mp4")) == 50


def test_sound_that_starts_late_is_kept_in_its_place(livemaze):
    solve(livemaze, joined("a.ts", {"times": 400}, AAC))
    wave, rate = sound_of("out.mp4")
    assert np.flatnonzero(wave > 0.1)[[0, -1]] / rate == pytest.approx([16, 17], abs=0.2)


def test_a_recording_that_is_joined_on_as_another_stream_is_reported(livemaze):
    run = solve(livemaze, joined("a.ts", {}, {"times": 50, "mpegts_start_pid": "500"}))
    assert "another recording" in run.err


def test_a_frame_of_another_size_keeps_its_shape_between_bars(livemaze):
    solve(livemaze, joined("a.ts", {}, {"image": np.full((64, 48, 3), 128, np.uint8)}))
    first, *_, last = (frame.to_ndarray(format="gray") for frame in frames_of("out.mp4"))
    assert first.shape == last.shape == (48, 64) and first.min() > 100
    assert np.flatnonzero(last[24] > 64).tolist() == list(range(14, 50))


@pytest.mark.parametrize("tag", [1, 2, 9])
def test_grey_stays_grey(tag, livemaze):
    def set_tag(stream):
        stream.codec_context.colorspace = tag

    ramp = np.linspace(0, 255, 256).astype(np.uint8)[None, :, None].repeat(64, 0).repeat(3, 2)
    solve(livemaze, film("a.mkv", "ffv1", "yuv444p", image=ramp, times=2, set_up=set_tag))
    assert (frames_of("out.mp4")[0].to_ndarray()[64:] == 128).all()


def test_the_frames_just_before_a_cut_are_not_lost(livemaze):
    with av.open(str(film("a.mp4", times=30, movflags="faststart"))) as whole:
        last = list(whole.demux())[20]
    Path("a.mp4").write_bytes(Path("a.mp4").read_bytes()[: last.pos + last.size // 2])
    assert len(solve(livemaze, "a.mp4").records) == 20


def test_an_mp4_that_lost_its_index_is_refused(livemaze):
    cut(film("a.mp4"), 0.5)
    assert livemaze("video", "a.mp4").is_refusal("a.mp4", "damaged")
    assert "a.mp4" in livemaze("video", "--json", "a.mp4").records[0]["error"]
    assert files_here() == ["a.mp4"]


def test_what_is_no_video_is_refused(livemaze):
    drawing().save("photo.jpg")
    drawing().save("photo.mp4", "PNG")
    save_matrix("m.txt", np.zeros((60, 60), int))
    Path("empty.mp4").touch()
    for name in ("photo.jpg", "photo.mp4", "m.txt", "empty.mp4", "missing.mp4"):
        assert livemaze("video", name).is_refusal(name)
    assert len(files_here()) == 4


@pytest.mark.parametrize("name", ["a.mp4", "a.ts", "a.mkv", "a.mov", "a.avi"])
@pytest.mark.parametrize("words", [["solve"], ["check"], ["solve", "-o", "out.png"]])
def test_solve_points_a_video_to_the_video_command(words, name, livemaze):
    run = livemaze(*words, film(name, image=GREY))
    assert run.is_refusal(name, "is a video", "livemaze video") and "matrix" not in run.err


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.heic", "a.avif", "a.pdf", "a.txt"])
def test_video_points_a_document_to_solve(name, livemaze):
    pillow_heif.register_heif_opener()
    save_matrix(name) if name == "a.txt" else drawing().convert("RGB").save(name)
    assert livemaze("video", name).is_refusal(name, "livemaze solve")


def test_the_output_must_be_named_as_an_mp4(livemaze):
    assert livemaze("video", film("a.mp4", image=GREY), "-o", "out.webm").is_refusal("out.webm", ".mp4")


def test_an_end_outside_the_frame_is_refused(livemaze):
    assert livemaze("video", film("a.mp4"), "--start=900,10").is_refusal("a.mp4", "outside")
    assert files_here() == ["a.mp4"]


def test_drawing_on_a_frame_leaves_the_next_unharmed():
    with VideoReader(film("a.avi", "rawvideo", "bgr24", image=GREY)) as reader:
        for frame in reader:
            assert (frame.image == 128).all()
            frame.image[:] = 0


def test_with_no_maze_in_view_it_says_what_to_do(livemaze):
    run = livemaze("video", film("a.mp4", image=GREY))
    assert run.status == 1 and "no maze was in view" in run.err.splitlines()[-1]


def test_with_no_route_it_gives_the_commonest_reason(livemaze, monkeypatch):
    def failure(status, reason):
        return [Maze(status, np.empty((0, 2)), np.array([(0.0, 0), (9, 0), (9, 9)]), reason=reason)]

    frames = iter([[], [], [], failure("unreadable", "Glare."), *[failure("no_ends", "No ends.")] * 2])
    monkeypatch.setattr("livemaze.api.LiveSolver.update", lambda *_, wait: next(frames))
    run = livemaze("video", film("a.mp4", image=GREY))
    assert run.status == 1 and "on 2 frames: No ends. Add --show" in run.err and "Glare" not in run.err


@pytest.mark.parametrize("output", [[], ["--json"]])
def test_a_given_end_that_never_lies_in_a_maze_is_reported(output, livemaze):
    run = livemaze(
        "video",
        film("a.mp4", image=np.asarray(drawing_on_a_desk())),
        "--start=62,52",
        "--goal=790,20",
        *output,
    )
    assert run.status == 1 and "--goal=790,20 never lay in a maze" in run.err and "--start" not in run.err


def test_given_ends_wait_for_a_frame_with_a_maze(livemaze):
    maze = np.asarray(drawing().convert("RGB"))
    name = joined("a.ts", {"image": 0 * maze, "times": 2}, {"image": maze})
    run = livemaze("video", name, "--json", "--start=378,250", "--goal=62,52")
    assert (run.status, run.err, run.records[-1]["mazes"][0]["cells"][0]) == (0, "", [5, 8])


@pytest.mark.parametrize("frames", [1, 3, 9])
def test_a_route_is_carried_back_to_the_first_frame(livemaze, frames):
    records = solve(
        livemaze, film("a.mp4", image=np.asarray(drawing_on_a_desk().convert("RGB")), times=frames)
    ).records
    assert [[maze["status"] for maze in each["mazes"]] for each in records] == [["solved"]] * frames
