"""Implicit cloth simulation. Units are SI, and the keys are those of scene files."""

from tela._c import version as _version
from tela._errors import Error, InvalidError, SceneWarning
from tela._parts import Cloth, Collider, Load, Parts, Pin
from tela._program import dress
from tela._scene import Mesh
from tela._simulation import Simulation, Stats, load

__all__ = [
    "Cloth",
    "Collider",
    "Error",
    "InvalidError",
    "Load",
    "Mesh",
    "Parts",
    "Pin",
    "SceneWarning",
    "Simulation",
    "Stats",
    "dress",
    "load",
]
__version__ = _version()
