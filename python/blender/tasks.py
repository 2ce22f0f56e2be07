"""Long jobs, as generators of their progress. An operator steps one between Blender's events."""

import subprocess
import tempfile
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import bpy

from tela import Error
from tela._extension import ask_to_stop, program

from . import cache, messages, pc2
from .shot import Progress, Shot, export

Steps = Generator[Progress, None, Any]


def _progress(shot: Shot, run: Path) -> Progress:
    cloth = shot.cloths[0]
    done = pc2.count_frames(run / f"{cloth.name}.pc2.part", len(cloth.start))
    text = f"Baking frame {shot.frames.start + done}" if done else "Sewing and settling"
    return Progress(text, done / len(shot.frames), is_waiting=True)


def _simulate(
    shot: Shot, option: str, stops_asked: Callable[[], int]
) -> Generator[Progress, None, tuple[int, list[str]]]:
    """Returns the program's exit status, and its messages. A second request to stop kills it."""
    folder, has_asked = shot.path.parent, False
    command = [str(program()), "run", shot.path.name, "-o", "../run", "--format", "pc2", option]
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            command,
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=log,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        try:
            while process.poll() is None:
                if stops_asked() > 1:
                    process.kill()
                elif stops_asked() and not has_asked:
                    ask_to_stop(process)
                    has_asked = True
                yield _progress(shot, folder.with_name("run"))
        finally:
            process.kill()
            process.wait()
        log.seek(0)
        return process.returncode, log.read().decode(errors="replace").splitlines()


def _last_written(run: Path) -> int | None:
    record = run / "run.json"
    return record.stat().st_mtime_ns if record.exists() else None


def _play(scene: Any, shot: Shot, frames: Path) -> None:
    count, first, last = cache.play(scene, shot, frames), shot.frames[0], shot.frames[-1]
    scene.tela.can_continue = count < len(shot.frames)
    if count == len(shot.frames):
        scene.tela.outcome = f"Frames {first} to {last} are baked"
    else:
        scene.tela.outcome = f"Stopped before frame {first + count} of {last}"


def bake(scene: Any, view_layer: Any, resume: bool, stops_asked: Callable[[], int]) -> Steps:
    name, folder = scene.name, cache.folder_of(scene)
    if not resume:
        scene.tela.messages.clear()
    shot = yield from export(scene, view_layer, folder / "shot" / "shot.yaml")
    run = folder / "run"
    before = _last_written(run)
    status, lines = yield from _simulate(shot, "--resume" if resume else "--overwrite", stops_asked)

    scene = bpy.data.scenes.get(name)  # Undo may have replaced it
    if not scene:
        raise Error(f"the scene '{name}' was renamed or deleted during its bake")
    has_failed = status != 0 and not stops_asked()
    if _last_written(run) not in (before, None):
        _play(scene, shot, run)
    elif stops_asked():
        scene.tela.outcome, scene.tela.can_continue = "Stopped; the last bake is shown", True
    for warning in shot.warnings:
        messages.add(scene, "WARNING", warning)
    for k, line in enumerate(lines):
        if "add --resume to go on" not in line:
            is_error = has_failed and status in (1, 2) and k == len(lines) - 1
            messages.add_line(scene, shot, run, line, is_error=is_error)
    if has_failed:
        errors = [m.text for m in scene.tela.messages if m.kind == "ERROR"]
        raise Error(errors[-1] if errors else f"tela ended with status {status}")


def export_shot(scene: Any, view_layer: Any, path: Path) -> Steps:
    if path.is_dir():
        raise Error(f"{path} is a folder; give the scene file a name, such as shot.yaml")
    if path.suffix.lower() not in (".yaml", ".yml"):
        path = path.with_name(path.name + ".yaml")
    shot = yield from export(scene, view_layer, path)
    for warning in shot.warnings:
        messages.add(scene, "WARNING", warning)


def load_frames(scene: Any, view_layer: Any, frames: Path) -> Steps:
    """From a run of the exported shot."""
    with tempfile.TemporaryDirectory() as scratch:
        shot = yield from export(scene, view_layer, Path(scratch, "shot.yaml"))
    cache.check_frames(shot, frames)
    scene.tela.messages.clear()
    _play(scene, shot, frames)
    scene.tela.can_continue = False
