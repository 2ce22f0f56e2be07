"""The cloths, pins and colliders of a simulation."""

import ctypes
from collections.abc import Iterator
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tela import _c
from tela._arrays import Floats, Indices, floats, indices, rows_at
from tela._errors import InvalidError
from tela._handle import Handle
from tela._runner import AddedPin, Runner


class Load(NamedTuple):
    """What the cloth has done to something: the mean over the last frame."""

    force: Floats  # N
    torque: Floats  # N m, about its pivot


class Driven:
    """What pins and colliders share."""

    _kind: str

    def __init__(self, runner: Runner, index: int) -> None:
        self._runner, self._index = runner, index

    def _id(self, handle: Handle) -> int:
        return self._index

    def _drive(self, verb: str, *arrays: Floats) -> None:
        with self._runner.started(to_change=True) as handle:
            addresses = [array.ctypes.data for array in arrays]
            handle.call(f"tela_{verb}_{self._kind}", self._id(handle), *addresses)

    def move(self, offset: ArrayLike, rotation: ArrayLike | None = None) -> None:
        """Carries it, in the course of the next frame, to `offset` from where the scene has it.

        `rotation` turns it about its pivot: a unit quaternion w, x, y, z. Both hold until the next.
        """
        to = floats(offset, "the offset", 3)
        if rotation is None:
            self._drive("move", to)
        else:
            self._drive("pose", to, floats(rotation, "the rotation", 4))

    @property
    def load(self) -> Load:
        """It needs the scene's `output.loads`."""
        load = _c.Load()
        with self._runner.started() as handle:
            if not handle.sizes.measures_loads:
                raise InvalidError("loads are not being measured; set output.loads in the scene")
            handle.call(f"tela_read_{self._kind}_load", self._id(handle), ctypes.byref(load))
        return Load(np.array(load.force), np.array(load.torque))


class Pin(Driven):
    _kind = "pin"

    def __init__(self, runner: Runner, cloth: int, index: int, *, is_added: bool) -> None:
        """It is counted among the added pins, or among its cloth's in the scene."""
        super().__init__(runner, index)
        self._cloth = cloth
        self._mark = runner.pin_marks[index] if is_added else None

    def _id(self, handle: Handle) -> int:
        if self._mark and self._runner.pin_marks[self._index : self._index + 1] != [self._mark]:
            raise InvalidError("the state that was restored lacks this pin; see the cloth's pins")
        return handle.first_pin(handle.sizes.cloths if self._mark else self._cloth) + self._index

    def deform(self, positions: ArrayLike) -> None:
        """Carries its vertices to their places in a copy of all the cloth's, as they were given."""
        with self._runner.started() as handle:
            cloth = ctypes.c_uint32()
            handle.call("tela_inspect_pin", self._id(handle), ctypes.byref(cloth), None)
            count = handle.ask("binding_cloth_vertices", cloth.value)
            self._drive("deform", floats(positions, "the positions", count, 3))

    def release(self) -> None:
        self._drive("release")


class Collider(Driven):
    _kind = "collider"

    @property
    def name(self) -> str:
        with self._runner.started() as handle:
            return _c.text(handle.ask("binding_collider_name", self._id(handle)))

    @property
    def transform(self) -> Floats:
        """(4, 4) from the points that were given to where they are now."""
        matrix = np.eye(4)
        with self._runner.started() as handle:
            handle.call("tela_get_collider_transform", self._id(handle), matrix.ctypes.data)
        return matrix

    def _mesh(self, handle: Handle) -> _c.Mesh:
        view = _c.ColliderView()
        handle.call("tela_read_collider", self._id(handle), ctypes.byref(view))
        mesh: _c.Mesh = view.mesh
        return mesh

    @property
    def positions(self) -> Floats:
        """(vertices, 3) of a mesh, where it is now."""
        with self._runner.started() as handle:
            mesh = self._mesh(handle)
            return rows_at(mesh.positions, mesh.vertex_count, np.float64)

    @property
    def faces(self) -> Indices:
        """(triangles, 3) of a mesh."""
        with self._runner.started() as handle:
            mesh = self._mesh(handle)
            return rows_at(mesh.triangles, mesh.triangle_count, np.uint32)

    def deform(self, positions: ArrayLike) -> None:
        """Carries a mesh's vertices there in the next frame, in the coordinates it was given in."""
        with self._runner.started() as handle:
            count = self._mesh(handle).vertex_count
            self._drive("deform", floats(positions, "the positions", count, 3))


class Cloth:
    """Its arrays are copies. The vertices that were given come first, and then any new ones."""

    def __init__(self, runner: Runner, index: int) -> None:
        self._runner, self._index = runner, index

    @property
    def name(self) -> str:
        with self._runner.started() as handle:
            return _c.text(handle.ask("binding_cloth_name", self._index))

    @property
    def positions(self) -> Floats:
        """(vertices, 3)"""
        with self._runner.started() as handle:
            mesh = handle.cloth(self._index).mesh
            return rows_at(mesh.positions, mesh.vertex_count, np.float64)

    @property
    def velocities(self) -> Floats:
        """(vertices, 3)"""
        with self._runner.started() as handle:
            view = handle.cloth(self._index)
            return rows_at(view.velocities, view.mesh.vertex_count, np.float64)

    @property
    def faces(self) -> Indices:
        """(triangles, 3)"""
        with self._runner.started() as handle:
            mesh = handle.cloth(self._index).mesh
            return rows_at(mesh.triangles, mesh.triangle_count, np.uint32)

    @property
    def strain(self) -> NDArray[np.float32]:
        """(vertices) the largest |length / rest length - 1| of each one's edges."""
        with self._runner.started() as handle:
            strain = np.empty(handle.cloth(self._index).mesh.vertex_count, dtype=np.float32)
            handle.call("tela_inspect_cloth", self._index, strain.ctypes.data, None)
        return strain

    @property
    def pins(self) -> list[Pin]:
        """Those of the scene, and then those that were added."""
        runner, index = self._runner, self._index
        with runner.started() as handle:
            given = range(handle.ask("binding_cloth_pins", index))
            added = [k for k, mark in enumerate(runner.pin_marks) if mark.cloth == index]
            pins = [Pin(runner, index, k, is_added=False) for k in given]
            return pins + [Pin(runner, index, k, is_added=True) for k in added]

    def add_pin(
        self, vertices: ArrayLike, *, stiffness: float = 0, pivot: ArrayLike | None = None
    ) -> Pin:
        """Holds vertices where they are now: exactly, or by a spring of `stiffness` N/m each."""
        chosen = indices(vertices, "a pin's vertices").ravel()
        about = None if pivot is None else floats(pivot, "the pivot", 3)
        pin = AddedPin(self._index, chosen, float(floats(stiffness, "the stiffness")), about)
        return Pin(self._runner, self._index, self._runner.add_pin(pin), is_added=True)


Part = TypeVar("Part", Cloth, Collider)


class Parts(Generic[Part]):
    """Cloths or colliders, by number or by name."""

    def __init__(self, parts: list[Part]) -> None:
        self._parts: list[Part] = parts

    def __len__(self) -> int:
        return len(self._parts)

    def __iter__(self) -> Iterator[Part]:
        return iter(self._parts)

    def __getitem__(self, key: int | str) -> Part:
        if not isinstance(key, str):
            return self._parts[key]
        names = [part.name for part in self._parts]
        if key not in names:
            raise KeyError(f"{key!r} is none of {names}")
        return self._parts[names.index(key)]
