"""A real MJPEG server on loopback, like a phone's camera app."""

import base64
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2

FPS = 30


def jpeg(picture):
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()


class MjpegServer:
    """Sends `jpegs` over and over. `sent` holds the `time.monotonic()` of each one, with its index."""

    def __init__(self, jpegs, login=None):
        self.jpegs, self.login = jpegs, login
        self.sent, self.connected_at = [], []
        self.stalled = False  # stay connected, and send nothing
        self.port = 0

    @property
    def url(self):
        return f"http://{self.login + '@' if self.login else ''}127.0.0.1:{self.port}/video"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        """Listen, on the same port as before if there was one."""
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), _Handler)
        self._server.camera, self._server.stopping = self, threading.Event()
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        """Drop every connection and refuse new ones."""
        self._server.stopping.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_GET(self):
        camera = self.server.camera
        expected = camera.login and "Basic " + base64.b64encode(camera.login.encode()).decode()
        if expected and self.headers["Authorization"] != expected:
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            self.send_header("Content-Length", "0")
            self.end_headers()
            return
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        due = time.monotonic()
        camera.connected_at.append(due)
        try:
            while not self.server.stopping.wait(max(due - time.monotonic(), 0)):
                due += 1 / FPS
                if not camera.stalled:
                    self._send_frame(camera)
        except ConnectionError:
            pass

    def _send_frame(self, camera):
        jpegs = camera.jpegs
        index = len(camera.sent) % len(jpegs)
        head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpegs[index])}\r\n\r\n"
        camera.sent.append((time.monotonic(), index))
        self.wfile.write(head.encode() + jpegs[index] + b"\r\n")

    def log_message(self, *_):
        pass
