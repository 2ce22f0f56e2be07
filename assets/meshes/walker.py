#!/usr/bin/env python3
"""Writes the walking figure, its motion and its clothes beside this script. Metres, Y up.

The figure is the level set of a smooth union of tapered capsules, meshed by surface nets and moved
by linear blend skinning."""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from math import cos, dist, exp, floor, log, pi, radians, sin
from pathlib import Path
from statistics import fmean

from make import Obj, Point

Cell = tuple[int, ...]
Flat = tuple[float, float]

CELL = 0.03
SAMPLE_RATE, SAMPLES = 12, 31  # a second, and in all
STRIDE_TIME, SPEED = 1.15, 1.05


def along(p: Point, share: float, q: Point) -> Point:
    return (p[0] + share * q[0], p[1] + share * q[1], p[2] + share * q[2])


def dot(p: Point, q: Point) -> float:
    return sum(a * b for a, b in zip(p, q))


@dataclass
class Bone:
    name: str
    side: int
    start: Point  # its joint
    end: Point
    radii: tuple[float, float]
    parent: "Bone | None"

    def distance(self, p: Point) -> float:
        axis, offset = along(self.end, -1, self.start), along(p, -1, self.start)
        t = min(max(dot(offset, axis) / dot(axis, axis), 0), 1)
        return dist(p, along(self.start, t, axis)) - (1 - t) * self.radii[0] - t * self.radii[1]


def skeleton() -> Iterator[Bone]:
    chest = Bone("chest", 0, (0, 1.02, 0), (0, 1.3, 0), (0.085, 0.1), None)
    yield chest
    yield Bone("neck", 0, (0, 1.38, 0), (0, 1.54, 0.01), (0.045, 0.04), chest)
    yield Bone("head", 0, (0, 1.57, 0.025), (0, 1.63, 0.01), (0.07, 0.085), chest)
    for s in (-1, 1):
        yield Bone("ribs", s, (0.035 * s, 1.06, 0), (0.07 * s, 1.32, 0), (0.07, 0.075), chest)
        yield Bone("hip", s, (0.04 * s, 1, 0), (0.075 * s, 0.91, -0.01), (0.07, 0.09), None)
        yield Bone("collar", s, (0, 1.39, 0), (0.17 * s, 1.37, 0), (0.045, 0.045), chest)
        arm = Bone("arm", s, (0.18 * s, 1.37, 0), (0.38 * s, 1.17, 0), (0.047, 0.036), chest)
        thigh = Bone("thigh", s, (0.09 * s, 0.9, 0), (0.13 * s, 0.49, 0), (0.075, 0.048), None)
        shin = Bone("shin", s, thigh.end, (0.16 * s, 0.07, 0), (0.05, 0.034), thigh)
        yield from (arm, thigh, shin)
        yield Bone("forearm", s, arm.end, (0.62 * s, 0.93, 0), (0.037, 0.027), arm)
        yield Bone("foot", s, (0.16 * s, 0.04, 0), (0.17 * s, 0.035, 0.13), (0.035, 0.03), shin)


BONES = list(skeleton())


def pulls(p: Point, softness: float) -> list[float]:
    return [exp(-bone.distance(p) / softness) for bone in BONES]


def distance(p: Point) -> float:
    return -0.012 * log(sum(pulls(p, 0.012)))


# ---- The surface ---------------------------------------------------------------------------------


def onto_surface(p: Point) -> Point:
    for _ in range(5):
        here = distance(p)
        x, y, z = (
            (distance(along(p, 1e-5, axis)) - here) / 1e-5
            for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))
        )
        p = along(p, -here / max(dot((x, y, z), (x, y, z)), 0.5), (x, y, z))
    return p


def moved(cell: Cell, axis: int, by: int) -> Cell:
    return tuple(n + by * (k == axis % 3) for k, n in enumerate(cell))


def place(cell: Cell, share: float) -> Point:
    return ((cell[0] + share) * CELL, (cell[1] + share) * CELL, (cell[2] + share) * CELL)


def relaxed(points: dict[Cell, Point], quads: list[list[Cell]]) -> dict[Cell, Point]:
    """Each goes to the mean of its quads' corners, and back onto the surface."""
    around: dict[Cell, list[Point]] = {corner: [] for corner in points}
    for quad in quads:
        for corner in quad:
            around[corner] += [points[other] for other in quad]
    means = {corner: map(fmean, zip(*near)) for corner, near in around.items()}
    return {corner: onto_surface((x, y, z)) for corner, (x, y, z) in means.items()}


