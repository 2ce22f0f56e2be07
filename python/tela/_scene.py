"""Scenes in Python's values, as the overrides and mesh files that tela reads."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tela._arrays import floats, indices
from tela._errors import InvalidError

EMPTY = "{}"  # the name of the scene that has nothing in it

Source = str | os.PathLike[str] | Mapping[str, Any]


@dataclass
class Mesh:
    """Any object with `vertices` and `faces` will do in its place."""

    vertices: ArrayLike  # (n, 3)
    faces: Any  # polygons, each a list of indices into those
    uvs: ArrayLike | None = None  # (n, 2); the warp runs along u


@dataclass(frozen=True)
class ObjText:
    text: str


def obj_text(mesh: Any) -> ObjText:
    vertices = floats(mesh.vertices, "a mesh's vertices", None, 3)
    try:
        faces = [list(face) for face in mesh.faces]
    except TypeError:
        faces = []
    if not faces or min(map(len, faces)) < 3:
        raise InvalidError("a mesh's faces must be polygons, each a list of three or more indices")
    indices([k for face in faces for k in face], "a mesh's faces", len(vertices))
    lines = [f"v {x!r} {y!r} {z!r}" for x, y, z in vertices.tolist()]
    corner = "{0}"
    given = getattr(mesh, "uvs", getattr(getattr(mesh, "visual", None), "uv", None))  # as trimesh's
    if given is not None:
        uvs = floats(given, "a mesh's uvs", len(vertices), 2)
        lines += [f"vt {u!r} {v!r}" for u, v in uvs.tolist()]
        corner = "{0}/{0}"
    lines += ["f " + " ".join(corner.format(int(k) + 1) for k in face) for face in faces]
    return ObjText("\n".join(lines) + "\n")


def frozen(value: Any) -> Any:
    """A copy in JSON's types, but for meshes."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, os.PathLike):
        return os.path.abspath(value)
    if hasattr(value, "vertices") and hasattr(value, "faces"):
        return obj_text(value)
    if isinstance(value, Mapping):
        return {str(key): frozen(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, range)):
        return [frozen(item) for item in value]
    if hasattr(value, "__array__") and np.asarray(value).dtype.kind in "biufU":
        return np.asarray(value).tolist()
    raise InvalidError(f"a scene cannot hold a value of type {type(value).__name__}")


@dataclass
class Scene:
    name: str
    overrides: list[tuple[str, Any]] = field(default_factory=list)

    @classmethod
    def of(cls, source: Source, changes: Mapping[str, Any] | None) -> "Scene":
        """Each cloth and collider of a dict is an override, so that messages name it."""
        name = EMPTY if isinstance(source, Mapping) else os.fspath(source)
        scene = cls(os.path.abspath(name) if name == EMPTY or os.path.isfile(name) else name)
        if not isinstance(changes, Mapping | None):
            raise InvalidError("`set` must be a dict, such as {'cloths.0.material': 'silk'}")
        for key, value in frozen(source).items() if isinstance(source, Mapping) else ():
            if key in ("cloths", "colliders") and isinstance(value, list):
                scene.overrides += [(f"{key}.{k}", item) for k, item in enumerate(value)]
            elif value is not None:
                scene.overrides.append((key, value))
        scene.overrides += frozen(changes or {}).items()
        return scene

    def assignments(self, folder: str) -> Iterator[tuple[str, str]]:
        """Each key, and its KEY=VALUE. The meshes are written to `folder`."""
        written: list[Path] = []

        def write(mesh: ObjText) -> str:
            written.append(Path(folder, f"mesh{len(written)}.obj"))
            written[-1].write_text(mesh.text)
            return str(written[-1])

        for key, value in self.overrides:
            yield key, f"{key}={json.dumps(value, default=write, ensure_ascii=False)}"


def alone(scene: Scene, kind: str, item: dict[str, Any]) -> Scene:
    """The least scene in which a cloth or collider can be checked, as number 0."""
    if isinstance(item.get("pins"), list):  # a collider may come later
        item = item | {
            "pins": [p for p in item["pins"] if not isinstance(p, dict) or "attach" not in p]
        }
    parts = {"cloths.0": {"grid": {"size": 1, "particles": 2}}, f"{kind}.0": item}
    name = os.path.join(os.path.dirname(scene.name), EMPTY)
    return Scene(os.path.abspath(name), [("solver.backend", "openmp"), *parts.items()])


def without_empty_name(message: str) -> str:
    return re.sub(r"^(/|\w:|\\\\).*?\{\}(:1)?: ", "", message)
