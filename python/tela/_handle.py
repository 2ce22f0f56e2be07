"""A started simulation in C. Its methods turn failures into exceptions."""

import ctypes
import os
import tempfile
import warnings
import weakref
from typing import Any

from tela import _c
from tela._c import library
from tela._errors import Error, InvalidError, SceneWarning
from tela._scene import Scene, without_empty_name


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

    def warn(self, already: set[str]) -> None:
        source = ctypes.c_char_p()
        while text := self.ask("binding_next_warning", ctypes.byref(source)):
            message = without_empty_name(f"{_c.text(source.value or b'')}: {_c.text(text)}")
            if message not in already:
                already.add(message)
                warnings.warn(message, SceneWarning, stacklevel=3)