def surface() -> list[Point]:
    """A vertex in each cell that the surface cuts, and a quad round each edge that it cuts."""
    grid = list(product(range(-24, 25), range(-2, 60), range(-6, 8)))
    inside = {cell for cell in grid if distance(place(cell, 0)) < 0}
    quads = []
    for cell, axis in product(grid, range(3)):
        if (cell in inside) != (moved(cell, axis, 1) in inside):
            turn = ((-1, -1), (0, -1), (0, 0), (-1, 0))
            quad = [moved(moved(cell, axis + 1, a), axis + 2, b) for a, b in turn]
            quads.append(quad[:: 1 if cell in inside else -1])
    points = {corner: place(corner, 0.5) for quad in quads for corner in quad}
    for _ in range(4):
        points = relaxed(points, quads)
    obj = Obj("A figure with its arms held out.")
    numbers = {corner: obj.vertex(p) for corner, p in points.items()}
    for quad in quads:
        obj.face(*(numbers[corner] for corner in quad))
    obj.save("walker.obj")
    return list(points.values())


# ---- The walk ------------------------------------------------------------------------------------


def turned(p: Point, pivot: Point, axis: int, degrees: float) -> Point:
    q, a, b = list(along(p, -1, pivot)), (axis + 1) % 3, (axis + 2) % 3
    c, s = cos(radians(degrees)), sin(radians(degrees))
    q[a], q[b] = c * q[a] - s * q[b], s * q[a] + c * q[b]
    return along(pivot, 1, (q[0], q[1], q[2]))


def turns(bone: Bone, phase: float) -> list[tuple[int, float]]:
    """Degrees about each axis in turn. A leg is furthest forward a quarter into its stride."""
    own = phase + pi * (bone.side < 0)
    return {
        "chest": [(1, 6 * sin(phase))],
        "thigh": [(2, -3.5 * bone.side), (0, -6 - 21 * sin(own))],
        "shin": [(0, 5 + 50 * ((1 + cos(own + 0.4)) / 2) ** 3)],
        "arm": [(2, -30 * bone.side), (0, 22 * sin(own))],
        "forearm": [(1, bone.side * (10 * sin(own) - 22))],
    }.get(bone.name, [])


def posed(p: Point, weights: list[tuple[Bone, float]], time: float) -> Point:
    """The walk builds up over its first half second."""
    start = min(2 * time, 1)
    swing, phase = start * start * (3 - 2 * start), 2 * pi * time / STRIDE_TIME
    gone = start**3 * (1 - start / 2) / 2 + max(time - 0.5, 0)
    blend: Point = (0, swing * (0.02 * cos(2 * phase) - 0.018), SPEED * gone)
    for bone, weight in weights:
        q, link = p, bone
        while True:
            for axis, degrees in turns(link, phase):
                q = turned(q, link.start, axis, swing * degrees)
            if not link.parent:
                break
            link = link.parent
        blend = along(blend, weight, q)
    return blend


def skin_weights(p: Point) -> list[tuple[Bone, float]]:
    shares = pulls(p, 0.015)
    near = [(bone, w) for bone, w in zip(BONES, shares) if w > 1e-3 * max(shares)]
    return [(bone, w / sum(w for _, w in near)) for bone, w in near]


def walk(points: list[Point]) -> None:
    """Coordinates are rounded to a quarter of a millimetre, so that the file compresses."""
    weights = [skin_weights(p) for p in points]
    values = [
        floor(4096 * x + 0.5) / 4096
        for sample in range(SAMPLES)
        for p, own in zip(points, weights)
        for x in posed(p, own, sample / SAMPLE_RATE)
    ]
    header = struct.pack("<12siiffi", b"POINTCACHE2", 1, len(points), 0, 1, SAMPLES)
    body = struct.pack(f"<{len(values)}f", *values)
    (Path(__file__).parent / "walker.pc2").write_bytes(header + body)


# ---- The clothes ---------------------------------------------------------------------------------


