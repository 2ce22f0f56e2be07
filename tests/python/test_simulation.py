"""Building, driving, reading, saving and recording."""

import copy
import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import tela

SQUARE = tela.Mesh([[0, 0, 0], [0, 0, 0.2], [0.2, 0, 0.2], [0.2, 0, 0]], [[0, 1, 2, 3]])
HANGING = {
    "cloths": [{"name": "é", "grid": {"size": 0.4, "particles": 6}, "pins": [{"vertices": [0]}]}]
}
WEIGHTLESS = {"gravity": [0, 0, 0], "air": {"density": 0}}


def test_a_dict_a_file_and_the_command_write_the_same_frames():
    Path("s.yaml").write_text(json.dumps(HANGING))
    formats = ("obj", "ply", "pc2", "usd")
    command = ["run", "s.yaml", "-o", "program", "--frames", "5", "--format", ",".join(formats)]
    subprocess.run(
        [sys.executable, "-m", "tela", *command, "--set", "cloths.0.material=silk"], check=True
    )
    for folder, scene in ("file", Path("s.yaml")), ("dict", HANGING):
        sim = tela.load(scene, set={"cloths.0.material": "silk", "time.frames": 2})
        with sim.record(folder, *formats):
            sim.advance(5)
        names = sorted(path.name for path in Path(folder).iterdir() if path.name != "stats.csv")
        assert len(names) == 2 * 6 + 4
        for name in names:
            assert Path(folder, name).read_bytes() == Path("program", name).read_bytes()


def test_arrays_come_back_exactly_and_fall_freely():
    given = np.random.default_rng(1).uniform(-0.01, 0.01, (4, 3)) + SQUARE.vertices
    mesh = SimpleNamespace(vertices=np.asfortranarray(given), faces=np.int8([[0, 1, 2], [0, 2, 3]]))
    sim = tela.Simulation(air={"density": np.float32(0)})
    cloth = sim.add_cloth(mesh, name="sheet")
    mesh.vertices[:] = 0
    start = sim.cloths["sheet"].positions
    assert_array_equal(start, given)
    assert_array_equal(cloth.faces, mesh.faces)
    sim.advance(30)
    assert sim.stats.time == pytest.approx(1)
    assert_allclose(cloth.positions - given, [[0, -9.81 / 2, 0]] * 4, atol=5e-3)
    assert_allclose(cloth.velocities, [[0, -9.81, 0]] * 4, atol=5e-3)
    assert sim.stats.kinetic == pytest.approx(9.81**2 / 2 * 0.15 * 0.04, rel=0.1)
    sim.close()
    assert_array_equal(start, given)


def test_a_pin_is_moved_turned_deformed_and_released():
    sim = tela.Simulation(**WEIGHTLESS)
    cloth = sim.add_cloth(SQUARE)
    pin = cloth.add_pin(range(4), pivot=[0, 0, 0])
    assert len(cloth.positions) == 4
    sim.add_cloth(SQUARE, translate=[9, 0, 0], pins=[{"vertices": [0, 1, 2, 3]}])
    pin.move([0, 1, 0], [0.5, 0.5, 0.5, 0.5])
    sim.cloths[1].pins[0].deform(1.1 * np.array(SQUARE.vertices))
    sim.advance()
    assert_allclose(cloth.positions, np.roll(SQUARE.vertices, 1, axis=1) + [0, 1, 0], atol=1e-12)
    assert_allclose(sim.cloths[1].strain, 0.1, atol=1e-6)
    pin.move([1, 1, 0])
    sim.advance()
    cloth.pins[0].release()
    sim.advance()
    assert cloth.positions[0, 0] == pytest.approx(2, abs=0.01)


def test_a_table_of_arrays_lifts_cloth_and_bears_its_weight():
    sim = tela.Simulation(output={"loads": True})
    top = 5 * np.array(SQUARE.vertices) - [0.4, 0.001, 0.4]
    table = sim.add_collider(tela.Mesh(top, SQUARE.faces), name="table")
    cloth = sim.add_cloth(SQUARE)
    table.move([0, 0.002, 0])
    sim.advance()
    sim.colliders["table"].deform(top + [0, 0.002, 0])
    sim.advance(20)
    assert_allclose(table.positions, top + [0, 0.004, 0])
    assert_allclose(table.transform[:, 3], [0, 0.002, 0, 1])
    assert table.faces.shape == (2, 3)
    assert_allclose(cloth.positions[:, 1], 0.004, atol=6e-4)
    assert_allclose(table.load.force, [0, -9.81 * 0.15 * 0.04, 0], atol=6e-4)


def test_uvs_lay_the_warp():
    sags = []
    for axes in [0, 2], [2, 0]:
        sim = tela.Simulation(gravity=[9.81, 0, 0])
        mesh = tela.Mesh(SQUARE.vertices, SQUARE.faces, np.array(SQUARE.vertices)[:, axes])
        cloth = sim.add_cloth(mesh, material={"stretch": [50, 200]})
        cloth.add_pin([0, 1])
        sim.advance(30)
        sags.append(cloth.positions[2:, 0].mean() - 0.2)
    assert sags[0] / sags[1] == pytest.approx(4, rel=0.1)


def test_a_restore_and_a_copy_go_on_to_the_same_bytes():
    sim, other = tela.load(HANGING), tela.load(HANGING)
    sim.advance(3)
    sim.cloths[0].add_pin([5]).move([0, 0.01, 0])
    sim.set_wind([1, 0, 0])
    other.restore(bytearray(sim.save()))
    twin = copy.deepcopy(sim)
    for each in sim, other, twin:
        each.advance(3)
    assert sim.save() == other.save() == twin.save()
    for each in sim, twin:
        each.cloths[0].pins[1].release()
        each.advance()
    assert sim.save() == twin.save()


