"""Things to bake, made as a user would."""

import subprocess
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix

SIDE = 9  # vertices


def program(*arguments):
    from tela._extension import program

    subprocess.run([program(), *map(str, arguments), "--quiet"], check=True)


def save(name="shot.blend"):
    bpy.ops.wm.save_as_mainfile(filepath=str(Path(name).absolute()))


def reopen(name="shot.blend"):
    bpy.ops.wm.open_mainfile(filepath=str(Path(name).absolute()))


def points(obj, frame):
    """Evaluated, in the world."""
    bpy.context.scene.frame_set(frame)
    copy = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([copy.matrix_world @ vertex.co for vertex in copy.data.vertices])


def group(obj, name, chosen, weight=1.0):
    vertices = [v.index for v in obj.data.vertices if chosen(v.co)]
    obj.vertex_groups.new(name=name).add(vertices, weight, "REPLACE")
    return vertices


def key(owner, name, *pairs):
    for frame, value in pairs:
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def sheet(name="Sheet", size=1.0, **placement):
    cuts = {"x_subdivisions": SIDE - 1, "y_subdivisions": SIDE - 1}
    bpy.ops.mesh.primitive_grid_add(size=size, **cuts, **placement)
    obj = bpy.context.object
    obj.name, obj.tela.role = name, "CLOTH"
    return obj


def pin_edge(obj):
    edge = max(v.co.y for v in obj.data.vertices)
    obj.tela.pin_group = "Edge"
    return group(obj, "Edge", lambda x: x.y > 0.99 * edge)


def ball(radius=0.3, **placement):
    bpy.ops.mesh.primitive_uv_sphere_add(segments=16, ring_count=8, radius=radius, **placement)
    bpy.context.object.tela.role = "COLLIDER"
    return bpy.context.object


def caped_figure():
    """It bows while its rig walks. The cape is pinned by its top row, and is then thickened."""
    bpy.ops.object.armature_add(location=(0, 0, 0.5))
    rig = bpy.context.object
    bone = rig.pose.bones[0]
    bone.rotation_mode = "XYZ"
    key(bone, "rotation_euler", (1, (0, 0, 0)), (12, (0.5, 0, 0)))
    body = ball(0.2)
    body.data.transform(Matrix.Translation((0, 0, 1)) @ Matrix.Diagonal((1, 1, 2.5, 1)))
    cape = sheet("Cape", 0.8, location=(0, 0.23, 1), rotation=(np.pi / 2, 0, 0))
    pinned = pin_edge(cape)
    for obj in body, cape:
        obj.parent, obj.matrix_parent_inverse = rig, rig.matrix_world.inverted()
        group(obj, bone.name, lambda x: True)
        obj.modifiers.new("Armature", "ARMATURE").object = rig
    key(rig, "location", (1, (0, 0, 0.5)), (12, (0, -0.3, 0.5)))
    return cape, pinned


def finish(obj):
    obj.modifiers.new("Subdivision", "SUBSURF")
    obj.modifiers.new("Solidify", "SOLIDIFY")


def frame_of_run(folder, frame):
    """An OBJ frame of the program's, with Z up."""
    lines = Path(folder, f"frame_{frame:05}.obj").read_text().splitlines()
    x, y, z = np.array([line.split()[1:] for line in lines if line[:2] == "v "], float).T
    return np.stack([x, -z, y], axis=1)


def said(kind):
    return [m for m in bpy.context.scene.tela.messages if m.kind == kind]
