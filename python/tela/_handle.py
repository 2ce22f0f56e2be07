"""A started simulation in C. Its methods turn failures into exceptions."""

import ctypes
import os
import tempfile
import weakref
from typing import Any, NamedTuple

import numpy as np

from tela import _c
from tela._c import library
from tela._errors import Error, InvalidError, warn
from tela._scene import Scene, without_empty_name


class PinMark(NamedTuple):
    """What tells a pin from another that has its number after a restore."""

    cloth: int
    vertices: bytes


def _destroy(binding: int, process: int) -> None:
    if os.getpid() == process:  # after a fork there are no threads to wait for
        library.binding_destroy(binding)


class Handle:
    def __init__(self, scene: Scene, threads: int) -> None:
        self.binding = library.binding_create()
        if not self.binding:
            raise MemoryError
        # At exit a daemon thread may still be using it.
        weakref.finalize(self, _destroy, self.binding, os.getpid()).atexit = False
        with tempfile.TemporaryDirectory(prefix="tela-") as folder:
            given = [_c.Override(*map(os.fsencode, pair)) for pair in scene.assignments(folder)]
            overrides = (_c.Override * len(given))(*given)
            self.run("binding_start", os.fsencode(scene.name), overrides, len(given), threads)
        self.sim = library.binding_sim(self.binding)
        self.sizes = library.binding_get_sizes(self.binding)

    def ask(self, function: str, *arguments: Any) -> Any:
        """A function of binding.c that cannot fail."""
        return getattr(library, function)(self.binding, *arguments)

    def run(self, function: str, *arguments: Any) -> None:
        """One that can."""
        if not self.ask(function, *arguments):
            problem = self.ask("binding_problem").contents
            kind = InvalidError if problem.kind == _c.PROBLEM_BAD_INPUT else Error
            raise kind(without_empty_name(_c.text(problem.text)))

    def call(self, function: str, *arguments: Any) -> None:
        """A function of tela.h."""
        if status := getattr(library, function)(self.sim, *arguments):
            kind = InvalidError if status == _c.TELA_INVALID else Error
            raise kind(_c.text(library.tela_message(self.sim)))

    def stats(self) -> _c.FrameStats:
        stats = _c.FrameStats()
        self.call("tela_get_stats", ctypes.byref(stats))
        return stats

    def cloth(self, index: int) -> _c.ClothView:
        view = _c.ClothView()
        self.call("tela_read_cloth", index, ctypes.byref(view))
        return view

    def first_pin(self, cloth: int) -> int:
        """The scene's pins are numbered through its cloths."""
        return sum(self.ask("binding_cloth_pins", k) for k in range(cloth))

    def pin_mark(self, number: int) -> PinMark | None:
        cloth = ctypes.c_uint32()
        if library.tela_inspect_pin(self.sim, number, ctypes.byref(cloth), None):
            return None
        chosen = np.zeros(self.cloth(cloth.value).mesh.vertex_count, dtype=bool)
        self.call("tela_inspect_pin", number, None, chosen.ctypes.data)
        return PinMark(cloth.value, np.flatnonzero(chosen).tobytes())

    def warn(self, already: set[str]) -> None:
        source = ctypes.c_char_p()
        while text := self.ask("binding_next_warning", ctypes.byref(source)):
            message = without_empty_name(f"{_c.text(source.value or b'')}: {_c.text(text)}")
            if message not in already:
                already.add(message)
                warn(message)
