"""A cloth or a collider of a shot: its files, and its item in the scene file."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tela import InvalidError

from . import meshes, pc2
from .settings import MAPS, MATERIAL
from .space import Array, transform

Item = dict[str, Any]


def typed(value: Any) -> Any:
    """A 32-bit float, or an array of them, as it was typed."""
    return [typed(x) for x in value] if np.ndim(value) else float(f"{value:.6g}") + 0.0


def keyed(values: Sequence[Any], fps: float) -> Any:
    """A value for each frame, as one value or as the keys between which it changes."""
    each = typed(values)
    turns = [k for k, v in enumerate(each) if any(v != x for x in each[max(k - 1, 0) : k + 2])]
    return {"keys": [{"time": k / fps, "value": each[k]} for k in turns]} if turns else each[0]


class Part:
    """It is made in the first frame, and then samples each. It keeps nothing that Undo may free."""

    KEYABLE: tuple[str, ...]

    def __init__(self, obj: Any, name: str, folder: Path, known_as: str) -> None:
        """Its files go to `folder`, and the scene file will find them under `known_as`."""
        self.object_name: str = obj.name
        self.name, self._folder, self._known_as = name, folder, known_as
        self.item: Item = {"name": name, "mesh": self._reference(".obj")}
        self.samples: dict[str, list[Any]] = {key: [] for key in self.KEYABLE}
        self.matrices: list[Array] = []  # from the object's space to the shot's
        self.start: Array = np.empty((0, 3))
        self.warnings: list[str] = []
        self.moves = False
        self.needs_motion = True

    def _file(self, suffix: str) -> Path:
        return self._folder / (self.name + suffix)

    def _reference(self, suffix: str) -> str:
        return f"{self._known_as}/{self.name}{suffix}"

    def _write_mesh(self, mesh: Any, **options: Any) -> None:
        is_mirrored = bool(np.linalg.det(self.matrices[0]) < 0)
        meshes.write_obj(self._file(".obj"), mesh, self.start, is_mirrored=is_mirrored, **options)

    def describe(self, obj: Any, mesh: Any) -> None:
        raise NotImplementedError

    def finish(self, obj: Any, names: dict[str, str], fps: float) -> None:
        raise NotImplementedError

    def sample(self, obj: Any, depsgraph: Any, to_shot: Array, frame_count: int) -> None:
        copy, is_first = obj.evaluated_get(depsgraph), not self.matrices
        self.matrices.append(to_shot @ np.array(copy.matrix_world))
        for key, values in self.samples.items():
            values.append(getattr(copy.tela, key))
        with meshes.evaluated(obj, depsgraph, with_all_layers=is_first) as mesh:
            points = transform(self.matrices[-1], meshes.positions(mesh)).astype(np.float32)
            if not np.isfinite(points).all():
                raise InvalidError(
                    f"'{obj.name}' has a vertex whose position is no number, in frame "
                    f"{depsgraph.scene.frame_current}; look at its mesh, drivers and modifiers"
                )
            if is_first:
                self.start, self._corners = points, meshes.corners(mesh)
                self.describe(obj, mesh)
            elif len(points) != len(self.start) or not self._has_faces_of(mesh):
                raise InvalidError(
                    f"the mesh of '{obj.name}' has other vertices or faces in frame "
                    f"{depsgraph.scene.frame_current}; put modifiers such as Remesh, Decimate and "
                    "Triangulate before those that move it"
                )
        self.moves |= not np.array_equal(points, self.start)
        if self.needs_motion:
            with self._file(".pc2").open("ab") as file:
                if is_first:
                    pc2.write_header(file, len(points), frame_count)
                pc2.write_frame(file, points)

    def _has_faces_of(self, mesh: Any) -> bool:
        return np.array_equal(meshes.corners(mesh), self._corners)

    def _motion(self, key: str, is_wanted: bool) -> Item:
        if not is_wanted:
            self._file(".pc2").unlink(missing_ok=True)
        return {key: self._reference(".pc2")} if is_wanted else {}


class Collider(Part):
    KEYABLE = ("collider_friction",)

    def describe(self, obj: Any, mesh: Any) -> None:
        group = obj.tela.ignore_group
        ignored = meshes.weights(obj, mesh, group) > 0 if group else None
        self._write_mesh(mesh, ignored=ignored)
        if ignored is not None and any(ignored[list(f.vertices)].all() for f in mesh.polygons):
            self.item["ignore"] = [meshes.IGNORED_GROUP]
        self.item["offset"] = typed(obj.tela.offset / 1000)

    def finish(self, obj: Any, names: dict[str, str], fps: float) -> None:
        self.item["friction"] = keyed(self.samples["collider_friction"], fps)
        self.item |= self._motion("cache", self.moves)


class Cloth(Part):
    KEYABLE = ("shrink", "pressure", "use_pin")

    def _write_values(self, suffix: str, values: Array) -> str:
        self._file(suffix).write_text("".join(f"{value:.6g}\n" for value in values.tolist()))
        return self._reference(suffix)

    def _maps(self, obj: Any, mesh: Any) -> Item:
        maps = {}
        for key in [*MAPS, "shrink"]:
            if group := getattr(obj.tela, f"{key}_group"):
                ends = (
                    (1, getattr(obj.tela, f"{key}_factor"))
                    if key in MAPS
                    else obj.tela.shrink_range
                )
                values = np.interp(meshes.weights(obj, mesh, group), (0, 1), ends)
                maps[key] = self._write_values(f".{key}.txt", values)
        return maps

    def describe(self, obj: Any, mesh: Any) -> None:
        own = obj.tela
        stitches = meshes.loose_edges(mesh) if own.use_seams else None
        self._write_mesh(mesh, uvs=mesh.uv_layers.active, stitches=stitches)
        material = {"preset": own.fabric.lower()}
        for key, quantity in MATERIAL.items() if own.use_custom else ():
            material[key] = typed(np.array(getattr(own, key)) * quantity.unit)
        self.item |= {"material": material, "rest": own.rest.lower(), "weld": own.use_weld}
        self.item |= {"layer": own.layer, "sealed": own.use_sealed}
        self.item |= {"maps": self._maps(obj, mesh), "folds": meshes.folds(mesh)}
        self._weights = np.zeros(len(self.start))
        if own.pin_group:
            self._weights = meshes.weights(obj, mesh, own.pin_group)
            if not self._weights.any():
                self.warnings.append(
                    f"the pin group of '{obj.name}' has no weight, so it holds nothing"
                )
        self.needs_motion = bool(self._weights.any() or own.max_distance)

    def _holds(self, fps: float) -> list[Item]:
        """The start and release of each stretch of frames in which `use_pin` is on."""
        holds, frame, frames = [], 0, self.samples["use_pin"]
        for is_on, stretch in itertools.groupby(frames):
            end = frame + len(list(stretch))
            if is_on:
                holds.append({"start": frame / fps})
                holds[-1] |= {"release": end / fps} if end < len(frames) else {}
            frame = end
        return holds

    def _pins(self, obj: Any, names: dict[str, str], fps: float) -> list[Item]:
        own, holds = obj.tela, self._holds(fps)
        if not self.needs_motion:
            return []
        pin: Item = {"weights": self._write_values(".pin.txt", self._weights)}
        if own.max_distance:
            pin["max_distance"] = typed(own.max_distance / 100)
        else:
            pin["vertices"] = np.flatnonzero(self._weights).tolist()
        if own.attach:
            if own.attach.tela.role != "COLLIDER" or own.attach.name not in names:
                raise InvalidError(
                    f"'{obj.name}' is attached to '{own.attach.name}', which is no collider here; "
                    "make it one, or clear Attach To"
                )
            pin["attach"] = names[own.attach.name]
        starts_late = any(hold["start"] for hold in holds)
        pin |= self._motion("follow", not own.attach and (self.moves or starts_late))
        return [pin | hold for hold in holds]

    def finish(self, obj: Any, names: dict[str, str], fps: float) -> None:
        if not all(np.linalg.det(matrix) for matrix in self.matrices):
            raise InvalidError(f"'{obj.name}' has a scale of 0 on an axis; apply it, or change it")
        self.item |= {key: keyed(self.samples[key], fps) for key in ("shrink", "pressure")}
        self.item["pins"] = self._pins(obj, names, fps)
        if not self.item["shrink"]:  # or else the map would be the shrinking itself
            self.item["maps"].pop("shrink", None)
