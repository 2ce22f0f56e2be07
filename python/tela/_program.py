"""What is left to the `tela` program."""

import os
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tela import _c
from tela._errors import Error, InvalidError, warn
from tela._scene import Scene, Source, without_empty_name

EXIT_BAD_INPUT = 2


def dress(
    scene: Source,
    folder: str | os.PathLike[str],
    set: Mapping[str, Any] | None = None,
    *,
    threads: int = 0,
    overwrite: bool = False,
) -> Path:
    """Sews a scene and lets it come to rest, as `tela dress`. Returns a scene that starts so."""
    described = Scene.of(scene, set)
    command = [str(_c.PROGRAM), "dress", "--quiet", "-o", os.path.abspath(folder)]
    command += ["--threads", str(threads)] * (threads != 0) + ["--overwrite"] * overwrite
    with tempfile.TemporaryDirectory(prefix="tela-") as meshes:
        for _, assignment in described.assignments(meshes):
            command += ["--set", assignment]
        done = subprocess.run([*command, described.name], capture_output=True)
    lines = [without_empty_name(line) for line in _c.text(done.stderr).splitlines()]
    for line in lines[:-1] if done.returncode else lines:
        warn(line.replace("warning: ", "", 1))
    if done.returncode:
        kind = InvalidError if done.returncode == EXIT_BAD_INPUT else Error
        raise kind(lines[-1] if lines else f"tela dress ended with status {done.returncode}")
    return Path(folder, "scene.yaml")
