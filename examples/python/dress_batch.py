"""dress_batch.py FOLDER PATTERN...: puts each sewing pattern on a figure, side by side."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import tela


def dress(pattern: str) -> Path:
    scene = {
        "time": {"sew": 1, "settle": 1},
        "cloths": [{"pattern": pattern, "edge": 0.025}],
        "colliders": [{"mesh": "walker"}],
    }
    return tela.dress(scene, Path(sys.argv[1], Path(pattern).stem), threads=1)


with ThreadPoolExecutor() as pool:
    for scene in pool.map(dress, sys.argv[2:]):
        print(scene, len(tela.load(scene).cloths[0].positions), "vertices")
