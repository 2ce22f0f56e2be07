"""Point caches: a header, and then each frame's points as 32-bit floats."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from .space import Array

HEADER = struct.Struct("<12siiffi")
SIGNATURE = b"POINTCACHE2\0"
POINT_BYTES = 12


def write_header(file: BinaryIO, points: int, frames: int) -> None:
    file.write(HEADER.pack(SIGNATURE, 1, points, 0, 1, frames))


def write_frame(file: BinaryIO, points: Array) -> None:
    file.write(points.astype("<f4").tobytes())


def count_frames(path: Path, points: int) -> int:
    """By its size, so it may be being written. 0 if it is missing."""
    try:
        return max(path.stat().st_size - HEADER.size, 0) // (POINT_BYTES * points)
    except FileNotFoundError:
        return 0


def holds(path: Path, points: int) -> bool:
    with path.open("rb") as file:
        header = HEADER.unpack(file.read(HEADER.size).ljust(HEADER.size))
    return header[:3] == (SIGNATURE, 1, points)


def read_frames(path: Path, points: int, frames: range) -> Iterator[Array]:
    with path.open("rb") as file:
        file.seek(HEADER.size + frames.start * POINT_BYTES * points)
        for _ in frames:
            yield np.frombuffer(file.read(POINT_BYTES * points), "<f4").reshape(-1, 3)
