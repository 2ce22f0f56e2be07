"""What the package raises, and warns of."""

import inspect
import warnings


class Error(Exception):
    """A simulation could not go on."""


class InvalidError(Error, ValueError):
    """A scene or an argument is wrong, or a call is out of order."""


class SceneWarning(UserWarning):
    """Something about a scene that is probably not meant."""


def warn(message: str) -> None:
    """As from the caller's own line."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith(("tela.", "contextlib")):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, SceneWarning, stacklevel=level)
