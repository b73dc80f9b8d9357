"""A real RTSP server on loopback, like a network camera. It is GStreamer's, run by the system's Python."""

import subprocess
import sys
import threading
from pathlib import Path

SYSTEM_PYTHON = "/usr/bin/python3"
# With B-frames, the decoder holds a frame back, which it gives up when a read times out.
PIPELINE = (
    "videotestsrc is-live=true ! video/x-raw,width=160,height=120,framerate=25/1,format=I420 "
    "! x264enc key-int-max=10 bframes=2 b-adapt=false rc-lookahead=0 sync-lookahead=0 threads=1 "
    "! valve name=valve ! rtph264pay name=pay0 config-interval=-1"
)


def can_serve_rtsp():
    probe = [SYSTEM_PYTHON, __file__, "probe"]
    return Path(SYSTEM_PYTHON).exists() and not subprocess.run(probe, capture_output=True).returncode


class RtspServer:
    """Frozen, it still takes connections and sends no pictures."""

    def __enter__(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen([SYSTEM_PYTHON, __file__], text=True, bufsize=1, **pipes)
        self.url, self.connections = f"rtsp://127.0.0.1:{int(self._process.stdout.readline())}/camera", 0
        self._counter = threading.Thread(target=self._count_connections, daemon=True)
        self._counter.start()
        return self

    def __exit__(self, *exception):
        self._process.kill()
        self._counter.join()
        self._process.__exit__(*exception)

    def freeze(self):
        print("freeze", file=self._process.stdin)

    def thaw(self):
        print("thaw", file=self._process.stdin)

    def _count_connections(self):
        for _ in self._process.stdout:
            self.connections += 1


def serve(only_probe):
    import gi

    gi.require_versions({"Gst": "1.0", "GstRtspServer": "1.0"})
    from gi.repository import GLib, Gst, GstRtspServer

    Gst.init(None)
    Gst.parse_launch(PIPELINE)
    if only_probe:
        return
    valves, is_frozen = [], False

    def add_valve(_factory, media):
        valves.append(media.get_element().get_by_name("valve"))
        valves[-1].set_property("drop", is_frozen)

    server = GstRtspServer.RTSPServer(address="127.0.0.1", service="0")
    factory = GstRtspServer.RTSPMediaFactory()
    factory.set_launch(f"( {PIPELINE} )")
    factory.connect("media-configure", add_valve)
    server.get_mount_points().add_factory("/camera", factory)
    server.get_thread_pool().set_max_threads(-1)  # so that a client who is kept waiting holds up no other
    server.connect("client-connected", lambda *_: print("connected", flush=True))
    server.attach(None)
    print(server.get_bound_port(), flush=True)
    threading.Thread(target=GLib.MainLoop().run, daemon=True).start()
    for line in sys.stdin:
        is_frozen = line.strip() == "freeze"
        for valve in valves:
            valve.set_property("drop", is_frozen)


if __name__ == "__main__":
    serve(only_probe=len(sys.argv) > 1)
