"""The structs and functions of tela.h and binding.c that the package uses."""

import ctypes
import os
from ctypes import c_bool, c_char, c_char_p, c_double, c_int, c_size_t, c_uint32, c_void_p
from pathlib import Path
from typing import Any

NATIVE = Path(__file__).with_name("native")
ON_WINDOWS = os.name == "nt"
PROGRAM = NATIVE / ("tela.exe" if ON_WINDOWS else "tela")
LIBRARY = NATIVE / ("libbinding.dll" if ON_WINDOWS else "libbinding.so")

TELA_INVALID = 1
PROBLEM_BAD_INPUT = 2


def _fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Sized(ctypes.Structure):
    _fields_ = _fields(c_size_t, "size")

    def __init__(self) -> None:
        super().__init__(size=ctypes.sizeof(self))


class Mesh(ctypes.Structure):
    _fields_ = [
        ("positions", c_void_p),
        ("vertex_count", c_uint32),
        ("triangles", c_void_p),
        ("triangle_count", c_uint32),
        ("uvs", c_void_p),
        ("uv_count", c_uint32),
        ("uv_triangles", c_void_p),
    ]


class ClothView(Sized):
    _fields_ = [("mesh", Mesh), ("velocities", c_void_p), ("topology", c_uint32)]


class ColliderView(Sized):
    _fields_ = [("mesh", Mesh)]


class Load(Sized):
    _fields_ = _fields(c_double * 3, "force torque")


class Checkpoint(Sized):
    _fields_ = [("bytes", c_void_p), ("byte_count", c_size_t)]


class PinDef(Sized):
    _fields_ = [
        ("cloth", c_uint32),
        ("vertices", c_void_p),
        ("vertex_count", c_uint32),
        ("keys", c_void_p),
        ("key_count", c_uint32),
        ("has_pivot", c_bool),
        ("pivot", c_double * 3),
        *_fields(c_double, "release stiffness"),
        ("attached", c_bool),
        ("collider", c_uint32),
    ]


class FrameStats(Sized):
    _fields_ = [
        ("frame", c_uint32),
        ("time", c_double),
        *_fields(c_uint32, "particles triangles steps rejected_steps solves solves_not_converged"),
        *_fields(c_uint32, "cg_iterations contacts crossings"),
        ("crossing_place", c_double * 3),
        *_fields(c_double, "evaluate_ms solve_ms contact_ms dlod_ms"),
        *_fields(c_uint32, "lead_in open_stitches"),
        ("sewing", c_bool),
        *_fields(c_double, "kinetic potential elastic peak_strain"),
        *_fields(c_uint32, "steps_not_converged forced_crossings"),
    ]


class Fabric(Sized):
    _fields_ = [
        ("density", c_double),
        ("stretch", c_double * 2),
        ("shear", c_double),
        ("bend", c_double * 2),
        *_fields(c_double, "damping thickness friction"),
        ("stiffening", c_double * 2),
        *_fields(c_double, "shear_stiffening strain_limit hysteresis yield_curvature"),
    ]


class Fold(ctypes.Structure):
    _fields_ = [("vertices", ctypes.POINTER(c_uint32)), ("count", c_uint32), ("angle", c_double)]


class Override(ctypes.Structure):
    _fields_ = _fields(c_char_p, "option assignment")


class Problem(ctypes.Structure):
    _fields_ = [("kind", c_int), ("text", c_char * 2048)]


class Sizes(ctypes.Structure):
    _fields_ = [*_fields(c_uint32, "frames cloths colliders"), ("measures_loads", c_bool)]


library = ctypes.CDLL(str(LIBRARY))  # so each call releases the GIL


def _declare(names: str, result: Any, *arguments: Any) -> None:
    for name in names.split():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments


_declare("binding_create", c_void_p)
_declare("binding_destroy", None, c_void_p)
_declare("binding_problem", ctypes.POINTER(Problem), c_void_p)
_declare("binding_start", c_bool, c_void_p, c_char_p, c_void_p, c_size_t, c_uint32)
_declare("binding_sim", c_void_p, c_void_p)
_declare("binding_get_sizes", Sizes, c_void_p)
_declare("binding_cloth_name binding_collider_name", c_char_p, c_void_p, c_uint32)
_declare("binding_cloth_pins binding_cloth_vertices", c_uint32, c_void_p, c_uint32)
_declare("binding_write_cloth", c_bool, c_void_p, c_uint32, c_char_p, c_char_p)
_declare("binding_cloth_fold", ctypes.POINTER(Fold), c_void_p, c_uint32, c_uint32)
_declare("binding_next_warning", c_char_p, c_void_p, c_void_p)
_declare("binding_advance binding_end_record", c_bool, c_void_p)
_declare("binding_format_name", c_char_p, c_uint32)
_declare("binding_record", c_bool, c_void_p, c_char_p, c_uint32)

_declare("tela_version", c_char_p)
_declare("tela_preset_name", c_char_p, c_uint32)
_declare("tela_fabric_preset", c_bool, c_char_p, c_void_p)
_declare("tela_message", c_char_p, c_void_p)
_declare("tela_init_pin_def", c_bool, c_void_p)
_declare("tela_get_stats tela_save tela_set_wind", c_int, c_void_p, c_void_p)
_declare("tela_restore", c_int, c_void_p, c_char_p, c_size_t)
_declare("tela_add_pin", c_int, c_void_p, c_void_p, c_void_p)
_declare("tela_release_pin", c_int, c_void_p, c_uint32)
_declare(
    "tela_read_cloth tela_read_collider tela_get_collider_transform tela_read_pin_load "
    "tela_read_collider_load tela_move_pin tela_move_collider tela_deform_pin tela_deform_collider",
    c_int,
    c_void_p,
    c_uint32,
    c_void_p,
)
_declare(
    "tela_inspect_cloth tela_inspect_pin tela_pose_pin tela_pose_collider",
    c_int,
    c_void_p,
    c_uint32,
    c_void_p,
    c_void_p,
)


def text(raw: bytes) -> str:
    return raw.decode(errors="replace")


def version() -> str:
    return text(library.tela_version())