def test_pins_follow_a_restore():
    sim, other = tela.load(HANGING), tela.load(HANGING)
    cloth, bare = sim.cloths[0], sim.save()
    first = cloth.add_pin([5])
    held = sim.save()
    sim.restore(bare)
    assert len(cloth.pins) == 1
    cloth.add_pin([35])
    with pytest.raises(tela.InvalidError, match="lacks this pin"):
        first.release()
    sim.restore(held)
    other.restore(held)
    for each, pin in (sim, first), (other, other.cloths[0].pins[1]):
        pin.move([0, 0.01, 0])
        each.advance()
        assert each.cloths[0].positions[5, 1] == pytest.approx(0.01)


def test_a_mistake_is_refused_at_once_and_parts_are_copied_with_their_simulation(monkeypatch):
    Path("a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n")
    sim = tela.Simulation()
    sim.add_cloth(SQUARE, translate=[5, 0, 0])
    with pytest.raises(tela.InvalidError, match="^cloths.1: .*silk"):
        sim.add_cloth("a.obj", material="slik")
    with pytest.raises(tela.InvalidError, match="^colliders.0: .*radius"):
        sim.add_collider(sphere={"radius": -1})
    cloth = sim.add_cloth("a.obj", grid=None)
    with pytest.raises(tela.InvalidError, match="vertex 3 of only 3"):
        cloth.add_pin([3])
    pin = cloth.add_pin([0, 1, 2])
    monkeypatch.chdir("/")
    for _ in range(2):
        sim, cloth, pin = copy.deepcopy((sim, cloth, pin))
        pin.move(cloth.positions[0] + [0, 1, 0])
        sim.advance()
    assert_allclose(cloth.positions[:, 1], 2)


def test_closing_finishes_a_recording():
    with tela.load(HANGING) as sim, sim.record("out"):
        sim.advance(2)
        sim.close()
    assert len(Path("out/stats.csv").read_text().splitlines()) == 3


def test_warnings_are_given_once_and_strict_contact_stops():
    sim = tela.Simulation()
    cloth = sim.add_cloth(SQUARE, scale=1000)
    with pytest.warns(tela.SceneWarning, match="cloths.0: .*metres") as caught:
        assert len(cloth.positions) == 4
        sim.add_collider(plane={"point": [0, -999, 0]})
        sim.advance()
    assert [warning.filename for warning in caught] == [__file__]

    sim = tela.Simulation(contact={"strict": True})
    pin = sim.add_cloth(SQUARE).add_pin(range(4))
    sim.add_collider(plane={"point": [0, -0.1, 0]})
    pin.move([0, -0.2, 0])
    with pytest.raises(tela.Error, match="frame 1: .*contact.strict"):
        sim.advance()


def record_twice(sim):
    with sim.record("a"), sim.record("b"):
        pass


def restore_while_recording(sim):
    with sim.record("a"):
        sim.restore(sim.save())


MISUSES = {
    "did you mean 'sphere'": lambda sim: tela.load("spere"),
    "^cloths.0.material: .*did you mean 'silk'": lambda sim: tela.load(
        HANGING, {"cloths.0.material": "slik"}
    ),
    "cloths": lambda sim: tela.Simulation().advance(),
    "type set": lambda sim: sim.add_cloth(grid={1}),
    "n by 3": lambda sim: sim.add_cloth(tela.Mesh([[0, 0]], [])),
    "from 0 to 3": lambda sim: sim.add_cloth(tela.Mesh(SQUARE.vertices, [[0, 1, -2]])),
    "polygons": lambda sim: sim.add_cloth(tela.Mesh(SQUARE.vertices, [0, 1, 2])),
    "tela.Mesh": lambda sim: sim.add_cloth((SQUARE.vertices, SQUARE.faces)),
    "whole numbers": lambda sim: sim.cloths[0].add_pin([0.5]),
    "36": lambda sim: sim.cloths[0].add_pin([36]),
    "must be 3 numbers": lambda sim: sim.cloths[0].pins[0].move([1]),
    "finite": lambda sim: sim.cloths[0].pins[0].move([0, np.nan, 0]),
    "36 by 3": lambda sim: sim.cloths[0].pins[0].deform(np.zeros((35, 3))),
    "output.loads": lambda sim: sim.cloths[0].pins[0].load,
    "mesh": lambda sim: sim.add_collider(plane={"point": [0, -9, 0]}).deform([]),
    "before anything": lambda sim: (sim.advance(), sim.add_cloth(SQUARE)),
    "cannot go back": lambda sim: sim.advance(-1),
    "damaged": lambda sim: sim.restore(sim.save()[:-1]),
    "closed": lambda sim: (sim.close(), sim.cloths[0].positions),
    "none of the formats": lambda sim: sim.record("a", "png").__enter__(),
    "frame 0": lambda sim: (sim.advance(), sim.record("a").__enter__()),
    "one at a time": record_twice,
    "end it first": restore_while_recording,
    "no such": lambda sim: tela.dress("gone.yaml", "a"),
}


@pytest.mark.parametrize("message", MISUSES, ids=range(len(MISUSES)))
def test_misuse_is_an_exception_that_names_the_cause(message):
    with pytest.raises(tela.InvalidError, match=message):
        MISUSES[message](tela.load(HANGING))


def test_a_recording_replaces_nothing():
    Path("frame_00000.obj").write_text("mine")
    with pytest.raises(FileExistsError), tela.load(HANGING).record("."):
        pass
    assert Path("frame_00000.obj").read_text() == "mine"
