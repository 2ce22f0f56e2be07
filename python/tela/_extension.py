"""What the Blender extension needs of the library. It comes with its own copy of this package."""

import ctypes
import itertools
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from tela import _c
from tela._c import library
from tela._handle import Handle
from tela._scene import Scene


def presets() -> dict[str, dict[str, Any]]:
    """Each fabric's values, by the keys of a material."""
    found = {}
    for name in itertools.takewhile(bool, map(library.tela_preset_name, itertools.count())):
        fabric = _c.Fabric()
        library.tela_fabric_preset(name, ctypes.byref(fabric))
        values = {field[0]: getattr(fabric, field[0]) for field in _c.Fabric._fields_}
        found[_c.text(name)] = {
            k: v if isinstance(v, float) else list(v) for k, v in values.items()
        }
    return found


def mesh_pattern(pattern: str, edge: float, obj: Path) -> list[tuple[list[int], float]]:
    """Writes a sewing pattern's panels as an OBJ file. Returns each fold's vertices and angle."""
    scene = {"cloths": [{"pattern": pattern, "edge": edge}], "time": {"sew": 0}}
    handle = Handle(Scene.of(scene, {"solver.backend": "openmp"}), 1)
    handle.run("binding_write_cloth", 0, os.fsencode(obj.parent), os.fsencode(obj.name))
    folds = (handle.ask("binding_cloth_fold", 0, k) for k in itertools.count())
    return [(f[0].vertices[: f[0].count], f[0].angle) for f in itertools.takewhile(bool, folds)]


def program() -> Path:
    """Blender unpacks a wheel without its files' modes."""
    if not os.access(_c.PROGRAM, os.X_OK):
        _c.PROGRAM.chmod(0o755)
    return _c.PROGRAM


def ask_to_stop(process: subprocess.Popen[bytes]) -> None:
    """It ends its frame, and writes a checkpoint. If it has not begun its run, it just ends."""
    if sys.platform == "win32":
        system, modify_state = ctypes.WinDLL("kernel32"), 2
        system.OpenEventW.restype = ctypes.c_void_p
        if event := system.OpenEventW(modify_state, False, f"tela-stop-{process.pid}"):
            system.SetEvent(ctypes.c_void_p(event))
            system.CloseHandle(ctypes.c_void_p(event))
            return
    process.terminate()
