"""Blender has Z up and a unit of its own. A shot has Y up and metres, as OBJ files do."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

EARTH = 9.81  # m/s²
Y_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])


def metres_per_unit(scene: Any) -> float:
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else float(units.scale_length)


def world_to_shot(scene: Any) -> Array:
    matrix = np.eye(4)
    matrix[:3, :3] = metres_per_unit(scene) * Y_UP
    return matrix


def transform(matrix: Array, points: Array) -> Array:
    moved: Array = points @ matrix[:3, :3].T + matrix[:3, 3]
    return moved


def gravity_scale(scene: Any, strongest: float) -> float:
    """Blender leaves gravity's number as it is when the unit scale changes, and some users correct
    it. Of the two readings, this takes the one that is nearer to Earth's."""
    scales = 1.0, metres_per_unit(scene)
    return min(scales, key=lambda s: abs(np.log(s * strongest / EARTH))) if strongest else 1.0
