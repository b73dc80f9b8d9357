"""A phone's browser as the camera and the screen."""
