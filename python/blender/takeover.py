"""The settings of a Cloth modifier, as tela's.

Blender's mass and stiffness are of vertices and springs, and mean nothing on another mesh. So the
fabric is the one whose preset in Blender is nearest, and what differs from that carries over as a
ratio.
"""

from typing import Any

import numpy as np

from . import meshes, stack
from .settings import MATERIAL

# Mass, tension and bending.
BLENDER_PRESETS = {
    "COTTON": (0.3, 15, 0.5),
    "DENIM": (1, 40, 10),
    "LEATHER": (0.4, 80, 150),
    "SILK": (0.15, 5, 0.05),
}
BLENDER_FRICTION = 5  # of a collider, by default
LEAST = 1e-3  # Blender allows 0

# The vertex group, the value at a weight of 0, and that at 1.
GROUPS = {
    "stretch": ("vertex_group_structural_stiffness", "tension_stiffness", "tension_stiffness_max"),
    "shear": ("vertex_group_shear_stiffness", "shear_stiffness", "shear_stiffness_max"),
    "bend": ("vertex_group_bending", "bending_stiffness", "bending_stiffness_max"),
}


def _take_fabric(own: Any, theirs: Any) -> None:
    values = np.maximum([theirs.mass, theirs.tension_stiffness, theirs.bending_stiffness], LEAST)
    ratios = {name: values / preset for name, preset in BLENDER_PRESETS.items()}
    own.fabric = min(ratios, key=lambda name: float(np.linalg.norm(np.log(ratios[name]))))
    own.use_custom = not np.allclose(ratios[own.fabric], 1)
    for key, ratio in zip(("density", "stretch", "bend"), ratios[own.fabric]):
        setattr(own, key, (ratio * np.array(getattr(own, key))).tolist())
    for key, names in GROUPS.items():
        group, least, most = (getattr(theirs, name) for name in names)
        setattr(own, f"{key}_group", group)
        if group:
            setattr(own, f"{key}_factor", most / max(least, LEAST))


def _pressure(obj: Any, theirs: Any, depsgraph: Any) -> float:
    """Pa that lift the cloth as Blender's kPa do."""
    with stack.as_input(depsgraph.scene, [obj]):
        depsgraph.update()
        with meshes.evaluated(obj, depsgraph) as mesh:
            area = sum(face.area for face in mesh.polygons) * obj.matrix_world.median_scale**2
            their_density = max(theirs.mass, LEAST) * len(mesh.vertices) / area
    density = obj.tela.density * MATERIAL["density"].unit
    return float(
        1000 * theirs.uniform_pressure_force * theirs.pressure_factor * density / their_density
    )


def _take_colliders(context: Any, collisions: Any) -> None:
    objects = collisions.collection.all_objects if collisions.collection else context.scene.objects
    for other in objects:
        collides = any(modifier.type == "COLLISION" for modifier in other.modifiers)
        if collides and other.tela.role == "NONE" and not stack.cloth_modifier(other):
            other.tela.role = "COLLIDER"
            other.tela.property_unset("collider_friction")
            other.tela.collider_friction *= other.collision.cloth_friction / BLENDER_FRICTION


def _take_shrinking(own: Any, theirs: Any) -> None:
    own.shrink_group = theirs.vertex_group_shrink
    ends = np.array([theirs.shrink_min, theirs.shrink_max if own.shrink_group else 0])
    own.shrink = most = max(ends, key=abs)
    if own.shrink_group and most:
        own.shrink_range = np.maximum(ends / most, 0).tolist()


def _left_out(theirs: Any) -> list[str]:
    weights = theirs.effector_weights
    used = {
        "the weight of gravity": weights.gravity != 1,
        "Speed Multiplier": theirs.time_scale != 1,
        "Internal Springs": theirs.use_internal_springs,
        "Rest Shape Key": theirs.rest_shape_key,
        "Dynamic Mesh": theirs.use_dynamic_mesh,
    }
    return [name for name, is_used in used.items() if is_used]


def take_over(context: Any, obj: Any) -> list[str]:
    """Its colliders too. Returns the settings that tela lacks. The modifier itself stays."""
    modifier, own = stack.cloth_modifier(obj), obj.tela
    theirs = modifier.settings
    own.role = "CLOTH"
    _take_fabric(own, theirs)
    own.pin_group, own.use_seams = theirs.vertex_group_mass, theirs.use_sewing_springs
    _take_shrinking(own, theirs)
    own.pressure = 0
    if theirs.use_pressure:
        own.pressure = _pressure(obj, theirs, context.evaluated_depsgraph_get())
    if modifier.collision_settings.use_collision:
        _take_colliders(context, modifier.collision_settings)
    return _left_out(theirs)
