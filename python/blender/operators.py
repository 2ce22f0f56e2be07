"""`bpy.ops.tela`"""

# mypy: allow-subclassing-any

import math
import time
from pathlib import Path
from typing import Any

import bmesh
import bpy
from bpy.props import BoolProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Operator
from bpy_extras.io_utils import ExportHelper, ImportHelper

from tela import Error

from . import cache, meshes, messages, pattern, stack, takeover, tasks
from .shot import Progress

Result = set[str]

TICK = 0.05  # s between looks at a task, and the longest that one keeps Blender busy


def redraw(context: Any) -> None:
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "PROPERTIES":
                area.tag_redraw()


class Task:
    """There is one at a time."""

    current: "Task | None" = None

    def __init__(self) -> None:
        self.steps: tasks.Steps
        self.progress = Progress("Starting", 0)
        self.stops_asked = 0

    def advance(self) -> bool:
        """For up to a tick. False once it has ended."""
        if self.stops_asked and not self.progress.is_waiting:
            return False
        deadline = time.monotonic() + TICK
        for self.progress in self.steps:
            if self.progress.is_waiting or time.monotonic() > deadline:
                return True
        return False


def abandon_task() -> None:
    task, Task.current = Task.current, None
    if task:
        task.steps.close()


class TaskOperator(Operator):
    """From the interface it is modal. From a script it returns when it has finished."""

    _is_interactive = False

    def steps(self, context: Any, task: Task) -> tasks.Steps:
        raise NotImplementedError

    @classmethod
    def poll(cls, _context: Any) -> bool:
        return Task.current is None

    def _advance(self, context: Any) -> Result:
        try:
            if Task.current and Task.current.advance():
                return {"RUNNING_MODAL"}
            return {"FINISHED"}
        except (Error, OSError) as error:
            self.report({"ERROR"}, messages.add_failure(context.scene, error).text)
            return {"CANCELLED"}

    def execute(self, context: Any) -> Result:
        messages.forget_errors(context.scene)
        task = Task.current = Task()
        task.steps = self.steps(context, task)
        if self._is_interactive and not bpy.app.background:
            if context.screen.is_animation_playing:
                bpy.ops.screen.animation_cancel(restore_frame=False)
            self._timer = context.window_manager.event_timer_add(TICK, window=context.window)
            context.window_manager.modal_handler_add(self)
            return {"RUNNING_MODAL"}
        try:
            while (result := self._advance(context)) == {"RUNNING_MODAL"}:
                time.sleep(TICK / 5 if task.progress.is_waiting else 0)
            return result
        finally:
            abandon_task()

    def modal(self, context: Any, event: Any) -> Result:
        task = Task.current
        if task and event.type == "ESC" and event.value == "PRESS" and not event.is_repeat:
            task.stops_asked += 1
            redraw(context)
            return {"RUNNING_MODAL"}
        if task and event.type != "TIMER":  # while the frames are read, nothing may change
            return {"PASS_THROUGH" if task.progress.is_waiting else "RUNNING_MODAL"}
        result, shown = {"CANCELLED"}, task and task.progress
        try:
            result = self._advance(context)
        finally:
            if result != {"RUNNING_MODAL"}:
                self.cancel(context)
        if task and result == {"RUNNING_MODAL"}:
            if task.progress != shown:
                context.workspace.status_text_set(f"tela: {task.progress.text}. Esc stops")
                redraw(context)
            return {"PASS_THROUGH"}
        return result

    def cancel(self, context: Any) -> None:
        abandon_task()
        if timer := getattr(self, "_timer", None):
            context.window_manager.event_timer_remove(timer)
        if context.workspace:
            context.workspace.status_text_set(None)
        redraw(context)


class TELA_OT_bake(TaskOperator):
    """Simulate every cloth through the scene's frame range"""

    bl_idname, bl_label, bl_options = "tela.bake", "Bake", {"UNDO"}
    __annotations__ = {
        "resume": BoolProperty(description="Go on from where it stopped", options={"SKIP_SAVE"})
    }

    def invoke(self, context: Any, _event: Any) -> Result:
        self._is_interactive = True
        return self.execute(context)

    def steps(self, context: Any, task: Task) -> tasks.Steps:
        return tasks.bake(context.scene, context.view_layer, self.resume, lambda: task.stops_asked)


class TELA_OT_stop(Operator):
    """Stop after this frame. The bake can be continued"""

    bl_idname, bl_label, bl_options = "tela.stop", "Stop", {"INTERNAL"}

    def execute(self, _context: Any) -> Result:
        if Task.current:
            Task.current.stops_asked += 1
        return {"FINISHED"}


class TELA_OT_free(Operator):
    """Delete the bake of every cloth and of the active object, and put them back as they were"""

    bl_idname, bl_label, bl_options = "tela.free", "Delete Bake", {"UNDO"}

    @classmethod
    def poll(cls, _context: Any) -> bool:
        return Task.current is None

    def execute(self, context: Any) -> Result:
        own, objects = context.scene.tela, context.view_layer.objects
        own.outcome, own.can_continue = "", False
        own.messages.clear()
        chosen = [obj for obj in objects if obj.tela.role == "CLOTH" or obj == objects.active]
        try:
            cache.free(context.scene, [obj for obj in chosen if not obj.library])
        except OSError as error:
            self.report({"WARNING"}, f"The cache's files are left: {error.strerror}")
        return {"FINISHED"}


