import cv2  # noqa: F401  Loaded before any test module can import av, or windows hang.
