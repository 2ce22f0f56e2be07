"""A sewing pattern as a cloth: flat panels, a vertex group for each, and loose edges for seams."""

import itertools
import re
import tempfile
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix

from tela import Error
from tela._extension import mesh_pattern

from . import meshes, space

SETTLING = 1.0  # s, that a garment needs


def _mark_folds(mesh: Any, folds: list[tuple[list[int], float]]) -> None:
    angles = {frozenset(e): angle for line, angle in folds for e in itertools.pairwise(line)}
    values = [angles.get(frozenset(edge), 0) for edge in meshes.edges(mesh).tolist()]
    mesh.attributes.new(meshes.FOLD_ATTRIBUTE, "FLOAT", "EDGE").data.foreach_set("value", values)


def import_pattern(context: Any, path: str, edge: float) -> None:
    """`edge` is in metres. It is worn over any cloth that the scene has."""
    layers = [obj.tela.layer for obj in context.scene.objects if obj.tela.role == "CLOTH"]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "pattern.obj")
        try:
            folds = mesh_pattern(path, edge, file)
        except Error as error:
            raise Error(re.sub(r"^cloths\.0: |; paths are relative.*", "", str(error))) from None
        bpy.ops.wm.obj_import(filepath=str(file), import_vertex_groups=True)
    obj = context.view_layer.objects.active
    obj.name = obj.data.name = Path(path).stem
    obj.matrix_basis = Matrix()
    obj.data.transform(Matrix(space.world_to_shot(context.scene).tolist()).inverted())
    obj.data.shade_smooth()
    if folds:
        _mark_folds(obj.data, folds)
    own = obj.tela
    own.role, own.rest, own.use_weld = "CLOTH", "PATTERN", False
    own.layer = max(layers, default=-1) + 1
    context.scene.tela.settle = max(context.scene.tela.settle, SETTLING)
