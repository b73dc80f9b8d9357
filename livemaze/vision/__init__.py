"""One picture in, mazes out. No I/O and no state."""
