"""Blender's scene as a scene file of tela's, with the meshes and caches that it names."""

import json
import os
import re
import tempfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np

from tela import InvalidError

from . import meshes, space, stack
from .parts import Cloth, Collider, Item, Part, keyed, typed
from .space import Array

CUT_MARKER = "cut"
LONGEST_NAME = 100  # bytes
UNSAFE = re.compile(
    r"""[\\/:*?"'<>|%#\x00-\x1f\x7f\x85\u2028\u2029]|^[. ]|[. ]$"""
    r"|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))",  # Windows' devices
    re.IGNORECASE,
)


class Progress(NamedTuple):
    text: str
    share: float
    is_waiting: bool = False  # for another process, so Blender is the user's meanwhile


@dataclass
class Shot:
    path: Path  # of the scene file
    frames: range  # Blender's; the first is tela's frame 0
    fps: float
    to_world: Array
    cloths: list[Part] = field(default_factory=list)
    colliders: list[Part] = field(default_factory=list)
    lines: dict[int, Part] = field(default_factory=dict)  # of the scene file
    warnings: list[str] = field(default_factory=list)


def file_name(name: str) -> str:
    """One that any system takes, and in which tela and Blender see no frame's number. A name that
    has to change ends in its checksum, and so stays distinct."""
    safe = UNSAFE.sub("_", name).encode()[:LONGEST_NAME].decode(errors="ignore")
    return name if safe == name else f"{safe}_{zlib.crc32(name.encode()):08x}"


def _distinct_names(objects: list[Any]) -> dict[str, str]:
    names: dict[str, str] = {}
    for obj in objects:
        name = file_name(obj.name)
        while name.casefold() in map(str.casefold, names.values()):
            name += "_"
        names[obj.name] = name
    return names


def _cast(view_layer: Any) -> list[Any]:
    view_layer.update()
    objects = [obj for obj in view_layer.objects if obj.tela.role != "NONE"]
    for obj in objects:
        is_cloth = obj.tela.role == "CLOTH"
        if obj.type not in ({"MESH"} if is_cloth else meshes.SURFACES):
            raise InvalidError(f"'{obj.name}' is no mesh; convert it, or set its role to None")
        if is_cloth and obj.library:
            raise InvalidError(f"'{obj.name}' is linked; make it local, or a library override")
        if obj.mode == "EDIT":
            bpy.ops.object.mode_set(mode="OBJECT")
    if not any(obj.tela.role == "CLOTH" for obj in objects):
        raise InvalidError("there is no cloth; select a mesh, and choose Cloth in the Physics tab")
    return sorted(objects, key=lambda obj: obj.name)


def _differs_in_renders(modifier: Any, render: Any) -> bool:
    levels = [0, 0]
    if modifier.type in ("SUBSURF", "MULTIRES"):
        levels = [modifier.levels, modifier.render_levels]
    most = render.simplify_subdivision, render.simplify_subdivision_render
    is_simplified = render.use_simplify and min(most) < max(levels)
    return is_simplified or levels[0] != levels[1] or modifier.show_viewport != modifier.show_render


def _cautions(scene: Any, view_layer: Any) -> Iterator[str]:
    for obj in view_layer.objects:
        if obj.field and obj.field.type != "NONE":
            yield f"the force field '{obj.name}' does not act on tela's cloth; use Wind, under Air"
        for modifier in stack.earlier_modifiers(obj) if obj.tela.role == "CLOTH" else ():
            subject = f"the modifier '{modifier.name}' of '{obj.name}'"
            if _differs_in_renders(modifier, scene.render):
                yield (
                    f"{subject} is simplified, or differs between viewport and render, and the "
                    "bake fits only the mesh that the viewport has now; make them the same"
                )
            if modifier.type == "SOLIDIFY" and modifier.show_viewport:
                yield f"{subject} makes two sheets of it; move that last, or set After Modifier"


def _settings(scene: Any, shot: Shot, gravities: list[Array], winds: list[Array]) -> Item:
    own, frames = scene.tela, shot.frames
    marked = {m.frame for m in scene.timeline_markers if m.name.strip().lower() == CUT_MARKER}
    scale = space.gravity_scale(scene, float(np.linalg.norm(gravities, axis=1).max()))
    time = {"fps": shot.fps, "frames": len(frames) - 1, "substeps": own.substeps or "auto"}
    time |= {"sew": typed(own.sew), "settle": typed(own.settle)}
    time["cuts"] = [k / shot.fps for k in range(1, len(frames)) if frames[k] in marked]
    air = {key: typed(getattr(own, key)) for key in ("gusts", "lift", "drag")}
    air |= {"wind": keyed(winds, shot.fps), "turbulence": {"strength": typed(own.turbulence)}}
    return {
        "version": 1,
        "time": time,
        "gravity": keyed([scale * gravity for gravity in gravities], shot.fps),
        "air": air,
        "contact": {"self": own.use_self_contact},
        "solver": {"backend": own.backend.lower()},
        "output": {"mesh": "input"},
    }


def _scene_text(shot: Shot, settings: Item) -> str:
    """A part has a line to itself, by which a message is traced to it."""
    lines = [f"{key}: {json.dumps(value)}" for key, value in settings.items()]
    for key, parts in ("cloths", shot.cloths), ("colliders", shot.colliders):
        lines += [f"{key}:"] if parts else []
        for part in parts:
            item = {key: value for key, value in part.item.items() if value not in ([], {})}
            lines.append(f"  - {json.dumps(item, ensure_ascii=False)}")
            shot.lines[len(lines)] = part
    return "\n".join(lines) + "\n"


@contextmanager
def _returning_to_frame(scene: Any) -> Iterator[None]:
    frame, subframe = scene.frame_current, scene.frame_subframe
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)


def export(scene: Any, view_layer: Any, path: Path) -> Generator[Progress, None, Shot]:
    """The other files go to NAME_files, beside NAME.yaml. None is replaced until all are written."""
    objects = _cast(view_layer)
    names = _distinct_names(objects)
    to_shot = space.world_to_shot(scene)
    frames = range(scene.frame_start, scene.frame_end + 1)
    shot = Shot(path, frames, scene.render.fps / scene.render.fps_base, np.linalg.inv(to_shot))
    shot.warnings += _cautions(scene, view_layer)
    files = path.with_name(f"{file_name(path.stem)}_files")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        parts = []
        for obj in objects:
            kind = Cloth if obj.tela.role == "CLOTH" else Collider
            parts.append(kind(obj, names[obj.name], Path(scratch), files.name))
            (shot.cloths if kind is Cloth else shot.colliders).append(parts[-1])
        gravities, winds = [], []
        with _returning_to_frame(scene), stack.as_input(scene, objects):
            for k, frame in enumerate(frames):
                yield Progress(f"Reading frame {frame}", k / len(frames))
                scene.frame_set(frame)
                depsgraph = view_layer.depsgraph
                now = depsgraph.scene_eval
                gravities.append(space.Y_UP @ np.array(now.gravity) * now.use_gravity)
                winds.append(space.Y_UP @ np.array(now.tela.wind))
                for obj, part in zip(objects, parts):
                    part.sample(obj, depsgraph, to_shot, len(frames))
        for obj, part in zip(objects, parts):
            part.finish(obj, names, shot.fps)
            shot.warnings += part.warnings
        text = _scene_text(shot, _settings(scene, shot, gravities, winds))
        files.mkdir(exist_ok=True)
        for file in Path(scratch).iterdir():
            os.replace(file, files / file.name)
    path.write_text(text, encoding="utf-8")
    return shot
