"""A scene's bake on disk, and the Mesh Cache modifiers that play it without the extension."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from tela import InvalidError

from . import pc2, stack
from .parts import Part
from .shot import Shot, file_name
from .space import transform

MODIFIER_NAME = "tela Bake"


def folder_of(scene: Any, blend: str) -> Path:
    """Until the file is first saved, it is among Blender's temporary files."""
    home = Path(blend).parent if blend else Path(bpy.app.tempdir)
    return home / f"tela_{file_name(Path(blend).stem)}" / file_name(scene.name)


def _as_stored(file: Path, blend: str) -> str:
    return "//" + file.relative_to(Path(blend).parent).as_posix() if blend else str(file)


def is_missing(obj: Any) -> bool:
    paths = [bpy.path.abspath(modifier.filepath) for modifier in stack.bakes(obj)]
    return not all(map(os.path.exists, paths))


# ---- Playing ----


def _remove_bake(obj: Any) -> None:
    if obj.library or not stack.bakes(obj):
        return
    for modifier in stack.bakes(obj):
        obj.modifiers.remove(modifier)
    if cloth := stack.cloth_modifier(obj):
        cloth.show_viewport, cloth.show_render = obj.tela.cloth_was_shown


def _add_bake(obj: Any, file: Path, first_frame: int) -> None:
    later, active = stack.later_modifiers(obj), obj.modifiers.active
    if cloth := stack.cloth_modifier(obj):
        obj.tela.cloth_was_shown = cloth.show_viewport, cloth.show_render
        cloth.show_viewport = cloth.show_render = False
    modifier = obj.modifiers.new(MODIFIER_NAME, "MESH_CACHE")
    modifier.cache_format, modifier.frame_start = "PC2", first_frame
    modifier.filepath = _as_stored(file, bpy.data.filepath)
    modifier.show_expanded = False
    place, wanted = (
        obj.modifiers.find(m.name) for m in (modifier, later[0] if later else modifier)
    )
    if wanted < place:
        obj.modifiers.move(place, wanted)
    obj.modifiers.active = active or modifier


def frames_file(folder: Path, cloth: Part) -> Path:
    return folder / f"{cloth.name}.pc2"


def count_frames(shot: Shot, folder: Path) -> int:
    """Those that every cloth has in the folder of a run."""
    counts = [pc2.count_frames(frames_file(folder, c), len(c.start)) for c in shot.cloths]
    return min(*counts, len(shot.frames))


def check_frames(shot: Shot, folder: Path) -> None:
    for cloth in shot.cloths:
        file = frames_file(folder, cloth)
        if not file.is_file() or not pc2.holds(file, len(cloth.start)):
            raise InvalidError(
                f"{file} is missing, or is not of the {len(cloth.start)} vertices of "
                f"'{cloth.object_name}'; export the shot again, and run it with --format pc2"
            )


def play(scene: Any, shot: Shot, frames: Path) -> int:
    """Carries a run's frames into each cloth's own space, and plays them. Returns their count."""
    count, folder = count_frames(shot, frames), folder_of(scene, bpy.data.filepath)
    files = {}
    for cloth in shot.cloths if count else ():
        files[cloth.object_name] = file = folder / (cloth.name + stack.CACHE_SUFFIX)
        partial, size = file.with_suffix(".part"), len(cloth.start)
        folder.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as out:
            pc2.write_header(out, size, count)
            for k, points in enumerate(
                pc2.read_frames(frames_file(frames, cloth), size, range(count))
            ):
                pc2.write_frame(out, transform(np.linalg.inv(cloth.matrices[k]), points))
        partial.replace(file)
    for obj in scene.objects:
        _remove_bake(obj)
        if obj.name in files:
            _add_bake(obj, files[obj.name], shot.frames.start)
    return count


def free(scene: Any) -> None:
    """A cache that another .blend file made is left to that one."""
    for obj in scene.objects:
        _remove_bake(obj)
    folder = folder_of(scene, bpy.data.filepath)
    for name in "shot", "run":
        shutil.rmtree(folder / name, ignore_errors=True)
    for file in folder.glob("*" + stack.CACHE_SUFFIX):
        file.unlink()
    with suppress(OSError):  # they hold something else
        folder.rmdir()
        folder.parent.rmdir()


# ---- Saving for the first time ----


def _point_at(scene: Any, blend: str) -> None:
    for obj in scene.objects:
        for modifier in stack.bakes(obj):
            name = bpy.path.basename(modifier.filepath)
            if (folder_of(scene, "") / name).exists():
                modifier.filepath = _as_stored(folder_of(scene, blend) / name, blend)


def before_saving(blend: str, *_: Any) -> None:
    for scene in bpy.data.scenes if blend and not bpy.data.filepath else ():
        if scene.tela.outcome and folder_of(scene, "").exists():
            blend = os.path.abspath(blend)
            shutil.copytree(folder_of(scene, ""), folder_of(scene, blend), dirs_exist_ok=True)
            _point_at(scene, blend)


def after_saving(*_: Any) -> None:
    """If it was only a copy that was saved, or nothing, the open file still has no folder."""
    for scene in () if bpy.data.filepath else bpy.data.scenes:
        _point_at(scene, "")


for _handler in before_saving, after_saving:
    bpy.app.handlers.persistent(_handler)
