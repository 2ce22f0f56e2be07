"""A scene's bake on disk, and the Mesh Cache modifiers that play it without the extension."""

import json
import math
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from tela import Error, InvalidError

from . import pc2, stack
from .parts import Part
from .shot import Shot, file_name
from .space import transform

MODIFIER_NAME = "tela Bake"


def _home(blend: str) -> Path:
    """Until the file is first saved, it is among Blender's temporary files."""
    parent = Path(blend).parent if blend else Path(bpy.app.tempdir)
    return parent / f"tela_{file_name(Path(blend).stem)}"


def folder_of(scene: Any) -> Path:
    return _home(bpy.data.filepath) / file_name(scene.name)


def _file_of(modifier: Any) -> Path:
    return Path(
        os.path.normpath(bpy.path.abspath(modifier.filepath, library=modifier.id_data.library))
    )


def _files_in_use(but_for: Any = None) -> set[Path]:
    """A copy of an object or of a scene plays the same ones."""
    return {_file_of(m) for obj in bpy.data.objects if obj != but_for for m in stack.bakes(obj)}


def _as_stored(file: Path, blend: str) -> str:
    return "//" + file.relative_to(Path(blend).parent).as_posix() if blend else str(file)


def is_missing(obj: Any) -> bool:
    return not all(_file_of(modifier).exists() for modifier in stack.bakes(obj))


# ---- Playing ----


def _remove_bake(obj: Any) -> None:
    for modifier in stack.bakes(obj):
        obj.modifiers.remove(modifier)
    if obj.tela.replaces_cloth and (cloth := stack.cloth_modifier(obj)):
        cloth.show_viewport, cloth.show_render = obj.tela.cloth_was_shown
    obj.tela.replaces_cloth = False


def _add_bake(obj: Any, file: Path, first_frame: int) -> None:
    later, active = stack.later_modifiers(obj), obj.modifiers.active
    if cloth := stack.cloth_modifier(obj):
        obj.tela.replaces_cloth = True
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
    remedy = "export the shot again, and run it with --format pc2"
    for cloth in shot.cloths:
        file = frames_file(folder, cloth)
        if not file.is_file() or not pc2.holds(file, len(cloth.start)):
            raise InvalidError(
                f"{file} is missing, or is not of the {len(cloth.start)} vertices of "
                f"'{cloth.object_name}'; {remedy}"
            )
    try:
        run = json.loads((folder / "run.json").read_bytes())
        fps, frames = run["fps"], run["frames_requested"] + 1
    except (FileNotFoundError, ValueError, KeyError):  # the caches alone will do
        return
    if frames != len(shot.frames) or not math.isclose(fps, shot.fps, rel_tol=1e-6):
        raise InvalidError(f"{folder} has another frame range or rate than the scene; {remedy}")


def _write_cache(file: Path, cloth: Part, frames: Path, count: int) -> None:
    """In the cloth's own space."""
    partial, size = file.with_suffix(".part"), len(cloth.start)
    file.parent.mkdir(parents=True, exist_ok=True)
    with partial.open("wb") as out:
        pc2.write_header(out, size, count)
        for matrix, points in zip(cloth.matrices, pc2.read_frames(frames, size, range(count))):
            pc2.write_frame(out, transform(np.linalg.inv(matrix), points))
    partial.replace(file)


def play(scene: Any, shot: Shot, frames: Path) -> int:
    """Puts a run's frames on the shot's cloths, and returns their count. Others keep their bakes."""
    count = count_frames(shot, frames)
    for cloth in shot.cloths:
        if not (obj := bpy.data.objects.get((cloth.object_name, None))):
            raise Error(f"'{cloth.object_name}' was renamed or deleted during its bake")
        file, taken = folder_of(scene) / (cloth.name + stack.CACHE_SUFFIX), _files_in_use(obj)
        while file in taken:
            file = file.with_name("_" + file.name)
        if count:
            _write_cache(file, cloth, frames_file(frames, cloth), count)
        _remove_bake(obj)
        if count:
            _add_bake(obj, file, shot.frames.start)
    return count


def free(scene: Any, objects: list[Any]) -> None:
    """Files that another .blend file made, or that another object plays, are left."""
    home = _home(bpy.data.filepath)
    folders = {_file_of(modifier).parent for obj in objects for modifier in stack.bakes(obj)}
    for obj in objects:
        _remove_bake(obj)
    in_use = _files_in_use()
    for folder in folders | {folder_of(scene)}:
        if folder.parent != home:
            continue
        for part in filter(Path.exists, [folder / "shot", folder / "run"]):
            shutil.rmtree(part)
        for file in set(folder.glob("*" + stack.CACHE_SUFFIX)) - in_use:
            file.unlink()
        with suppress(OSError):  # they hold something else
            folder.rmdir()
            home.rmdir()


# ---- Saving for the first time ----


def _point_at(blend: str) -> None:
    for obj in bpy.data.objects:
        for modifier in stack.bakes(obj):
            within = Path(*_file_of(modifier).parts[-2:])
            if (_home("") / within).exists():
                modifier.filepath = _as_stored(_home(blend) / within, blend)


def before_saving(blend: str, *_: Any) -> None:
    if blend and not bpy.data.filepath and _files_in_use() and _home("").exists():
        blend = os.path.abspath(blend)
        shutil.copytree(_home(""), _home(blend), dirs_exist_ok=True)
        _point_at(blend)


def after_saving(*_: Any) -> None:
    """If it was only a copy that was saved, or nothing, the open file still has no folder."""
    if not bpy.data.filepath:
        _point_at("")


for _handler in before_saving, after_saving:
    bpy.app.handlers.persistent(_handler)
