import signal

import cv2  # noqa: F401  Loaded before any test module can import av, or windows hang.

# A background job inherits an ignored SIGINT, and would pass it on to the programs that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
