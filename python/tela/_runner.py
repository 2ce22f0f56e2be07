"""A scene and its simulation, which starts when it is first needed."""

import ctypes
import itertools
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from tela import _c
from tela._arrays import Floats, Indices
from tela._errors import InvalidError
from tela._handle import Handle, PinMark
from tela._scene import Scene, alone


@dataclass
class AddedPin:
    cloth: int
    vertices: Indices
    stiffness: float
    pivot: Floats | None

    def add_to(self, handle: Handle) -> None:
        pin = _c.PinDef()
        _c.library.tela_init_pin_def(ctypes.byref(pin))
        pin.cloth, pin.stiffness = self.cloth, self.stiffness
        pin.vertices, pin.vertex_count = self.vertices.ctypes.data, self.vertices.size
        if self.pivot is not None:
            pin.has_pivot, pin.pivot = True, tuple(self.pivot)
        handle.call("tela_add_pin", ctypes.byref(pin), None)


class Runner:
    """Until the simulation has run or been driven, the scene can grow, and then starts afresh."""

    def __init__(self, scene: Scene, threads: int) -> None:
        self.scene, self.threads = scene, threads
        keys = [key.partition(".")[0] for key, _ in scene.overrides]
        self.counts = {kind: keys.count(kind) for kind in ("cloths", "colliders")}
        self.early_pins: list[AddedPin] = []  # that a fresh start adds again
        self.pin_marks: list[PinMark] = []  # of the pins that come after the scene's
        self.warned: set[str] = set()
        self.has_run = self.is_recording = self.is_closed = False
        self._handle: Handle | None = None
        self._lock = threading.RLock()
        self._waiting: list[None] = []  # an item for each thread
        self._process = os.getpid()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        if os.getpid() != self._process:
            raise InvalidError(
                "a simulation does not survive a fork; make it in the child, or pass it to a "
                "Pool's function as an argument, which copies it"
            )
        self._waiting.append(None)
        with self._lock:
            self._waiting.pop()
            yield

    @contextmanager
    def started(self, *, to_change: bool = False) -> Iterator[Handle]:
        """No other thread gets the handle meanwhile."""
        with self._locked():
            if self.is_closed:
                raise InvalidError("the simulation is closed")
            handle = self._handle or self._start()
            self.has_run |= to_change
            yield handle

    def _start(self) -> Handle:
        handle = Handle(self.scene, self.threads)
        for pin in self.early_pins:
            pin.add_to(handle)
        self.counts = {key: getattr(handle.sizes, key) for key in self.counts}
        self._handle = handle
        handle.warn(self.warned)
        return handle

    def give_way(self) -> None:
        """The lock is not fair."""
        if self._waiting:
            time.sleep(0.001)

    def close(self) -> None:
        if os.getpid() == self._process:
            with self._locked():
                self._handle, self.is_closed = None, True

    # ---- Growing ----

    def add(self, kind: str, item: dict[str, Any]) -> int:
        """It is checked by itself, since to start the whole scene each time would be quadratic."""
        with self._locked():
            if self.has_run or self.is_closed:
                raise InvalidError(
                    f"{kind} must be added before anything is advanced, driven or recorded"
                )
            key = f"{kind}.{self.counts[kind]}"
            try:
                Handle(alone(self.scene, kind, item), 1)
            except InvalidError as error:
                raise InvalidError(str(error).replace(f"{kind}.0", key, 1)) from None
            self.scene.overrides.append((key, item))
            self.counts[kind] += 1
            self._handle = None
            return self.counts[kind] - 1

    def _mark_new_pins(self, handle: Handle) -> None:
        first = handle.first_pin(handle.sizes.cloths) + len(self.pin_marks)
        marks = itertools.takewhile(bool, map(handle.pin_mark, itertools.count(first)))
        self.pin_marks += filter(None, marks)

    def add_pin(self, pin: AddedPin) -> int:
        """Returns its place in `pin_marks`."""
        with self.started() as handle:
            pin.add_to(handle)
            self.early_pins += [] if self.has_run else [pin]
            self._mark_new_pins(handle)
            return len(self.pin_marks) - 1

    # ---- Saving ----

    def save(self) -> bytes:
        saved = _c.Checkpoint()
        with self.started() as handle:
            handle.call("tela_save", ctypes.byref(saved))
            return ctypes.string_at(saved.bytes, saved.byte_count)

    def restore(self, saved: bytes) -> None:
        with self.started(to_change=True) as handle:
            if self.is_recording:
                raise InvalidError("a recording cannot go back; end it first")
            handle.call("tela_restore", saved, len(saved))
            self.pin_marks = []
            self._mark_new_pins(handle)

    def __getstate__(self) -> tuple[Any, ...]:
        with self.started():
            scene = Scene(self.scene.name, list(self.scene.overrides))
            saved = self.save() if self.has_run else None
            lists = list(self.early_pins), list(self.pin_marks), set(self.warned)
            return scene, self.threads, saved, *lists

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        scene, threads, saved, *lists = state
        Runner.__init__(self, scene, threads)
        self.early_pins, marks, self.warned = lists
        with self.started():
            if saved is not None:
                self.restore(saved)
            self.pin_marks = marks
