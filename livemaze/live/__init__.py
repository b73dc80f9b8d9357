"""Frames in, mazes out: tracking and wall evidence. No I/O."""
