"""What the package raises, and warns of."""


class Error(Exception):
    """A simulation could not go on."""


class InvalidError(Error, ValueError):
    """A scene or an argument is wrong, or a call is out of order."""


class SceneWarning(UserWarning):
    """Something about a scene that is probably not meant."""
