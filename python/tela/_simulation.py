"""A simulation: how it is made, advanced, saved and recorded."""

import itertools
import operator
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

from numpy.typing import ArrayLike

from tela import _c
from tela._arrays import floats, indices
from tela._errors import InvalidError
from tela._parts import Cloth, Collider, Parts
from tela._runner import Runner
from tela._scene import Scene, Source, frozen


class Stats(NamedTuple):
    """The last frame, as in tela_frame_stats. Energies are in J."""

    frame: int
    time: float
    particles: int
    triangles: int
    steps: int
    solves: int
    cg_iterations: int
    contacts: int
    crossings: int
    forced_crossings: int
    open_stitches: int
    kinetic: float
    potential: float
    elastic: float
    peak_strain: float


def _format_bits(formats: tuple[str, ...]) -> int:
    raw = itertools.takewhile(bool, map(_c.library.binding_format_name, itertools.count()))
    names = [_c.text(name) for name in raw]
    if unknown := [name for name in formats if name not in names]:
        raise InvalidError(f"{unknown[0]!r} is none of the formats {names}")
    return sum(1 << names.index(name) for name in set(formats))


def _item(mesh: Any, keys: dict[str, Any]) -> dict[str, Any]:
    if isinstance(mesh, (tuple, list, Mapping)):
        raise InvalidError("give a mesh's arrays as tela.Mesh(vertices, faces)")
    return {key: frozen(v) for key, v in {"mesh": mesh, **keys}.items() if v is not None}


class Simulation:
    """The keywords are a scene's keys. `threads` of 0 chooses, and never changes a result."""

    def __init__(self, *, threads: int = 0, **scene: Any) -> None:
        self._runner = Runner(Scene.of(scene, None), int(indices(threads, "threads")))

    # ---- Parts ----

    def add_cloth(self, mesh: Any = None, **keys: Any) -> Cloth:
        """`mesh` is a file's name or has `vertices` and `faces`; the rest are a cloth's keys."""
        return Cloth(self._runner, self._runner.add("cloths", _item(mesh, keys)))

    def add_collider(self, mesh: Any = None, **keys: Any) -> Collider:
        """As `add_cloth`, with a collider's keys."""
        return Collider(self._runner, self._runner.add("colliders", _item(mesh, keys)))

    @property
    def cloths(self) -> Parts[Cloth]:
        return Parts([Cloth(self._runner, k) for k in range(self._runner.counts["cloths"])])

    @property
    def colliders(self) -> Parts[Collider]:
        return Parts([Collider(self._runner, k) for k in range(self._runner.counts["colliders"])])

    # ---- Running ----

    @property
    def frames(self) -> int:
        """The scene's `time.frames`. Nothing stops there."""
        with self._runner.started() as handle:
            return int(handle.sizes.frames)

    @property
    def stats(self) -> Stats:
        with self._runner.started() as handle:
            stats = handle.stats()
        return Stats(*(getattr(stats, name) for name in Stats._fields))

    def advance(self, frames: int = 1) -> None:
        """Simulates what is left of the lead-in, and then so many frames."""
        if operator.index(frames) < 0:
            raise InvalidError("time cannot go back; save a frame, and restore that")
        with self._runner.started(to_change=True) as handle:
            count = handle.stats().lead_in + frames
        for _ in range(count):  # Ctrl-C and other threads get their turn in between
            with self._runner.started() as handle:
                handle.run("binding_advance")
                handle.warn(self._runner.warned)
            self._runner.give_way()

    def set_wind(self, wind: ArrayLike) -> None:
        """In m/s, from the next frame on."""
        velocity = floats(wind, "the wind", 3)
        with self._runner.started(to_change=True) as handle:
            handle.call("tela_set_wind", velocity.ctypes.data)

    @contextmanager
    def record(self, folder: str | os.PathLike[str], *formats: str) -> Iterator[None]:
        """Writes frame 0, and each that is simulated within the `with`, to an empty folder.

        The formats are any of obj, which is the default, ply, pc2 and usd.
        """
        bits = _format_bits(formats or ("obj",))
        if self._runner.is_recording or self.stats.frame > 0:
            raise InvalidError("a recording starts at frame 0, and there is one at a time")
        os.makedirs(folder, exist_ok=True)
        if os.listdir(folder):
            raise FileExistsError(f"{os.fspath(folder)} is not empty; record to another folder")
        self.advance(0)
        try:
            with self._runner.started() as handle:
                self._runner.is_recording = True
                handle.run("binding_record", os.fsencode(os.path.abspath(folder)), bits)
            yield
        finally:
            self._runner.is_recording = False
            if self._runner.is_closed:  # `handle` has kept the files open
                handle.run("binding_end_record")
            else:
                with self._runner.started() as handle:
                    handle.run("binding_end_record")

    # ---- Saving ----

    def save(self) -> bytes:
        """All that has changed since the start. Any later version of tela restores it."""
        return self._runner.save()

    def restore(self, saved: bytes) -> None:
        """Goes on as the saved simulation did, which must have had the same scene."""
        self._runner.restore(memoryview(saved).tobytes())

    def close(self) -> None:
        """Frees its memory and threads now. Losing the last reference to it does so too."""
        self._runner.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def load(scene: Source, set: Mapping[str, Any] | None = None, *, threads: int = 0) -> Simulation:
    """Starts a scene file, a bundled scene or a dict. `set` maps dotted keys to their new values."""
    simulation = Simulation(threads=threads)
    simulation._runner.scene = Scene.of(scene, set)
    with simulation._runner.started():
        return simulation
