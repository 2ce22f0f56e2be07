"""A scene and its simulation, which starts when it is first needed."""

import ctypes
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from tela import _c
from tela._arrays import Floats, Indices
from tela._errors import InvalidError
from tela._handle import Handle
from tela._scene import Scene


@dataclass
class AddedPin:
    cloth: int
    vertices: Indices
    stiffness: float
    pivot: Floats | None

    def add_to(self, handle: Handle) -> int:
        pin, number = _c.PinDef(), ctypes.c_uint32()
        _c.library.tela_init_pin_def(ctypes.byref(pin))
        pin.cloth, pin.stiffness = self.cloth, self.stiffness
        pin.vertices, pin.vertex_count = self.vertices.ctypes.data, self.vertices.size
        if self.pivot is not None:
            pin.has_pivot, pin.pivot = True, tuple(self.pivot)
        handle.call("tela_add_pin", ctypes.byref(pin), ctypes.byref(number))
        return number.value


class Runner:
    """Until the simulation has run or been driven, the scene can grow, and then starts afresh."""

    def __init__(self, scene: Scene, threads: int, cloths: int = 0, colliders: int = 0) -> None:
        self.scene, self.threads = scene, threads
        self.counts = {"cloths": cloths, "colliders": colliders}
        self.pins: list[AddedPin] = []
        self.pin_ids: list[int] = []  # of those, in the handle
        self.has_run = False
        self.warned: set[str] = set()
        self._handle: Handle | None = None
        self._lock = threading.RLock()
        self._process = os.getpid()
        self._is_closed = False

    @contextmanager
    def _locked(self) -> Iterator[None]:
        if os.getpid() != self._process:
            raise InvalidError(
                "a simulation does not survive a fork; make it in the child, or pass it to a "
                "Pool's function as an argument, which copies it"
            )
        with self._lock:
            if self._is_closed:
                raise InvalidError("the simulation is closed")
            yield

    @contextmanager
    def started(self, *, to_change: bool = False) -> Iterator[Handle]:
        """No other thread gets the handle meanwhile."""
        with self._locked():
            if self._handle is None:
                handle = Handle(self.scene, self.threads)
                self.pin_ids = [pin.add_to(handle) for pin in self.pins]
                self.counts = {key: getattr(handle.sizes, key) for key in self.counts}
                self._handle = handle
                handle.warn(self.warned)
            self.has_run |= to_change
            yield self._handle

    def add(self, kind: str, item: dict[str, Any]) -> int:
        with self._locked():
            if self.has_run:
                raise InvalidError(f"{kind} must be added before anything is advanced or moved")
            self.scene.overrides.append((f"{kind}.{self.counts[kind]}", item))
            self.counts[kind] += 1
            self._handle = None
            return self.counts[kind] - 1

    def add_pin(self, pin: AddedPin) -> int:
        with self._locked():
            if self._handle is not None:
                self.pin_ids.append(pin.add_to(self._handle))
            self.pins.append(pin)
            return len(self.pins) - 1

    def close(self) -> None:
        if os.getpid() == self._process:
            with self._lock:
                self._handle, self._is_closed = None, True
