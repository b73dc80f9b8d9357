"""Views of a chessboard -> a lens profile. No I/O."""
