"""Simulates a scene with Blender's cloth: blender -b -P blender_cloth.py -- JOB FRAMES_FILE.

programs.py writes the job. Each frame's positions go to the file as floats, and the seconds spent
stepping go to standard output. Y stays up.
"""

import json
import sys
import time
from array import array
from pathlib import Path
from typing import Any

import bpy

COLLIDER_MARGIN = 0.01  # m; with less, the falling sheet tunnels into the sphere
SELF_DISTANCE = 0.003  # m; with less it crosses itself, and with more it is slower

# Blender's Cotton preset. Its vertex mass is kept, since its stiffnesses were chosen for that.
COTTON = {
    "quality": 5,
    "mass": 0.3,
    "tension_stiffness": 15,
    "compression_stiffness": 15,
    "shear_stiffness": 15,
    "bending_stiffness": 0.5,
    "tension_damping": 5,
    "compression_damping": 5,
    "shear_damping": 5,
    "air_damping": 1,
}


def add_cloth(job: dict[str, Any]) -> Any:
    # Quads, because Blender puts its shear springs across those.
    n = job["side"]
    corners = [j * n + i for j in range(n - 1) for i in range(n - 1)]
    mesh = bpy.data.meshes.new("sheet")
    mesh.from_pydata(job["positions"], [], [(k, k + n, k + n + 1, k + 1) for k in corners])
    sheet = bpy.data.objects.new("sheet", mesh)
    bpy.context.scene.collection.objects.link(sheet)

    cloth = sheet.modifiers.new("cloth", "CLOTH")
    cloth.point_cache.frame_end = job["frames"] + 1
    for key, value in COTTON.items():
        setattr(cloth.settings, key, value)
    if job["pins"]:
        sheet.vertex_groups.new(name="pins").add(job["pins"], 1, "REPLACE")
        cloth.settings.vertex_group_mass = "pins"

    contact = cloth.collision_settings
    contact.use_collision = bool(job["spheres"] or job["floors"])
    contact.use_self_collision = job["self_contact"]
    contact.distance_min = 0.001  # the least; the margin is on the colliders
    contact.self_distance_min = SELF_DISTANCE
    return sheet


def make_collider(friction: float) -> None:
    solid = bpy.context.object
    solid.modifiers.new("collision", "COLLISION")
    solid.collision.thickness_outer = COLLIDER_MARGIN
    solid.collision.cloth_friction = 100 * friction


def add_colliders(job: dict[str, Any]) -> None:
    for *centre, radius, friction in job["spheres"]:
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4, radius=radius, location=centre)
        make_collider(friction)
    for height, friction in job["floors"]:
        bpy.ops.mesh.primitive_cube_add(size=10, location=(0, height - 5, 0))
        make_collider(friction)


def positions_of(sheet: Any) -> bytes:
    vertices = sheet.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices
    positions = array("f", [0]) * (3 * len(vertices))
    vertices.foreach_get("co", positions)
    return positions.tobytes()


def main(job_path: str, frames_path: str) -> None:
    job = json.loads(Path(job_path).read_text())
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    # Blender's cloth counts time in frames, and takes a thousandth of the scene's gravity.
    scene.gravity = (0, -job["gravity"] * 1000 / job["fps"] ** 2, 0)
    add_colliders(job)
    sheet = add_cloth(job)

    stepping = 0.0
    with open(frames_path, "wb") as file:
        file.write(positions_of(sheet))
        for frame in range(1, job["frames"] + 1):
            began = time.perf_counter()
            scene.frame_set(frame + 1)
            stepping += time.perf_counter() - began
            file.write(positions_of(sheet))
    print("seconds", stepping)


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1 :])
