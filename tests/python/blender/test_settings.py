"""What Blender's scene means to the cloth."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from numpy.testing import assert_allclose, assert_array_equal
from props import SIDE, ball, finish, group, key, pin_edge, points, said, sheet

ASSETS = Path(__file__).parents[3] / "assets"


@pytest.mark.parametrize("unit, gravity", [(1, -9.81), (0.01, -9.81), (0.01, -981), (10, -9.81)])
def test_it_falls_as_on_earth_in_any_unit_transform_and_rate(scene, unit, gravity):
    scene.unit_settings.scale_length, scene.gravity.z, scene.tela.drag = unit, gravity, 0
    scene.render.fps, scene.render.fps_base = 30, 1.001
    scene.frame_start, scene.frame_end = 101, 116
    obj = sheet(size=1 / unit, location=(3, 2, 1), rotation=(0.3, 0.2, 1))
    obj.scale = -2, 0.5, 3
    key(
        obj, "rotation_euler", (101, (0.3, 0.2, 1)), (116, (1, 0, 0))
    )  # which carries no free cloth
    start = points(obj, 101)
    bpy.ops.tela.bake()
    fall = 9.81 * (15 * 1.001 / 30) ** 2 / 2
    assert_allclose((points(obj, 116) - start) * unit, [(0, 0, -fall)] * SIDE**2, atol=0.01 * fall)


def test_keys_on_gravity_and_on_the_pins_act_in_their_frames(scene):
    obj = sheet()
    pinned, start = pin_edge(obj), points(obj, 1)
    key(scene, "use_gravity", (1, False), (4, True))
    key(obj.tela, "use_pin", (1, True), (8, False))
    bpy.ops.tela.bake()
    assert_allclose(points(obj, 3), start, atol=1e-6)
    assert points(obj, 8)[:, 2].min() < -0.05
    assert_allclose(points(obj, 8)[pinned], start[pinned], atol=1e-6)
    assert points(obj, 12)[pinned, 2].max() < -0.03


def test_keyed_shrinking_shortens_it_by_its_group(scene):
    scene.use_gravity, scene.frame_end = False, 24
    obj = sheet()
    group(obj, "Half", lambda x: True, 0.5)
    obj.tela.shrink_group = "Half"
    key(obj.tela, "shrink", (1, 0), (12, 0.2))
    bpy.ops.tela.bake()
    assert_allclose(np.ptp(points(obj, 24), axis=0)[:2], 0.9, rtol=0.01)


def test_a_hidden_collider_with_a_shape_key_lifts_it(scene):
    scene.frame_end = 30
    obj, lifter = sheet(location=(0, 0, 0.31)), ball()
    lifter.shape_key_add()
    raised = lifter.shape_key_add()
    for vertex in raised.data:
        vertex.co.z += 0.2
    key(raised, "value", (1, 0), (24, 1))
    lifter.tela.collider_friction, lifter.hide_viewport = 1, True
    bpy.ops.tela.bake()
    assert lifter.hide_viewport
    assert points(obj, 30)[SIDE**2 // 2, 2] == pytest.approx(0.5, abs=0.02)


def test_keys_and_drivers_on_visibility_change_nothing(scene):
    obj, lifter = sheet(location=(0, 0, 0.31)), ball()
    finish(obj)
    key(lifter, "location", (1, (0, 0, 0)), (12, (0, 0, 0.2)))
    bpy.ops.tela.bake()
    plain = points(obj, 12)
    key(lifter, "hide_viewport", (1, False), (3, True))
    key(obj.modifiers["Solidify"], "show_viewport", (1, False), (3, True))
    obj.modifiers["Subdivision"].driver_add("show_viewport").driver.expression = "1"
    bpy.ops.tela.bake()
    assert_array_equal(points(obj, 12), plain)
    assert lifter.hide_viewport


def test_what_is_probably_not_meant_gets_a_warning():
    obj = sheet()
    obj.tela.pin_group, obj.tela.after = obj.vertex_groups.new().name, "Solidify"
    finish(obj)
    bpy.ops.object.effector_add(type="WIND")
    bpy.context.scene.frame_end = 1
    bpy.ops.tela.bake()
    text = " ".join(warning.text for warning in said("WARNING"))
    assert all(words in text for words in ("no weight", "two sheets", "and render", "force field"))


def test_an_ignored_group_is_not_felt():
    obj, below = sheet(location=(0, 0, 0.31)), ball()
    group(below, "Top", lambda x: x.z > -0.29)
    below.tela.ignore_group = "Top"
    bpy.ops.tela.bake()
    assert points(obj, 12)[:, 2].max() < 0


def test_pressure_fills_a_mirrored_ball(scene):
    scene.use_gravity = False
    obj = ball()
    obj.scale.x = -1
    obj.tela.role, obj.tela.fabric, obj.tela.pressure = "CLOTH", "JERSEY", 50
    bpy.ops.tela.bake()
    assert np.linalg.norm(points(obj, 12), axis=1).min() > 0.301


def test_an_adjusted_fabric_starts_as_its_preset_and_a_group_stiffens_it():
    obj = sheet(size=0.1)
    obj.tela.fabric, obj.tela.pin_group = "DENIM", "Half"
    group(obj, "Half", lambda x: x.y > -0.001)
    bpy.ops.tela.bake()
    preset = points(obj, 12)
    obj.tela.use_custom = True
    bpy.ops.tela.bake()
    assert_array_equal(points(obj, 12), preset)
    group(obj, "All", lambda x: True)
    obj.tela.bend_group, obj.tela.bend_factor = "All", 100
    bpy.ops.tela.bake()
    assert points(obj, 12)[:, 2].min() > preset[:, 2].min() / 5


def test_a_marker_makes_a_jump_a_cut(scene):
    obj = sheet()
    pin_edge(obj)
    bpy.ops.tela.bake()
    still = points(obj, 12)
    key(obj, "location", (5, (0, 0, 0)), (6, (20, 0, 0)))
    scene.timeline_markers.new("Cut", frame=6)
    bpy.ops.tela.bake()
    assert_allclose(points(obj, 12) - (20, 0, 0), still, atol=1e-3)


def test_a_mirror_modifier_is_simulated_and_after_modifier_overrules(scene):
    obj = sheet()
    obj.data.transform(Matrix.Translation((0.5, 0, 0)))
    obj.modifiers.new("Mirror", "MIRROR")
    finish(obj)
    for after, place in ("", 1), ("Subdivision", 2):
        obj.tela.after = after
        bpy.ops.tela.bake()
        assert obj.modifiers[place].type == "MESH_CACHE"
        assert points(obj, 12)[:, 2].max() < -0.3


def test_a_cloth_modifier_is_taken_over_and_comes_back():
    obj, floor = sheet(location=(0, 0, 0.4)), ball()
    pinned = pin_edge(obj)
    obj.tela.role = floor.tela.role = "NONE"
    obj.tela.pin_group = ""
    floor.modifiers.new("Collision", "COLLISION")
    cloth = obj.modifiers.new("Cloth", "CLOTH")
    theirs = cloth.settings
    theirs.mass, theirs.tension_stiffness, theirs.bending_stiffness = 1, 40, 20
    theirs.vertex_group_mass, cloth.show_render = "Edge", False
    theirs.vertex_group_shrink, theirs.shrink_min, theirs.shrink_max = "Edge", 0.1, 0.2
    bpy.context.view_layer.objects.active = obj
    bpy.ops.tela.take_over()
    from tela._extension import presets

    assert (obj.tela.role, obj.tela.fabric, floor.tela.role) == ("CLOTH", "DENIM", "COLLIDER")
    assert (obj.tela.shrink, *obj.tela.shrink_range) == pytest.approx((0.2, 0.5, 1))
    assert obj.tela.bend[0] == pytest.approx(2e6 * presets()["denim"]["bend"][0])
    bpy.ops.tela.bake()
    assert not cloth.show_viewport
    assert_allclose(points(obj, 12)[pinned, 2], 0.4, atol=1e-6)
    obj.modifiers.remove(obj.modifiers["tela Bake"])
    bpy.ops.tela.bake()
    bpy.ops.tela.free()
    assert (cloth.show_viewport, cloth.show_render) == (True, False)


def test_a_pattern_is_imported_and_worn(scene):
    scene.frame_end = 2
    bpy.ops.wm.obj_import(filepath=str(ASSETS / "meshes" / "walker.obj"))
    bpy.context.object.tela.role = "COLLIDER"
    bpy.ops.tela.import_pattern(filepath=str(ASSETS / "patterns" / "blouse.json"), edge=4)
    obj = bpy.context.object
    assert len(obj.vertex_groups) > 3 and obj.data.uv_layers
    bpy.ops.tela.bake()
    worn = points(obj, 2)
    stitches = np.array([edge.vertices[:] for edge in obj.data.edges if edge.is_loose])
    assert len(stitches) > 50 and not said("WARNING")
    assert_allclose(worn[stitches[:, 0]], worn[stitches[:, 1]], atol=0.002)
    assert 1.35 < worn[:, 2].max() < 1.6


def test_a_bad_pattern_is_refused():
    Path("bad.json").write_text("{}")
    with pytest.raises(RuntimeError, match="bad.json"):
        bpy.ops.tela.import_pattern(filepath="bad.json")
    assert not bpy.data.objects


def test_a_marked_fold_is_pressed_to_its_angle(scene):
    scene.use_gravity, scene.frame_end, scene.tela.settle = False, 1, 2
    obj = sheet(size=0.1)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    bpy.ops.object.mode_set(mode="OBJECT")
    for vertex in obj.data.vertices:
        vertex.select = abs(vertex.co.x) < 1e-6
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.tela.mark_fold(angle=np.pi / 2)
    bpy.ops.tela.bake()
    left, middle, right = points(obj, 1)[[0, SIDE // 2, SIDE - 1]]
    assert np.dot(left - middle, right - middle) == pytest.approx(0, abs=0.1 * 0.05**2)
