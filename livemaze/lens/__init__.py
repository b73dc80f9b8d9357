"""The lens model, and fitting it to views of a chessboard. No I/O."""
