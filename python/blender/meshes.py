"""An object's evaluated mesh, as arrays and as an OBJ file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from tela import InvalidError

from .space import Array

FOLD_ATTRIBUTE = "tela_fold"  # on edges, in degrees
IGNORED_GROUP = "ignored"
SURFACES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}


@contextmanager
def evaluated(obj: Any, depsgraph: Any, *, with_all_layers: bool = False) -> Iterator[Any]:
    copy = obj.evaluated_get(depsgraph)
    try:
        mesh = copy.to_mesh(preserve_all_data_layers=with_all_layers, depsgraph=depsgraph)
        if not mesh or not mesh.polygons:
            raise InvalidError(f"'{obj.name}' has no faces; give it some, or set its role to None")
        yield mesh
    finally:
        copy.to_mesh_clear()


def _column(items: Any, name: str, kind: Any, width: int = 1) -> Array:
    values = np.empty(len(items) * width, kind)
    items.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def positions(mesh: Any) -> Array:
    return _column(mesh.vertices, "co", np.float32, 3)


def corners(mesh: Any) -> Array:
    return _column(mesh.loops, "vertex_index", np.int32)


def edges(mesh: Any) -> Array:
    return _column(mesh.edges, "vertices", np.int32, 2)


def loose_edges(mesh: Any) -> Array:
    used = _column(mesh.loops, "edge_index", np.int32)
    return np.delete(edges(mesh), used, axis=0)


def weights(obj: Any, mesh: Any, name: str) -> Array:
    if name not in obj.vertex_groups:
        raise InvalidError(f"'{obj.name}' has no vertex group '{name}'; choose another, or none")
    index = obj.vertex_groups[name].index
    each = [sum(g.weight for g in vertex.groups if g.group == index) for vertex in mesh.vertices]
    return np.clip(each, 0.0, 1.0)


def folds(mesh: Any) -> list[dict[str, Any]]:
    marks = mesh.attributes.get(FOLD_ATTRIBUTE)
    if not marks or (marks.domain, marks.data_type) != ("EDGE", "FLOAT"):
        return []
    angles, ends = _column(marks.data, "value", np.float32), edges(mesh)
    chosen = np.intersect1d(np.flatnonzero(angles), _column(mesh.loops, "edge_index", np.int32))
    return [{"vertices": ends[k].tolist(), "angle": float(angles[k])} for k in chosen]


def write_obj(
    path: Path,
    mesh: Any,
    points: Array,
    *,
    is_mirrored: bool,
    uvs: Any = None,
    stitches: Array | None = None,
    ignored: Array | None = None,
) -> None:
    """A face is in IGNORED_GROUP if all its vertices are `ignored`."""
    lines = [f"v {x:.9g} {y:.9g} {z:.9g}" for x, y, z in points.tolist()]
    vertices = corners(mesh)
    names = [str(k + 1) for k in vertices.tolist()]
    if uvs:
        places, numbers = np.unique(
            _column(uvs.data, "uv", np.float32, 2), axis=0, return_inverse=True
        )
        lines += [f"vt {u:.9g} {v:.9g}" for u, v in places.tolist()]
        names = [f"{name}/{k + 1}" for name, k in zip(names, numbers.ravel().tolist())]
    group = ""
    for face in mesh.polygons:
        own = slice(face.loop_start, face.loop_start + face.loop_total)
        wanted = IGNORED_GROUP if ignored is not None and ignored[vertices[own]].all() else ""
        if wanted != group:
            lines.append(f"g {wanted}")
        group = wanted
        first, *rest = names[own]
        lines.append(" ".join(["f", first, *(reversed(rest) if is_mirrored else rest)]))
    if stitches is not None:
        lines += [f"l {a + 1} {b + 1}" for a, b in stitches.tolist()]
    path.write_text("\n".join(lines) + "\n")
