"""A video's sound, carried over into an mp4. Every player takes AAC, so any other sound becomes that."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from livemaze.media.packets import open_container, readable_packets
from livemaze.media.video_reader import VideoReader

# isort: split
import av  # after cv2, which the reader loads

AAC_BITS_A_CHANNEL = 96_000  # a second
USUAL_SAMPLE_RATES = (48_000, 44_100)
LAYOUTS = {1: "mono", 6: "5.1"}  # by the number of channels; others are mixed to stereo
NO_FORMAT = ("", "", 0)  # of the samples, the layout and the rate
LONGEST_SLIP_S = 0.04  # between sound and picture, before silence is put in or sound left out
LONGEST_OVERLAP_S = 0.5  # at a join; leaving out more than this is a loss


class Soundtrack:
    """Reads the source for itself, keeping pace with the frames so that little waits in memory."""

    def __init__(self, source: VideoReader, sink: av.container.OutputContainer) -> None:
        self._source, self._container, self._sink = source, open_container(source.path), sink
        self._tracks = {
            stream.index: _CopiedTrack(sink, stream)
            if _can_be_copied(stream)
            else _EncodedTrack(sink, stream)
            for stream in self._container.streams.audio
            if stream.codec_context
        }
        self._packets = readable_packets(self._container) if self._tracks else iter(())
        self._copied_until = -math.inf
        self.has_losses = bool(self._container.streams.audio) and not self._tracks

    def copy_until(self, time: float) -> None:
        while self._copied_until < time and (packet := next(self._packets, None)):
            if track := self._tracks.get(packet.stream_index):
                if packet.dts is not None and packet.pts is not None and packet.time_base:
                    shift = round(self._source.origin / packet.time_base)
                    packet.pts, packet.dts = packet.pts - shift, packet.dts - shift
                    self._copied_until = float(packet.dts * packet.time_base)
                self._sink.mux(track.take(packet))

    def finish(self) -> None:
        self.copy_until(math.inf)
        for track in self._tracks.values():
            self._sink.mux(track.finish())
            self.has_losses |= track.has_losses

    def close(self) -> None:
        self._container.close()


def _can_be_copied(stream: av.AudioStream) -> bool:
    """AAC with no header of its own, as in MPEG-TS, may change its format at any packet. An mp4 cannot."""
    return stream.codec_context.name == "aac" and bool(stream.codec_context.extradata)


class _CopiedTrack:
    def __init__(self, sink: av.container.OutputContainer, stream: av.AudioStream) -> None:
        self._track, self._last_stamp = sink.add_stream_from_template(stream), -math.inf
        self.has_losses = False

    def take(self, packet: av.Packet[Any]) -> list[av.Packet[Any]]:
        if packet.dts is None:
            self.has_losses = True
            return []
        # An mp4 cannot step back in time, as the sound of spliced recordings does where they overlap.
        self._last_stamp = packet.pts = packet.dts = int(max(packet.dts, self._last_stamp + 1))
        packet.stream = self._track
        return [packet]

    def finish(self) -> list[av.Packet[Any]]:
        return []


class _EncodedTrack:
    """Unbroken sound in one format, whatever the source's gaps, overlaps and changes of format."""

    def __init__(self, sink: av.container.OutputContainer, stream: av.AudioStream) -> None:
        sound = stream.codec_context
        self._rate = sound.sample_rate if sound.sample_rate in USUAL_SAMPLE_RATES else USUAL_SAMPLE_RATES[0]
        self._layout = LAYOUTS.get(sound.channels, "stereo")
        self._track = sink.add_stream("aac", self._rate, {"aac_coder": "fast"}, layout=self._layout)
        self._track.codec_context.bit_rate = AAC_BITS_A_CHANNEL * self._track.codec_context.channels
        self._resampler, self._source_format = av.AudioResampler(), NO_FORMAT
        self._samples = 0  # encoded so far
        self.has_losses = False

    def take(self, packet: av.Packet[Any]) -> list[av.Packet[Any]]:
        encoded = []
        try:
            for frame in packet.decode():
                for part in self._converted(frame):
                    encoded += self._encode(part)
        except (av.FFmpegError, ValueError):  # a damaged packet is a moment of silence
            self.has_losses, self._source_format = True, NO_FORMAT
        return encoded

    def finish(self) -> list[av.Packet[Any]]:
        return self._track.encode(None)

    def _converted(self, frame: av.AudioFrame) -> Iterator[av.AudioFrame]:
        gap_s = 0 if frame.time is None else frame.time - self._samples / self._rate
        if gap_s < -LONGEST_SLIP_S:
            self.has_losses |= gap_s < -LONGEST_OVERLAP_S
            return
        if gap_s > LONGEST_SLIP_S:
            yield from self._silence(round(gap_s * self._rate))
        if (
            source_format := (frame.format.name, frame.layout.name, frame.sample_rate)
        ) != self._source_format:
            self._source_format = source_format
            self._resampler = av.AudioResampler("fltp", self._layout, self._rate)
        yield from self._resampler.resample(frame)

    def _silence(self, samples: int) -> Iterator[av.AudioFrame]:
        for done in range(0, samples, self._rate):
            frame = av.AudioFrame("fltp", self._layout, min(self._rate, samples - done))
            frame.sample_rate = self._rate
            for plane in frame.planes:
                plane.update(bytes(plane.buffer_size))
            yield frame

    def _encode(self, frame: av.AudioFrame) -> list[av.Packet[Any]]:
        frame.pts, frame.time_base = self._samples, Fraction(1, self._rate)
        self._samples += frame.samples
        return self._track.encode(frame)
