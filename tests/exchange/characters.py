"""Run by Blender: exports a rigged figure in several ways, and compares tela's playing with its own."""

import sys
from math import radians
from pathlib import Path
from typing import Any

import bpy
import numpy as np

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).parent))
from shot import read_obj, run  # noqa: E402

FRAMES = 6
vars(np).setdefault("bool", bool)  # Blender 3.4's exporter needs a name that NumPy 1.24 lacks


def add_skeleton() -> Any:
    bpy.ops.object.armature_add(enter_editmode=True)
    skeleton = bpy.context.object
    (upper,) = skeleton.data.edit_bones
    upper.name, upper.head, upper.tail = "upper", (0, 0, -0.5), (0, 0, 0)
    lower = skeleton.data.edit_bones.new("lower")
    lower.head, lower.tail, lower.parent, lower.roll = (0, 0, 0), (0, 0.1, 0.5), upper, 0.4
    bpy.ops.object.mode_set(mode="OBJECT")
    return skeleton


def add_limb(skeleton: Any) -> Any:
    """Flat shading, UV seams and two materials all make an exporter split its vertices."""
    bpy.ops.mesh.primitive_uv_sphere_add(segments=8, ring_count=6, radius=0.5)
    limb = bpy.context.object
    limb.name, limb.parent = "limb", skeleton
    for name in ("skin", "glove"):
        limb.data.materials.append(bpy.data.materials.new(name))
    for face in limb.data.polygons:
        face.material_index = face.center.z > 0.25
    groups = [limb.vertex_groups.new(name=name) for name in ("upper", "lower")]
    for vertex in limb.data.vertices:
        groups[0].add([vertex.index], 0.5 - vertex.co.z, "REPLACE")
        groups[1].add([vertex.index], 0.5 + vertex.co.z, "REPLACE")
    limb.modifiers.new("skin", "ARMATURE").object = skeleton
    return limb


def add_figure(with_shape_key: bool) -> list[Any]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.frame_end = FRAMES + 1
    skeleton = add_skeleton()
    limb = add_limb(skeleton)
    skeleton.location, skeleton.rotation_euler.z, skeleton.scale = (1, 2, 3), 0.3, (0.8,) * 3
    bpy.ops.mesh.primitive_cube_add(size=0.1, location=(0.2, 0.1, 0))
    ring = bpy.context.object
    ring.parent, ring.parent_type, ring.parent_bone = skeleton, "BONE", "lower"
    if with_shape_key:
        limb.shape_key_add()
        for point in limb.shape_key_add(name="swell").data:
            point.co.x *= 1.5
    for frame in range(FRAMES + 1):
        for bone, degrees in zip(skeleton.pose.bones, (7, -25)):
            bone.rotation_mode = "XYZ"
            bone.rotation_euler = (radians(degrees * frame), 0.1 * frame, 0)
            bone.location.y = 0.02 * frame
            for channel in ("rotation_euler", "location"):
                bone.keyframe_insert(channel, frame=frame + 1)
        if with_shape_key:
            limb.data.shape_keys.key_blocks["swell"].value = frame / FRAMES
            limb.data.shape_keys.key_blocks["swell"].keyframe_insert("value", frame=frame + 1)
    skeleton.animation_data.action.name = "Wave"
    return [limb, ring]


def played(things: list[Any], frame: int) -> Any:
    """With Y up."""
    bpy.context.scene.frame_set(frame + 1)
    graph = bpy.context.evaluated_depsgraph_get()
    shown = [thing.evaluated_get(graph) for thing in things]
    points = [t.matrix_world @ v.co for t in shown for v in t.data.vertices]
    return np.array([(p.x, p.z, -p.y) for p in points])


def scene_with(collider: dict[str, Any]) -> dict[str, Any]:
    return {
        "time": {"fps": 24, "frames": FRAMES},
        "output": {"colliders": True},
        "cloths": [{"grid": {"size": 0.1, "particles": 2}, "translate": [9, 0, 0]}],
        "colliders": [collider],
    }


def compare(things: list[Any], path: str, **keys: Any) -> None:
    out = run(path.replace(".", "_"), "obj", scene_with({"mesh": path, **keys}))
    for frame in range(FRAMES + 1):
        ours = np.array(read_obj(out / f"collider_{frame:05}.obj")[0].points)
        theirs = played(things, frame)
        assert ours.shape == theirs.shape, f"{path}: {len(ours)} vertices, not {len(theirs)}"
        error = np.linalg.norm(ours[:, None] - theirs[None], axis=2).min(axis=0).max()
        assert error < 2e-5, f"{path}: off by {error} m in frame {frame}"


def export_and_compare() -> None:
    things = add_figure(with_shape_key=False)
    bpy.ops.export_scene.gltf(filepath="a.glb")
    compare(things, "a.glb")
    bpy.ops.export_scene.fbx(filepath="a.fbx", bake_anim_simplify_factor=0)
    compare(things, "a.fbx", animation="Wave")
    bpy.ops.export_scene.fbx(
        filepath="b.FBX",
        axis_up="Z",
        axis_forward="Y",
        apply_scale_options="FBX_SCALE_ALL",
        bake_anim_simplify_factor=0,
    )
    compare(things, "b.FBX", animation="Wave")


def compare_with_shape_key() -> None:
    things = add_figure(with_shape_key=True)
    bpy.ops.export_scene.gltf(filepath=str(Path("c.gltf").resolve()), export_format="GLTF_SEPARATE")
    # From Blender 4.4 the shape key and the skeleton may share an action.
    compare(things, "c.gltf", animation=[action.name for action in bpy.data.actions])
    bpy.ops.export_scene.fbx(
        filepath="c.fbx",
        bake_anim_use_all_actions=False,
        bake_anim_use_nla_strips=False,
        bake_anim_simplify_factor=0,
    )
    compare(things, "c.fbx")


export_and_compare()
compare_with_shape_key()
