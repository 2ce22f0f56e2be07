"""The panels in the Physics tab, and the items in Blender's menus."""

# mypy: allow-subclassing-any

import textwrap
from contextlib import suppress
from typing import Any

from bpy.types import Panel

from tela import Error

from . import cache, meshes, stack
from .operators import Task
from .settings import MAPS, MATERIAL


ICONS = {"INFO": "INFO", "WARNING": "ERROR", "ERROR": "CANCEL"}
LETTER_WIDTH = 6.2  # pixels, on average


def draw_import(menu: Any, _context: Any) -> None:
    menu.layout.operator("tela.import_pattern", text="Sewing Pattern (.json)")


def draw_export(menu: Any, _context: Any) -> None:
    menu.layout.operator("tela.export_shot", text="tela Shot (.yaml)")


def draw_fold(menu: Any, _context: Any) -> None:
    menu.layout.separator()
    menu.layout.operator("tela.mark_fold")


def _draw_all(layout: Any, settings: Any, names: str) -> None:
    for name in names.split():
        layout.prop(settings, name)


def _draw_group(layout: Any, obj: Any, name: str) -> None:
    layout.prop_search(obj.tela, name, obj, "vertex_groups")


class InPhysics(Panel):
    bl_space_type, bl_region_type, bl_context = "PROPERTIES", "WINDOW", "physics"

    def draw(self, context: Any) -> None:
        self.layout.use_property_split = True
        self.fill(self.layout, context.object, context)


class PHYSICS_PT_tela(InPhysics):
    bl_label = "tela"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.object and context.object.type in meshes.SURFACES)

    def fill(self, layout: Any, obj: Any, _context: Any) -> None:
        roles = layout.row()
        roles.use_property_split = False
        roles.prop(obj.tela, "role", expand=True)
        if stack.cloth_modifier(obj):
            layout.operator("tela.take_over", icon="PASTEDOWN")
        if obj.tela.role == "COLLIDER":
            _draw_all(layout, obj.tela, "collider_friction offset")
            _draw_group(layout, obj, "ignore_group")
        elif obj.tela.role == "CLOTH":
            layout.prop(obj.tela, "fabric")
            layout.prop_search(obj.tela, "after", obj, "modifiers")
            with suppress(Error):  # the field is red then
                if later := stack.later_modifiers(obj):
                    layout.label(text=f"Simulated before {later[0].name}", icon="MODIFIER")


class Section(InPhysics):
    bl_parent_id, bl_options = "PHYSICS_PT_tela", {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.object and context.object.tela.role == "CLOTH")


class PHYSICS_PT_tela_fabric(Section):
    bl_label = "Adjust Fabric"

    def draw_header(self, context: Any) -> None:
        self.layout.prop(context.object.tela, "use_custom", text="")

    def fill(self, layout: Any, obj: Any, _context: Any) -> None:
        layout.active = obj.tela.use_custom
        _draw_all(layout, obj.tela, " ".join(MATERIAL))


class PHYSICS_PT_tela_pins(Section):
    bl_label, bl_options = "Pinning", set()

    def fill(self, layout: Any, obj: Any, _context: Any) -> None:
        _draw_group(layout, obj, "pin_group")
        _draw_all(layout, obj.tela, "use_pin attach max_distance")


class PHYSICS_PT_tela_shape(Section):
    bl_label = "Shape"

    def fill(self, layout: Any, obj: Any, _context: Any) -> None:
        _draw_all(layout, obj.tela, "rest use_seams use_weld layer shrink")
        _draw_group(layout, obj, "shrink_group")
        if obj.tela.shrink_group:
            layout.prop(obj.tela, "shrink_range")
        _draw_all(layout, obj.tela, "pressure use_sealed")


class PHYSICS_PT_tela_weights(Section):
    bl_label = "Property Weights"

    def fill(self, layout: Any, obj: Any, _context: Any) -> None:
        for key in MAPS:
            column = layout.column(align=True)
            _draw_group(column, obj, f"{key}_group")
            if getattr(obj.tela, f"{key}_group"):
                column.prop(obj.tela, f"{key}_factor")


class PHYSICS_PT_tela_air(Section):
    bl_label = "Air"

    def fill(self, layout: Any, _obj: Any, context: Any) -> None:
        _draw_all(layout, context.scene.tela, "wind gusts turbulence lift drag")


class PHYSICS_PT_tela_simulation(Section):
    bl_label = "Simulation"

    def fill(self, layout: Any, _obj: Any, context: Any) -> None:
        _draw_all(layout, context.scene.tela, "sew settle substeps use_self_contact backend")
        row = layout.row(align=True)
        row.operator("tela.export_shot", icon="EXPORT")
        row.operator("tela.load_frames", icon="IMPORT")


class PHYSICS_PT_tela_bake(Section):
    bl_label, bl_options = "Bake", set()

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = context.object
        return bool(obj and (obj.tela.role != "NONE" or stack.bakes(obj)))

    def fill(self, layout: Any, obj: Any, context: Any) -> None:
        scene, task = context.scene, Task.current
        frames = layout.column(align=True)
        frames.use_property_decorate = False
        frames.enabled = not task
        frames.prop(scene, "frame_start", text="Frame Start")
        frames.prop(scene, "frame_end", text="End")
        row = layout.row(align=True)
        if task:
            text = "Stopping" if task.stops_asked else task.progress.text
            row.progress(text=text, factor=task.progress.share)
            row.operator("tela.stop", text="", icon="X")
            return
        row.scale_y = 1.4
        row.operator("tela.bake")
        if scene.tela.can_continue:
            row.operator("tela.bake", text="Continue").resume = True
        if scene.tela.outcome or stack.bakes(obj):
            row.operator("tela.free")
        if cache.is_missing(obj):
            layout.label(text="The cache is missing; bake again", icon="ERROR")
        elif obj.tela.role == "CLOTH" and not stack.bakes(obj) and not scene.tela.can_continue:
            layout.label(text="This cloth is not baked")
        elif scene.tela.outcome:
            layout.label(text=scene.tela.outcome)
        for index, entry in enumerate(scene.tela.messages):
            self._draw_message(layout.box().row(), index, entry, context)

    @staticmethod
    def _draw_message(row: Any, index: int, entry: Any, context: Any) -> None:
        row.label(icon=ICONS[entry.kind])
        column = row.column(align=True)
        room = context.region.width / context.preferences.system.ui_scale - 110
        for line in textwrap.wrap(entry.text, max(int(room / LETTER_WIDTH), 15)):
            column.label(text=line)
        if entry.object:
            row.operator("tela.select_place", text="", icon="RESTRICT_SELECT_OFF").index = index


CLASSES: list[Any] = [
    PHYSICS_PT_tela,
    PHYSICS_PT_tela_bake,
    PHYSICS_PT_tela_fabric,
    PHYSICS_PT_tela_pins,
    PHYSICS_PT_tela_shape,
    PHYSICS_PT_tela_weights,
    PHYSICS_PT_tela_air,
    PHYSICS_PT_tela_simulation,
]
