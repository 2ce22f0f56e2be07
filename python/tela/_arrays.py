"""Arrays on their way to and from C. Both ways they are copied."""

import ctypes
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tela._errors import InvalidError

Floats = NDArray[np.float64]
Indices = NDArray[np.uint32]
Scalar = TypeVar("Scalar", bound=np.generic)


def floats(values: ArrayLike, name: str, *shape: int | None) -> Floats:
    """A size of None stands for any."""
    try:
        array = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InvalidError(f"{name}: {error}") from None
    if array.ndim != len(shape) or any(n not in (None, m) for n, m in zip(shape, array.shape)):
        wanted = " by ".join("n" if n is None else str(n) for n in shape)
        raise InvalidError(f"{name} must be {wanted or 1} numbers, not of shape {array.shape}")
    if not np.isfinite(array).all():
        raise InvalidError(f"{name} must be finite")
    return array


def indices(values: ArrayLike, name: str, count: int = 2**32) -> Indices:
    array = np.asarray(values)
    if array.size and array.dtype.kind not in "iu":
        raise InvalidError(f"{name} must be whole numbers in a list or array, not {array.dtype}")
    if array.size and (array.min() < 0 or array.max() >= count):
        raise InvalidError(f"{name} must be from 0 to {count - 1}")
    return np.array(array, dtype=np.uint32, order="C")


def rows_at(address: int, count: int, kind: type[Scalar]) -> NDArray[Scalar]:
    """Of three numbers each."""
    array: NDArray[Any] = np.empty((count, 3), dtype=kind)
    ctypes.memmove(array.ctypes.data, address, array.nbytes)
    return array
