#!/usr/bin/env python3
"""Writes figure.obj, skirt.obj and balloon.obj beside this script. Metres, Y up."""

from collections.abc import Sequence
from math import cos, pi, sin, sqrt
from pathlib import Path

Point = tuple[float, float, float]


class Obj:
    def __init__(self, comment: str) -> None:
        self.lines = [f"# {comment}"]
        self.count = 0
        self.has_uvs = False

    def vertex(self, p: Point, uv: tuple[float, float] | None = None) -> int:
        self.lines.append("v " + " ".join(f"{round(c, 4) + 0:g}" for c in p))
        if uv:
            self.lines.append("vt " + " ".join(f"{round(c, 4) + 0:g}" for c in uv))
            self.has_uvs = True
        self.count += 1
        return self.count

    def face(self, *corners: int) -> None:
        self.lines.append("f " + " ".join(f"{c}/{c}" if self.has_uvs else f"{c}" for c in corners))

    def sew(self, first: Sequence[int], second: Sequence[int]) -> None:
        self.lines += [f"l {a} {b}" for a, b in zip(first, second, strict=True)]

    def save(self, name: str) -> None:
        (Path(__file__).parent / name).write_text("\n".join(self.lines) + "\n")


def smoothed(profile: list[Point]) -> list[Point]:
    """Cuts every corner of a profile, and keeps its two ends."""
    cut = [profile[0]]
    for a, b in zip(profile, profile[1:]):
        for t in (0.25, 0.75):
            x, y, z = (p + t * (q - p) for p, q in zip(a, b))
            cut.append((x, y, z))
    return [*cut, profile[-1]]


def limb(obj: Obj, name: str, x: float, around: int, profile: list[Point]) -> None:
    """A closed, upright shape. The profile runs upwards: height, half width, half depth."""
    obj.lines.append(f"o {name}")
    bottom, *middle, top = smoothed(profile)
    turns = [2 * pi * k / around for k in range(around)]
    rings = [[obj.vertex((x + w * sin(a), y, d * cos(a))) for a in turns] for y, w, d in middle]
    low, high = obj.vertex((x, bottom[0], 0)), obj.vertex((x, top[0], 0))
    for k in range(around):
        obj.face(low, rings[0][k], rings[0][k - 1])
        obj.face(high, rings[-1][k - 1], rings[-1][k])
        for below, above in zip(rings, rings[1:]):
            obj.face(below[k - 1], below[k], above[k], above[k - 1])


def figure() -> None:
    obj = Obj("A dressmaker's figure: a trunk, and two legs that turn about the height 0.88.")
    trunk = [(0.78, 0.0, 0.0), (0.79, 0.12, 0.08), (0.86, 0.185, 0.125), (0.94, 0.16, 0.11)]
    trunk += [(1.03, 0.115, 0.085), (1.14, 0.135, 0.1), (1.25, 0.16, 0.125), (1.36, 0.19, 0.08)]
    trunk += [(1.41, 0.05, 0.05), (1.49, 0.045, 0.045), (1.5, 0.0, 0.0)]
    limb(obj, "trunk", 0, 28, trunk)
    leg = [(0.0, 0.0), (0.005, 0.045), (0.09, 0.028), (0.33, 0.06), (0.47, 0.045), (0.7, 0.075)]
    leg += [(0.87, 0.08), (0.93, 0.05), (0.94, 0.0)]
    for name, x in (("left", 0.088), ("right", -0.088)):
        limb(obj, name, x, 14, [(y, r, r) for y, r in leg])
    obj.save("figure.obj")


def gore(obj: Obj, turn: float) -> list[list[int]]:
    """A quarter of a flared skirt: a sector of a ring, which leans away from the figure."""
    waist, hem, length, columns = 0.185, 0.55, 0.56, 10
    angle = (hem - waist) / length
    inner = waist / angle
    depths = [0, 0.02, *(0.04 + (length - 0.04) * (k / 14) ** 1.15 for k in range(15))]
    rows = []
    for depth in depths:
        row = []
        for k in range(columns + 1):
            a = angle * (k / columns - 0.5)
            u, down = (inner + depth) * sin(a), (inner + depth) * cos(a) - inner
            out, y = 0.26 + 0.35 * down, 1.04 - sqrt(1 - 0.35**2) * down
            p = (u * cos(turn) + out * sin(turn), y, out * cos(turn) - u * sin(turn))
            row.append(obj.vertex(p, (u + 0.3 + 0.6 * turn / (pi / 2), length - down)))
        rows.append(row)
    for index, (above, below) in enumerate(zip(rows, rows[1:])):
        if index in (0, 2):
            obj.lines.append("g waistband" if index == 0 else "g panels")
        for k in range(columns):
            obj.face(above[k], below[k], below[k + 1], above[k + 1])
    return rows


def skirt() -> None:
    obj = Obj("Four flat gores round the figure. The UVs are the pattern; the lines are stitches.")
    gores = [gore(obj, k * pi / 2) for k in range(4)]
    for k in range(4):
        obj.sew([row[-1] for row in gores[k - 1]], [row[0] for row in gores[k]])
    obj.save("skirt.obj")


def disc(obj: Obj, side: int) -> list[int]:
    """Rings of 6, 12, 18, ... vertices, facing along Z or against it. Returns the rim."""
    radius, count = 0.3, 11

    def add(r: float, a: float) -> int:
        x, y = r * cos(a), r * sin(a)
        return obj.vertex((x, y, 0.02 * side), (side * (x + radius), y + radius))

    def face(a: int, b: int, c: int) -> None:
        obj.face(*(a, b, c)[::side])

    inner = [add(0, 0)]
    for n in range(1, count + 1):
        outer = [add(radius * n / count, 2 * pi * k / (6 * n)) for k in range(6 * n)]
        for k in range(6 * n):
            below = k - k // n
            face(inner[below % len(inner)], outer[k], outer[(k + 1) % len(outer)])
            if k % n < n - 1:
                face(inner[below], outer[k + 1], inner[(below + 1) % len(inner)])
        inner = outer
    return inner


def balloon() -> None:
    obj = Obj("Two flat discs, back to back. The lines are stitches.")
    obj.sew(disc(obj, 1), disc(obj, -1))
    obj.save("balloon.obj")


if __name__ == "__main__":
    figure()
    skirt()
    balloon()
