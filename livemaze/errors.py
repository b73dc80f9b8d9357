"""The error for bad input. Not finding a maze or a route is a result, never an error."""


class InputError(ValueError):
    """A file, camera, array or option cannot be used. The message is one line that names it and the cause."""
