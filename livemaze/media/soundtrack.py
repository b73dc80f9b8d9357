"""A video's sound, carried over into an mp4. Every player takes AAC, so any other sound becomes that."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from livemaze.media.video_reader import VideoReader, open_container, readable_packets

# isort: split
import av  # after cv2, which the reader loads

AAC_BITS_A_CHANNEL = 96_000  # a second
USUAL_SAMPLE_RATES = (48_000, 44_100)
LAYOUTS = {1: "mono", 6: "5.1"}  # by the number of channels; others are mixed to stereo


class Soundtrack:
    """Reads the source for itself, keeping pace with the frames so that little waits in memory."""

    def __init__(self, source: VideoReader, sink: av.container.OutputContainer) -> None:
        self._container, self._origin, self._sink = open_container(source.path), source.origin, sink
        streams = [stream for stream in self._container.streams.audio if _is_audible(stream)]
        self._tracks = {stream.index: _add_track(sink, stream) for stream in streams}
        self._packets: Iterator[av.Packet] = (
            readable_packets(self._container, streams) if streams else iter(())
        )
        self._copied = {stream.index for stream in streams if _is_aac(stream)}
        self._last_stamps: dict[int, int] = {}
        self._copied_until = -math.inf

    def copy_until(self, time: float) -> None:
        while self._copied_until < time and (packet := next(self._packets, None)):
            if packet.dts is None or packet.pts is None or not packet.time_base:
                continue
            shift = round(self._origin / packet.time_base)
            packet.pts, packet.dts = packet.pts - shift, packet.dts - shift
            self._copied_until = float(packet.dts * packet.time_base)
            track = self._tracks[packet.stream_index]
            self._mux([packet] if packet.stream_index in self._copied else _as_aac(packet, track), track)

    def finish(self) -> None:
        self.copy_until(math.inf)
        for index, track in self._tracks.items():
            if index not in self._copied:
                self._mux(track.encode(None), track)

    def close(self) -> None:
        self._container.close()

    def _mux(self, packets: list[av.Packet[Any]], track: av.AudioStream) -> None:
        for packet in packets:
            # An mp4 cannot step back in time, as a spliced recording may.
            if packet.dts is not None and packet.dts > self._last_stamps.get(track.index, -math.inf):
                self._last_stamps[track.index], packet.stream = packet.dts, track
                self._sink.mux(packet)


def _is_audible(stream: av.AudioStream) -> bool:
    return bool(stream.codec_context and stream.codec_context.sample_rate)


def _is_aac(stream: av.AudioStream) -> bool:
    return stream.codec_context.name == "aac"


def _add_track(sink: av.container.OutputContainer, stream: av.AudioStream) -> av.AudioStream:
    if _is_aac(stream):
        return sink.add_stream_from_template(stream)
    sound = stream.codec_context
    rate = sound.sample_rate if sound.sample_rate in USUAL_SAMPLE_RATES else USUAL_SAMPLE_RATES[0]
    track = sink.add_stream("aac", rate, {"aac_coder": "fast"})
    track.codec_context.layout = LAYOUTS.get(sound.channels, "stereo")
    track.codec_context.bit_rate = AAC_BITS_A_CHANNEL * track.codec_context.channels
    return track


def _as_aac(packet: av.Packet[Any], track: av.AudioStream) -> list[av.Packet[Any]]:
    encoded = []
    with suppress(av.FFmpegError, ValueError):  # a damaged packet is a moment of silence
        for frame in packet.decode():
            encoded += track.encode(frame)
    return encoded