class Garment:
    """A front and a back of one outline, drawn as blocks of its right half and then mirrored."""

    def __init__(self, comment: str, depth: float) -> None:
        self.obj, self.depth = Obj(comment), depth
        self.numbers: dict[tuple[float, float, int], int] = {}
        self.stitches: set[tuple[int, int]] = set()

    def vertex(self, x: float, y: float, face: int) -> int:
        key = (round(x, 4) + 0, round(y, 4), face)
        if key not in self.numbers:
            self.numbers[key] = self.obj.vertex((x, y, face * self.depth), (face * (x + 0.6), y))
        return self.numbers[key]

    def block(self, columns: int, rows: int, at: Callable[[float, float], Flat]) -> None:
        """`at` takes shares of the way outwards and upwards."""
        for side, face, i, j in product((1, -1), (1, -1), range(columns), range(rows)):
            corners = [
                at((i + a) / columns, (j + b) / rows) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))
            ]
            self.obj.face(*(self.vertex(side * x, y, face) for x, y in corners[:: side * face]))

    def seam(self, points: list[Flat]) -> None:
        for side, (x, y) in product((1, -1), points):
            self.stitches.add((self.vertex(side * x, y, 1), self.vertex(side * x, y, -1)))

    def save(self, name: str) -> None:
        self.obj.sew(*zip(*sorted(self.stitches)))
        self.obj.save(name)


def between(p: Flat, share: float, q: Flat) -> Flat:
    return (p[0] + share * (q[0] - p[0]), p[1] + share * (q[1] - p[1]))


def shirt() -> None:
    def trunk(u: float, v: float) -> Flat:
        top = 1.5 - 0.05 * u - 0.5 * max(0.33 - u, 0) * (1 + u / 0.33) / 2
        return (u * (0.285 - 0.06 * v), 0.86 + v * (top - 0.86))

    def sleeve(u: float, v: float) -> Flat:
        return between(trunk(1, (18 + 10 * v) / 28), u, between((0.33, 1.12), v, (0.45, 1.25)))

    g = Garment("The front and back of a T-shirt. The lines are stitches.", 0.17)
    g.block(12, 28, trunk)
    g.block(9, 10, sleeve)
    g.seam([trunk(1, j / 28) for j in range(19)] + [trunk(i / 12, 1) for i in range(5, 13)])
    g.seam([sleeve(i / 9, v) for i in range(10) for v in (0, 1)])
    g.save("walker_shirt.obj")


def trousers() -> None:
    def seat(u: float, v: float) -> Flat:
        return (u * (0.29 - 0.1 * v**1.5), 0.71 + 0.33 * v)

    def leg(u: float, v: float) -> Flat:
        return between((0.07 + 0.19 * u, 0.1), v, seat(u, 0))

    def band(u: float, v: float) -> Flat:
        return (seat(u, 1)[0], seat(u, 1)[1] + 0.03 * v)

    g = Garment("The front and back of a pair of trousers. The lines are stitches.", 0.15)
    g.obj.lines.append("g waistband")
    g.block(12, 1, band)
    g.obj.lines.append("g legs")
    g.block(12, 14, seat)
    g.block(12, 26, leg)
    g.seam([band(1, 1), *(seat(1, j / 14) for j in range(15))])
    g.seam([leg(u, j / 26) for j in range(27) for u in (0, 1)])
    g.save("walker_trousers.obj")


def cape() -> None:
    """Part of a cone that lies over the shoulders and flares below them. It rests as it is."""
    obj = Obj("A cape, from the neck to the knees.")
    columns, rows = 32, 48
    grid: list[list[int]] = []
    for j in range(rows + 1):
        drop = 1.05 * j / rows
        over = 1 - exp(-drop / 0.05)
        grid.append([])
        for i in range(columns + 1):
            angle = radians(160) * (i / columns - 0.5)
            x = (0.09 + 0.15 * over + 0.2 * drop) * sin(angle)
            z = -0.02 - 0.04 * over - (0.05 + 0.03 * over + 0.22 * drop) * cos(angle)
            grid[j].append(obj.vertex((x, 1.5 - drop, z), (i / columns, 1 - j / rows)))
    for j, i in product(range(rows), range(columns)):
        obj.face(grid[j][i], grid[j][i + 1], grid[j + 1][i + 1], grid[j + 1][i])
    obj.save("walker_cape.obj")


if __name__ == "__main__":
    walk(surface())
    shirt()
    trousers()
    cape()
