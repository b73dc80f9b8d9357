"""The overlay, the window, cameras and the live loop."""
