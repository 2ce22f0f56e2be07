"""A bake's life: made, saved, played, stopped, sent to a farm and deleted."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from props import ball, caped_figure, finish, frame_of_run, key, pin_edge, points, program
from props import reopen, said, save, sheet

PLAY_WITHOUT_TELA = """
import sys
sys.path.append(sys.argv[1])
import bpy, numpy, props
props.reopen("moved/shot.blend")
assert not hasattr(bpy.types.Object, "tela")
numpy.save("played.npy", props.points(bpy.data.objects["Cape"], 12))
"""


def stack(obj):
    return [(m.type, m.show_viewport, m.show_render) for m in obj.modifiers]


def test_a_cape_follows_its_rig_and_plays_the_command_lines_frames(scene):
    cape, pinned = caped_figure()
    rigged = [points(cape, frame) for frame in range(1, 13)]
    save()
    scene.frame_set(5)
    assert bpy.ops.tela.bake() == {"FINISHED"}
    assert scene.frame_current == 5 and not scene.tela.messages
    bpy.ops.tela.export_shot(filepath="farm/cape.yaml")
    program("run", "farm/cape.yaml", "-o", "out")
    save()
    reopen()
    for k, own in enumerate(rigged):
        played = points(bpy.data.objects["Cape"], k + 1)
        assert_allclose(played, frame_of_run("out", k), atol=1e-6)
        assert_allclose(played[pinned], own[pinned], atol=1e-5)
    assert np.abs(played - own).max() > 0.03


def test_later_modifiers_act_on_it_and_it_plays_elsewhere_without_the_extension(tmp_path):
    cape, _ = caped_figure()
    finish(cape)
    before = points(cape, 12)
    bpy.ops.tela.bake()  # before the file has a folder
    assert [m.type for m in cape.modifiers] == ["ARMATURE", "MESH_CACHE", "SUBSURF", "SOLIDIFY"]
    baked = points(cape, 12)
    assert baked.shape == before.shape and np.abs(baked - before).max() > 0.03
    Path("first").mkdir()
    save("first/shot.blend")
    shutil.move("first", "moved")
    bare = os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path)}
    subprocess.run([sys.executable, "-B", "-c", PLAY_WITHOUT_TELA, Path(__file__).parent], env=bare)
    assert_array_equal(np.load("played.npy"), baked)


def test_a_second_bake_starts_from_the_object_and_deleting_restores_it():
    cape, _ = caped_figure()
    finish(cape)
    modifiers, unbaked = stack(cape), points(cape, 9)
    save()
    bpy.ops.tela.bake()
    first = points(cape, 9)
    bpy.ops.tela.bake()
    assert_array_equal(points(cape, 9), first)
    bpy.ops.tela.free()
    assert stack(cape) == modifiers and os.listdir() == ["shot.blend"]
    assert_array_equal(points(cape, 9), unbaked)


def test_a_file_saved_under_another_name_leaves_the_first_ones_cache_alone():
    obj = sheet()
    save("one.blend")
    bpy.ops.tela.bake()
    baked = points(obj, 12)
    save("one.blend")
    save("two.blend")
    assert_array_equal(points(obj, 12), baked)
    obj.tela.fabric = "SILK"
    bpy.ops.tela.bake()
    bpy.ops.tela.free()
    reopen("one.blend")
    assert_array_equal(points(bpy.data.objects["Sheet"], 12), baked)


def test_long_names_stay_distinct_and_a_renamed_scene_keeps_its_bake(scene):
    obj, first, second = sheet(), "v" * 120 + "1.blend", "v" * 120 + "2.blend"
    bpy.ops.tela.bake()
    baked, scene.name = points(obj, 12), "Take: 2"
    save(first)
    save(second)
    bpy.ops.tela.bake()
    bpy.ops.tela.free()
    reopen(first)
    assert_array_equal(points(bpy.data.objects["Sheet"], 12), baked)
    bpy.ops.tela.free()
    assert not any(map(Path.is_dir, Path().iterdir()))


def test_a_baked_copy_keeps_its_frames_and_serves_as_a_collider(scene):
    obj = sheet()
    scene.gravity.z = 1
    bpy.ops.tela.bake()
    risen, floor = points(obj, 12), obj.copy()
    scene.collection.objects.link(floor)
    floor.tela.role, obj.location.z, obj.scale, scene.gravity.z = "COLLIDER", 0.01, [0.5] * 3, -9.81
    bpy.ops.tela.bake()
    assert_allclose(points(obj, 12)[:, 2], risen[:, 2], atol=0.005)
    bpy.ops.tela.free()
    assert risen[0, 2] > 0.05 and not obj.modifiers
    assert_array_equal(points(floor, 12), risen)


def test_a_library_override_keeps_its_settings_and_its_bake(scene):
    sheet().tela.role = "NONE"
    save("library.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(Path("library.blend").absolute()), link=True) as (_, linked):
        linked.objects = ["Sheet"]
    bpy.context.scene.collection.objects.link(linked.objects[0])
    obj = linked.objects[0].override_create(remap_local_usages=True)
    obj.tela.role, obj.tela.fabric, bpy.context.scene.frame_end = "CLOTH", "SILK", 12
    save()
    bpy.ops.tela.bake()
    baked = points(obj, 12)
    save()
    reopen()
    [obj] = bpy.context.scene.objects
    assert obj.tela.fabric == "SILK" and baked[0, 2] < -0.1
    assert_array_equal(points(obj, 12), baked)


def test_an_export_never_replaces_another_kind_of_file():
    sheet()
    save()
    bpy.ops.tela.export_shot(filepath="shot.blend")
    assert Path("shot.blend.yaml").exists()
    reopen()


def test_it_stops_and_goes_on_later_to_the_same_frames(scene):
    from bl_ext.user_default.tela import tasks

    obj = sheet()
    pin_edge(obj)
    key(scene.tela, "wind", (1, (0, 0, 0)), (300, (0, 5, 3)))
    scene.frame_end, scene.tela.substeps = 300, 20
    save()
    bpy.ops.tela.bake()
    whole, stops = [points(obj, 2), points(obj, 300)], 0
    for progress in tasks.bake(scene, bpy.context.view_layer, False, lambda: stops):
        stops |= progress.is_waiting and progress.share > 0.01
    assert scene.tela.can_continue and not scene.tela.messages
    assert_array_equal(points(obj, 2), whole[0])
    save()
    reopen()
    obj = bpy.data.objects["Sheet"]
    obj.tela.fabric = "DENIM"
    with pytest.raises(RuntimeError, match="material.*press Bake"):
        bpy.ops.tela.bake(resume=True)
    obj.tela.fabric = "COTTON"
    bpy.ops.tela.bake(resume=True)
    assert not bpy.context.scene.tela.can_continue and not said("ERROR")
    assert_array_equal(points(obj, 300), whole[1])


def test_a_farms_frames_are_loaded():
    cape, _ = caped_figure()
    bpy.ops.tela.export_shot(filepath="shot #1.yaml")
    program("run", "shot #1.yaml", "-o", "out", "--format", "pc2,obj")
    bpy.ops.tela.load_frames(directory="out")
    assert_allclose(points(cape, 12), frame_of_run("out", 11), atol=1e-6)
    bpy.context.scene.frame_end = 20
    with pytest.raises(RuntimeError, match="another frame range"):
        bpy.ops.tela.load_frames(directory="out")
    cape.modifiers.new("Finer", "SUBSURF").subdivision_type = "SIMPLE"
    with pytest.raises(RuntimeError, match="vertices of 'Cape'"):
        bpy.ops.tela.load_frames(directory="out")


def test_a_warning_selects_its_place(scene):
    scene.frame_start, scene.frame_end = 100, 102
    scene.unit_settings.scale_length = 0.1
    obj = sheet("Veil: d'été/2", 10)
    ball(0.9, location=(2.5, -2.5, 0.1))
    bpy.ops.tela.bake()
    [warning] = said("WARNING")
    assert "crossings" in warning.text and obj.name in warning.text
    bpy.ops.tela.select_place(index=list(scene.tela.messages).index(warning))
    [vertex] = [v for v in obj.data.vertices if v.select]
    assert bpy.context.selected_objects == [obj] and scene.frame_current == 100
    assert_allclose(scene.cursor.location, (2.5, -2.5, 0), atol=1)
    assert (vertex.co - scene.cursor.location).length < 1


def growing_mesh(obj):
    obj.modifiers.new("Build", "BUILD").frame_start = -50


def no_density(obj):
    obj.tela.use_custom, obj.tela.density = True, 0


@pytest.mark.parametrize(
    "spoil, words",
    [
        (lambda obj: setattr(obj.tela, "role", "NONE"), "no cloth"),
        (lambda obj: setattr(obj.tela, "pin_group", "Gone"), "no vertex group 'Gone'"),
        (lambda obj: setattr(obj.tela, "after", "Gone"), "no modifier 'Gone'"),
        (lambda obj: setattr(obj, "scale", (1, 1, 0)), "scale of 0"),
        (growing_mesh, "other vertices or faces in frame"),
        (no_density, "'Sheet': .*density"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_the_last_bake(scene, spoil, words):
    obj = sheet()
    finish(obj)
    save()
    bpy.ops.tela.bake()
    cache = Path(bpy.path.abspath(obj.modifiers[0].filepath))
    spoil(obj)
    modifiers, baked = stack(obj), cache.read_bytes()
    with pytest.raises(RuntimeError, match=words):
        bpy.ops.tela.bake()
    assert len(said("ERROR")) == 1 and scene.frame_current == 1
    assert stack(obj) == modifiers and cache.read_bytes() == baked
