"""Installs the extension into a Blender that has no other settings.

TELA_EXTENSION names its zip file. Or else TELA_SITE has the installed package, which is packed here.
"""

import os
import platform
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

HOME = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
os.environ["BLENDER_USER_RESOURCES"] = HOME.name

import bpy  # noqa: E402


def packed(site):
    wheel = Path(HOME.name, f"tela-0.0.0-py3-none-linux_{platform.machine()}.whl")
    with zipfile.ZipFile(wheel, "w") as archive:
        for file in site.rglob("*"):
            archive.write(file, file.relative_to(site))
        record = "".join(f"{name},,\n" for name in archive.namelist() if not name.endswith("/"))
        archive.writestr("tela-0.0.0.dist-info/RECORD", record)
    script = Path(__file__).parents[3] / "packaging" / "extension"
    return subprocess.check_output([sys.executable, script, wheel, HOME.name], text=True).strip()


@pytest.fixture(scope="session", autouse=True)
def installed():
    archive = os.environ.get("TELA_EXTENSION") or packed(Path(os.environ["TELA_SITE"]))
    bpy.ops.extensions.package_install_files(
        filepath=archive, repo="user_default", enable_on_install=True
    )


@pytest.fixture(autouse=True)
def scene(installed):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.frame_end = 12
    return bpy.context.scene
