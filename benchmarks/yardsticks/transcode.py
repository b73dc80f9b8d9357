"""Decode a video to BGR and encode it again, and do nothing else: transcode.py IN OUT"""

import sys

import av

if __name__ == "__main__":
    with av.open(sys.argv[1]) as source, av.open(sys.argv[2], "w") as sink:
        video, out = (
            source.streams.video[0],
            sink.add_stream("libx264", 30, {"crf": "20", "preset": "veryfast"}),
        )
        decoder, encoder = video.codec_context, out.codec_context
        encoder.width, encoder.height = decoder.width, decoder.height
        decoder.thread_type = encoder.thread_type = "AUTO"
        for frame in source.decode(video):
            sink.mux(out.encode(av.VideoFrame.from_ndarray(frame.to_ndarray(format="bgr24"), "bgr24")))
        sink.mux(out.encode())
