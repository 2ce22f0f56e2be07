"""`object.tela` and `scene.tela`. Their values are in real units, whatever the scene's unit scale."""

# mypy: allow-subclassing-any

import math
from typing import Any, NamedTuple

import numpy as np
from bpy.props import (
    BoolProperty,
    BoolVectorProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Object, PropertyGroup

from tela._extension import presets

PRESETS = presets()
OVERRIDABLE = {"LIBRARY_OVERRIDABLE"}


class Quantity(NamedTuple):
    label: str
    unit: float  # of the panel's value, in SI
    about: str
    most: float = math.inf


MATERIAL = {
    "density": Quantity("Weight (g/m²)", 1e-3, "Mass per area"),
    "thickness": Quantity("Thickness (mm)", 1e-3, "The gap between two layers at rest"),
    "stretch": Quantity("Stretch (N/m)", 1, "Stiffness along the warp, which follows U, and weft"),
    "shear": Quantity("Shear (N/m)", 1, "Stiffness on the bias"),
    "bend": Quantity("Bending (µN m)", 1e-6, "Rigidity along the warp and the weft"),
    "damping": Quantity("Damping (ms)", 1e-3, "It never slows rigid motion"),
    "friction": Quantity("Self Friction", 1, "Between cloth and cloth"),
    "stiffening": Quantity(
        "Stiffening (%)", 0.01, "The strain at which threads pull twice as hard"
    ),
    "shear_stiffening": Quantity("Shear Stiffening (%)", 0.01, "Likewise on the bias; 0 is linear"),
    "strain_limit": Quantity("Strain Limit (%)", 0.01, "Along the threads; 0 for none", 100),
    "hysteresis": Quantity("Hysteresis (%)", 0.01, "Work that is lost to inner friction", 100),
    "yield_curvature": Quantity("Crease At (1/m)", 1, "Bending past this stays; 0 for never"),
}

# Those that a vertex group can scale.
MAPS = {"density": "Weight", "stretch": "Stretch", "shear": "Shear", "bend": "Bending"}


def fixed(kind: Any, name: str, about: str, **options: Any) -> Any:
    """A property that takes no keyframes."""
    return kind(name=name, description=about, options=set(), override=OVERRIDABLE, **options)


def keyable(kind: Any, name: str, about: str, **options: Any) -> Any:
    return kind(name=name, description=about, override=OVERRIDABLE, **options)


def _in_panel_units(fabric: str, key: str) -> Any:
    return (np.array(PRESETS[fabric.lower()][key]) / MATERIAL[key].unit).tolist()


def _material_property(key: str) -> Any:
    quantity, default = MATERIAL[key], _in_panel_units("cotton", key)
    options = {"default": default, "min": 0, "max": quantity.most}
    if isinstance(default, list):
        return fixed(FloatVectorProperty, quantity.label, quantity.about, size=2, **options)
    return fixed(FloatProperty, quantity.label, quantity.about, **options)


def take_preset(settings: Any, _context: Any = None) -> None:
    for key in MATERIAL:
        setattr(settings, key, _in_panel_units(settings.fabric, key))


def _is_collider(_settings: Any, other: Any) -> bool:
    return bool(other.tela.role == "COLLIDER")


ROLES = [
    ("NONE", "None", "tela passes over this object", "X", 0),
    ("CLOTH", "Cloth", "It is simulated", "MOD_CLOTH", 1),
    ("COLLIDER", "Collider", "Cloth rests on it, and is pushed by it", "MOD_PHYSICS", 2),
]
FABRICS = [(name.upper(), name.title(), "", k) for k, name in enumerate(PRESETS)]
RESTS = [
    ("SHAPE", "Mesh", "The mesh as it is in the first frame", 0),
    ("PATTERN", "UV Map", "Flat, with the lengths of the active UV map", 1),
]
BACKENDS = [
    ("AUTO", "Automatic", "A GPU for a large scene, if there is one", 0),
    ("OPENMP", "CPU", "", 1),
    ("CUDA", "CUDA", "", 2),
    ("OPENCL", "OpenCL", "", 3),
]

CLOTH = {
    "fabric": fixed(
        EnumProperty, "Fabric", "A preset", items=FABRICS, default="COTTON", update=take_preset
    ),
    "use_custom": fixed(BoolProperty, "Adjust Fabric", "Change the preset's values"),
    **{key: _material_property(key) for key in MATERIAL},
    "after": fixed(
        StringProperty,
        "After Modifier",
        "The last modifier that shapes the cloth; the rest act on the result. By default it comes "
        "before those that finish a surface, such as Subdivision Surface and Solidify",
    ),
    "rest": fixed(EnumProperty, "Rest Shape", "Where nothing is strained", items=RESTS),
    "use_seams": fixed(BoolProperty, "Sew Loose Edges", "Each is a stitch", default=True),
    "use_weld": fixed(BoolProperty, "Weld Borders", "Join those that coincide", default=True),
    "layer": fixed(IntProperty, "Layer", "A higher one is worn outside a lower", min=0, max=100),
    "shrink": keyable(
        FloatProperty, "Shrink", "The share by which it shortens; below 0 it grows", min=-1, max=0.9
    ),
    "shrink_group": fixed(StringProperty, "Shrink Group", "Its weights scale the shrinking"),
    "shrink_range": fixed(
        FloatVectorProperty,
        "Range",
        "The share of the shrinking at weights of 0 and 1",
        size=2,
        default=(0, 1),
        min=0,
    ),
    "pressure": keyable(FloatProperty, "Pressure (Pa)", "Along the normals"),
    "use_sealed": fixed(BoolProperty, "Sealed", "It keeps the air that it has after settling"),
    **{f"{key}_group": fixed(StringProperty, MAPS[key], "A vertex group") for key in MAPS},
    **{
        f"{key}_factor": fixed(FloatProperty, "Factor", "At a weight of 1", default=10, min=0)
        for key in MAPS
    },
}

PINS = {
    "pin_group": fixed(StringProperty, "Pin Group", "A weight of 1 holds exactly, and less softly"),
    "use_pin": keyable(BoolProperty, "Hold", "Key it to take hold or let go", default=True),
    "attach": fixed(
        PointerProperty,
        "Attach To",
        "Pins follow this collider's surface, and not the cloth's own animation",
        type=Object,
        poll=_is_collider,
    ),
    "max_distance": fixed(
        FloatProperty,
        "Max Distance (cm)",
        "Every vertex stays this near to its animated place; 0 for no limit",
        min=0,
    ),
}

COLLIDER = {
    "collider_friction": keyable(FloatProperty, "Friction", "With cloth", default=0.4, min=0),
    "offset": fixed(FloatProperty, "Offset (mm)", "An extra gap", min=0),
    "ignore_group": fixed(StringProperty, "Ignore Group", "Cloth does not feel its faces"),
}


class TelaObject(PropertyGroup):
    __annotations__ = {
        "role": fixed(EnumProperty, "Role", "Its part in a bake", items=ROLES),
        **CLOTH,
        **PINS,
        **COLLIDER,
        # A bake has turned its Cloth modifier off, which was on in the viewport and in renders so.
        "replaces_cloth": BoolProperty(options={"HIDDEN"}, override=OVERRIDABLE),
        "cloth_was_shown": BoolVectorProperty(size=2, options={"HIDDEN"}, override=OVERRIDABLE),
    }


class TelaMessage(PropertyGroup):
    __annotations__ = {
        "text": StringProperty(),
        "kind": EnumProperty(items=[(kind, kind, "") for kind in ("INFO", "WARNING", "ERROR")]),
        "object": StringProperty(),  # its name, or empty
        "frame": IntProperty(),
        "vertex": IntProperty(default=-1),  # the nearest to the place, if there is one
        "location": FloatVectorProperty(),
    }


class TelaScene(PropertyGroup):
    __annotations__ = {
        "sew": fixed(
            FloatProperty,
            "Sewing (s)",
            "Before the first frame, for seams to shut",
            default=1,
            min=0,
        ),
        "settle": fixed(FloatProperty, "Settling (s)", "Then, for the cloth to hang", min=0),
        "substeps": fixed(IntProperty, "Least Steps", "In a frame; 0 leaves it to tela", min=0),
        "use_self_contact": fixed(BoolProperty, "Self Collision", "Of all cloth", default=True),
        "backend": fixed(EnumProperty, "Device", "What simulates", items=BACKENDS),
        "wind": keyable(FloatVectorProperty, "Wind (m/s)", "The air's velocity", subtype="XYZ"),
        "gusts": fixed(FloatProperty, "Gusts", "How far the wind varies in time", min=0, max=1),
        "turbulence": fixed(FloatProperty, "Turbulence", "And from place to place", min=0, max=1),
        "lift": fixed(FloatProperty, "Lift", "1 gives a plate's, which makes a flag fly", min=0),
        "drag": fixed(FloatProperty, "Drag", "The air's drag coefficient", default=1, min=0),
        "outcome": StringProperty(options={"HIDDEN"}),  # of the last bake; empty if there is none
        "can_continue": BoolProperty(options={"HIDDEN"}),
        "messages": CollectionProperty(type=TelaMessage),
    }


CLASSES: list[Any] = [TelaObject, TelaMessage, TelaScene]