class TELA_OT_export_shot(TaskOperator, ExportHelper):
    """Write a scene file that `tela run` can bake on another machine"""

    bl_idname, bl_label = "tela.export_shot", "Export Shot"
    filename_ext = ".yaml"
    __annotations__ = {"filter_glob": StringProperty(default="*.yaml", options={"HIDDEN"})}

    def invoke(self, context: Any, event: Any) -> Any:
        self._is_interactive = True
        return ExportHelper.invoke(self, context, event)

    def steps(self, context: Any, _task: Task) -> tasks.Steps:
        path = Path(bpy.path.abspath(self.filepath)).absolute()
        return tasks.export_shot(context.scene, context.view_layer, path)


class TELA_OT_load_frames(TaskOperator):
    """Play the folder that `tela run --format pc2` made of the exported shot"""

    bl_idname, bl_label, bl_options = "tela.load_frames", "Load Frames", {"UNDO"}
    __annotations__ = {"directory": StringProperty(subtype="DIR_PATH")}

    def invoke(self, context: Any, _event: Any) -> Result:
        self._is_interactive = True
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def steps(self, context: Any, _task: Task) -> tasks.Steps:
        folder = Path(bpy.path.abspath(self.directory))
        return tasks.load_frames(context.scene, context.view_layer, folder)


class TELA_OT_import_pattern(Operator, ImportHelper):
    """Mesh a sewing pattern in GarmentCode's format, as a cloth"""

    bl_idname, bl_label, bl_options = "tela.import_pattern", "Import Sewing Pattern", {"UNDO"}
    __annotations__ = {
        "filter_glob": StringProperty(default="*.json", options={"HIDDEN"}),
        "edge": FloatProperty(name="Edge Length (cm)", default=2, min=0.1),
    }

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.mode == "OBJECT")

    def execute(self, context: Any) -> Result:
        try:
            pattern.import_pattern(
                context, bpy.path.abspath(self.filepath), round(self.edge / 100, 7)
            )
        except Error as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class TELA_OT_take_over(Operator):
    """Take the fabric, groups and colliders of this object's Cloth modifier"""

    bl_idname, bl_label, bl_options = "tela.take_over", "Take Over Cloth Modifier", {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.object and stack.cloth_modifier(context.object))

    def execute(self, context: Any) -> Result:
        try:
            if left := takeover.take_over(context, context.object):
                self.report({"WARNING"}, f"Not taken over: {', '.join(left)}")
        except Error as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class TELA_OT_mark_fold(Operator):
    """Press the selected edges of a cloth to an angle, as for a collar. 0 clears them"""

    bl_idname, bl_label, bl_options = "tela.mark_fold", "Mark Fold (tela)", {"REGISTER", "UNDO"}
    __annotations__ = {
        "angle": FloatProperty(
            name="Angle", subtype="ANGLE", default=math.radians(160), min=-math.pi, max=math.pi
        )
    }

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.mode == "EDIT_MESH")

    def execute(self, context: Any) -> Result:
        mesh = bmesh.from_edit_mesh(context.object.data)
        layers = mesh.edges.layers.float
        layer = layers.get(meshes.FOLD_ATTRIBUTE) or layers.new(meshes.FOLD_ATTRIBUTE)
        for edge in mesh.edges:
            if edge.select:
                edge[layer] = round(math.degrees(self.angle), 3)
        bmesh.update_edit_mesh(context.object.data)
        return {"FINISHED"}


class TELA_OT_select_place(Operator):
    """Go to its frame, select its object and vertex, and put the 3D cursor there"""

    bl_idname, bl_label, bl_options = "tela.select_place", "Select Place", {"UNDO", "INTERNAL"}
    __annotations__ = {"index": IntProperty(min=0)}

    def execute(self, context: Any) -> Result:
        entries, objects = context.scene.tela.messages, context.view_layer.objects
        entry = entries[self.index] if self.index < len(entries) else None
        if not entry or entry.object not in objects:
            self.report({"ERROR"}, "That message names no object that is here")
            return {"CANCELLED"}
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        objects.active = obj = objects[entry.object]
        for other in objects:
            other.select_set(other == obj)
        context.scene.frame_set(entry.frame)
        if entry.vertex >= 0:
            context.scene.cursor.location = entry.location
            self._select_vertex(obj.data, entry.vertex)
            for area in context.screen.areas if context.screen else ():
                if area.type == "VIEW_3D":
                    area.spaces.active.region_3d.view_location = entry.location
        return {"FINISHED"}

    @staticmethod
    def _select_vertex(mesh: Any, vertex: int) -> None:
        """One that a modifier has made cannot be."""
        for items in mesh.polygons, mesh.edges:
            items.foreach_set("select", [False] * len(items))
        mesh.vertices.foreach_set("select", [k == vertex for k in range(len(mesh.vertices))])


CLASSES: list[Any] = [
    TELA_OT_bake,
    TELA_OT_stop,
    TELA_OT_free,
    TELA_OT_export_shot,
    TELA_OT_load_frames,
    TELA_OT_import_pattern,
    TELA_OT_take_over,
    TELA_OT_mark_fold,
    TELA_OT_select_place,
]
