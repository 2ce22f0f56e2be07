"""A simulation: how it is made, advanced, saved and recorded."""

import copy
import ctypes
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


class Simulation:
    """The keywords are a scene's keys. `threads` of 0 chooses, and never changes a result."""

    def __init__(self, *, threads: int = 0, **scene: Any) -> None:
        self._open(Scene.of(scene, None), threads)

    def _open(self, scene: Scene, threads: int) -> None:
        keys = [key.partition(".")[0] for key, _ in scene.overrides]
        count = int(indices(threads, "threads"))
        self._runner = Runner(scene, count, keys.count("cloths"), keys.count("colliders"))
        self._is_recording = False

    # ---- Parts ----

    def add_cloth(self, mesh: Any = None, **keys: Any) -> Cloth:
        """`mesh` is a file's name or has `vertices` and `faces`; the rest are a cloth's keys."""
        item = keys if mesh is None else {"mesh": mesh, **keys}
        return Cloth(self._runner, self._runner.add("cloths", frozen(item)))

    def add_collider(self, mesh: Any = None, **keys: Any) -> Collider:
        """As `add_cloth`, with a collider's keys."""
        item = keys if mesh is None else {"mesh": mesh, **keys}
        return Collider(self._runner, self._runner.add("colliders", frozen(item)))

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
            for _ in range(handle.stats().lead_in + frames):  # Ctrl-C is answered in between
                handle.run("binding_advance")
                handle.warn(self._runner.warned)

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
        if self._is_recording or self.stats.frame > 0:
            raise InvalidError("a recording starts at frame 0, and there is one at a time")
        os.makedirs(folder, exist_ok=True)
        if os.listdir(folder):
            raise FileExistsError(f"{os.fspath(folder)} is not empty; record to another folder")
        self.advance(0)
        try:
            with self._runner.started() as handle:
                self._is_recording = True
                handle.run("binding_record", os.fsencode(os.path.abspath(folder)), bits)
            yield
        finally:
            with self._runner.started() as handle:
                self._is_recording = False
                handle.run("binding_end_record")

    # ---- Saving ----

    def save(self) -> bytes:
        """All that has changed since the start. Any later version of tela restores it."""
        saved = _c.Checkpoint()
        with self._runner.started() as handle:
            handle.call("tela_save", ctypes.byref(saved))
            return ctypes.string_at(saved.bytes, saved.byte_count)

    def restore(self, saved: bytes) -> None:
        """Goes on as the saved simulation did, which must have had the same scene."""
        data = memoryview(saved).tobytes()
        with self._runner.started(to_change=True) as handle:
            if self._is_recording:
                raise InvalidError("a recording cannot go back; end it first")
            handle.call("tela_restore", data, len(data))

    def __getstate__(self) -> dict[str, Any]:
        runner = self._runner
        with runner.started():
            return {
                "scene": copy.deepcopy(runner.scene),
                "threads": runner.threads,
                "pins": list(runner.pins),
                "pin_ids": list(runner.pin_ids),
                "warned": set(runner.warned),
                "saved": self.save() if runner.has_run else None,
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._open(state["scene"], state["threads"])
        runner = self._runner
        runner.warned = state["warned"]
        runner.pins = state["pins"] if state["saved"] is None else []
        with runner.started():
            if state["saved"] is not None:  # which has the pins
                self.restore(state["saved"])
                runner.pins, runner.pin_ids = state["pins"], state["pin_ids"]

    def close(self) -> None:
        """Frees its memory and threads now. Losing the last reference to it does so too."""
        self._runner.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def load(scene: Source, set: Mapping[str, Any] | None = None, *, threads: int = 0) -> Simulation:
    """Starts a scene file, a bundled scene or a dict. `set` maps dotted keys to their new values."""
    simulation = Simulation.__new__(Simulation)
    simulation._open(Scene.of(scene, set), threads)
    with simulation._runner.started():
        return simulation
