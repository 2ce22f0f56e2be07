"""The package's own `tela` command, with the paths of the system that it is on."""

import subprocess
import sys
import time
from pathlib import Path

import tela
from tela._extension import ask_to_stop, program

SMALL = ["--set", "cloths.0.grid.particles=8"]


def run(*arguments):
    command = [sys.executable, "-m", "tela", *map(str, arguments), "--quiet"]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_a_scene_in_a_folder_of_any_name_is_run_extended_and_overwritten():
    home = Path("布 é").absolute()
    home.mkdir()
    (home / "ткань.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n")
    (home / "s.yaml").write_text("cloths: [{name: 袖, mesh: ткань.obj}]", encoding="utf-8")
    out = home / "new" / "深い"
    command = ["run", home / "s.yaml", "-o", out, "--format", "obj,pc2,usd", "--frames"]
    assert run(*command, 2).returncode == run(*command, 4, "--resume").returncode == 0
    extended = (out / "袖.pc2").read_bytes()
    assert f"{out}: holds an earlier run" in run(*command, 4).stderr
    assert run(*command, 4, "--overwrite").returncode == 0
    assert (out / "袖.pc2").read_bytes() == extended
    own_frame = ["--set", f"cloths.0.mesh={out / 'frame_00004.obj'}"]
    assert "the scene reads this file" in run(*command, 4, "--overwrite", *own_frame).stderr
    dressed = tela.dress(home / "s.yaml", home / "着", {"gravity": [0, 0, 0]})
    assert tela.load(dressed).cloths[0].name == "袖"


def test_bundled_files_are_read_even_beside_a_folder_of_their_name():
    for _ in range(2):
        assert (
            run("run", "sphere", "-o", "sphere", "--frames", 1, "--overwrite", *SMALL).stderr == ""
        )
    assert run("check", "walk").returncode == 0


def test_a_run_keeps_its_folder_to_itself_and_stops_when_asked():
    command = ["run", "sphere", "-o", "out", "--format", "none", "--frames", "100000000", *SMALL]
    with subprocess.Popen([program(), *command], stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not Path("out/stats.csv").exists():
            time.sleep(0.01)
        second = run(*command, "--resume")
        ask_to_stop(process)
        assert "add --resume to go on" in process.communicate()[1]
    assert "another run is writing" in second.stderr
