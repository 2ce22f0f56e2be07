#!/usr/bin/env python3
"""Writes the walking figure's sewing patterns beside this script. Centimetres, Y up.

Each piece is drawn once, for the front of the figure's left, and is cut four times."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

Json = dict[str, Any]
QUARTERS = list(product(("left", "right"), ("front", "back")))


@dataclass
class Piece:
    name: str
    outline: Mapping[str, tuple[float, float]]  # each edge and its start, anticlockwise
    place: tuple[float, float, float]
    turn: float = 0
    bends: dict[str, float] = field(default_factory=dict)  # to the left of an edge

    def panel(self, side: str, face: str) -> Json:
        x, z = (1 if side == "left" else -1), (1 if face == "front" else -1)
        edges: list[Json] = []
        for k, name in enumerate(self.outline):
            # The loop runs anticlockwise as seen from outside the garment.
            edges.append({"endpoints": [k, (k + 1) % len(self.outline)][:: x * z]})
            if name in self.bends:
                control = [0.5, z * self.bends[name]]
                edges[-1]["curvature"] = {"type": "quadratic", "params": [control]}
        return {
            "translation": [x * self.place[0], self.place[1], z * self.place[2]],
            "rotation": [0, 0, x * self.turn],
            "vertices": [[x * u, v] for u, v in self.outline.values()],
            "edges": edges,
        }

    def side(self, edge: str, side: str, face: str) -> Json:
        return {"panel": f"{side}_{face}_{self.name}", "edge": list(self.outline).index(edge)}


def write(name: str, pieces: list[Piece]) -> None:
    """An edge named centre is sewn to its like on the other side, and one named seam to its like
    at the back. Any other name that two pieces share joins those."""
    stitches = []
    for (side, face), (k, piece) in product(QUARTERS, enumerate(pieces)):
        for edge in piece.outline:
            others = [p.side(edge, side, face) for p in pieces[k + 1 :] if edge in p.outline]
            if edge.endswith("centre"):
                others = [piece.side(edge, "right", face)] * (side == "left")
            if edge.endswith("seam"):
                others = [piece.side(edge, side, "back")] * (face == "front")
            stitches += [[piece.side(edge, side, face), other] for other in others]
    panels = {f"{s}_{f}_{p.name}": p.panel(s, f) for p, (s, f) in product(pieces, QUARTERS)}
    lines = [
        '{"properties": {"units_in_meter": 100}, "pattern": {"panels": {',
        ",\n".join(f"{json.dumps(key)}: {json.dumps(panel)}" for key, panel in panels.items()),
        '}, "stitches": [',
        ",\n".join(map(json.dumps, stitches)),
        "]}}\n",
    ]
    (Path(__file__).parent / f"{name}.json").write_text("\n".join(lines))


def band(name: str, size: tuple[float, float], edges: str, *where: Any) -> Piece:
    corners = ((0, 0), (size[0], 0), size, (0, size[1]))
    return Piece(name, dict(zip(edges.split(), corners)), *where)


BODICE = {
    "hem": (0, 0),
    "side_seam": (26, 0),
    "armhole": (25, 29),
    "shoulder_seam": (19, 48),
    "neck": (8, 51),
    "centre": (0, 46),
}
LEG = {
    "hem": (6, 0),
    "side_seam": (26, 0),
    "waist": (26, 92),
    "centre": (4, 92),
    "inner_seam": (0, 68),
}

if __name__ == "__main__":
    write(
        "blouse",
        [
            Piece("bodice", BODICE, (0, 94, 20), bends={"armhole": 0.15, "neck": 0.2}),
            band("collar", (9, 3.5), "neck seam top centre", (0, 146, 11)),
            band("sleeve", (44, 22), "under_seam wrist upper_seam armhole", (15, 125, 13), -45),
            band("cuff", (5, 11.5), "under_seam end upper_seam wrist", (51, 96, 13), -45),
        ],
    )
    write(
        "slacks",
        [
            Piece("leg", LEG, (2, 9, 18), bends={"centre": 0.1}),
            band("waistband", (16.5, 4), "waist seam top centre", (0, 102, 18)),
        ],
    )
