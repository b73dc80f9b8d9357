"""The mazes that can be printed. It imports nothing, since `--help` reads it."""

MOST_A_PAGE = 12
MAZE_SIDES = range(4, 101)  # cells: what the reader is made for
MOST_OBLONG = 10  # one side over the other; a thinner strip does not look like a maze
