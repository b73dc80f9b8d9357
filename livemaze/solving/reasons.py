"""Why a maze has no route, in words that say what to do about it."""

from enum import StrEnum


class Reason(StrEnum):
    TOO_SMALL = "The maze is too small in the picture to read. Move closer, or use a larger picture."
    TOO_LARGE = "The maze has too many cells to read from a photo. Use a clean file of it, or a matrix."
    LEFT_OUT = "This maze was not read. Try a picture that shows it alone."
    UNCONFIRMED = "No two readings of the maze agree. Try a sharper picture, taken face on."
    CHANGED = "The maze has changed. Hold it still, with all of it in view."
    FAINT = "Some walls are too faint or blurred to read. Try a sharper picture."
    GLARE = "Glare hides part of the maze. Tilt it away from the light."
    COVERED = "Something covers part of the maze. Move it aside."
    OUT_OF_VIEW = "Part of the maze is out of view. Move back to show all of it."
    UNCLEAR = "The walls can be read in more than one way. Check for gaps where they should meet."
    IN_PIECES = "The corridors do not seem to join up. Try a sharper picture."
    NO_ENDS = "No start and goal are marked. Add two coloured dots, or give the two ends."
    NO_ROUTE = "Walls cut the start off from the goal. Check for a wall drawn by mistake."
