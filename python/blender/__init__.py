"""tela in Blender's Physics tab. A bake exports the shot, runs `tela` on it and plays its frames."""

import bpy

from . import cache, operators, panels, settings

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    settings.CLASSES + operators.CLASSES + panels.CLASSES
)
_HOOKS = (
    (bpy.types.TOPBAR_MT_file_import, panels.draw_import),
    (bpy.types.TOPBAR_MT_file_export, panels.draw_export),
    (bpy.types.VIEW3D_MT_edit_mesh_edges, panels.draw_fold),
    (bpy.app.handlers.save_pre, cache.before_saving),
    (bpy.app.handlers.save_post, cache.after_saving),
    (bpy.app.handlers.save_post_fail, cache.after_saving),
)


def register() -> None:
    _register_classes()
    bpy.types.Object.tela = bpy.props.PointerProperty(
        type=settings.TelaObject, override=settings.OVERRIDABLE
    )
    bpy.types.Scene.tela = bpy.props.PointerProperty(type=settings.TelaScene)
    for owner, hook in _HOOKS:
        owner.append(hook)


def unregister() -> None:
    operators.abandon_task()
    for owner, hook in _HOOKS:
        owner.remove(hook)
    del bpy.types.Scene.tela, bpy.types.Object.tela
    _unregister_classes()
