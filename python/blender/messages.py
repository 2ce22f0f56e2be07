"""What the program has said, in the panel's words and with the place that it means."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from . import cache, pc2
from .parts import Part
from .shot import Shot
from .space import Array, transform

WORDING = [
    (r"time\.frames is \d+", "the scene ends before that"),
    (r"triangle \d+ of |(?<=crossings), one", ""),
    (r"time\.sew", "Sewing"),
    (r"time\.settle", "Settling"),
    (r"if the animation jumps here.*time\.cuts", "if the animation jumps, put a marker 'Cut' here"),
    (r"undo that, or start again with --overwrite", "undo that, or press Bake"),
    (r"(ask for more, or )?start again with --overwrite", "press Bake"),
    (r"set 'scale' \(0\.01 for centimetres\)", "set the scene's Unit Scale"),
    (r"use 'rest: shape'", "set Rest Shape to Mesh"),
    (r"give (its|the) two sides as chains.*", "give its two sides as many vertices"),
    (r"regions with a negative 'shrink'", "a negative Shrink"),
    (r"'l' line", "loose edge"),
    (r", or give -o another folder|; output\.lead_in shows the sewing", ""),
    (r"; (going on, with|the frames before it are kept|such crossings are counted).*", ""),
]

SOURCE = re.compile(r"(?:(?:shot\.yaml|\.\./run[^:]*)(?::(\d+))?: )?(warning: )?(.*)")
PLACE = re.compile(r" at \[([^],]+), ([^],]+), ([^],]+)\]")
FRAME = re.compile(r"(?<=\bframe )\d+")


def _positions(cloth: Part, run: Path, frame: int | None) -> Array:
    """As it was given, if there is no such frame."""
    file, size = cache.frames_file(run, cloth), len(cloth.start)
    if frame is None or frame >= pc2.count_frames(file, size):
        return cloth.start
    [points] = pc2.read_frames(file, size, range(frame, frame + 1))
    return points


def _locate(entry: Any, shot: Shot, cloths: list[Part], run: Path, said: str) -> None:
    number, place = FRAME.search(said), PLACE.search(said)
    frame = int(number[0]) if number else None if "starts with" in said else 0
    entry.frame = shot.frames.start + (frame or 0)
    if not place:
        return
    point = np.array(place.groups(), float)
    distances = [np.linalg.norm(_positions(c, run, frame) - point, axis=1) for c in cloths]
    nearest = int(np.argmin([each.min() for each in distances]))
    entry.object, entry.vertex = cloths[nearest].object_name, int(distances[nearest].argmin())
    entry.location = transform(shot.to_world, point)


def _reworded(shot: Shot, said: str) -> str:
    text = FRAME.sub(lambda number: str(shot.frames.start + int(number[0])), PLACE.sub("", said))
    for pattern, words in WORDING:
        text = re.sub(pattern, words, text)
    names = {f"'{part.name}'": f"'{part.object_name}'" for part in shot.cloths + shot.colliders}
    return re.sub("|".join(map(re.escape, names)), lambda name: names[name[0]], text)


def add(scene: Any, kind: str, text: str) -> Any:
    """Or finds the same one, from before the bake was continued."""
    messages, text = scene.tela.messages, text[:1].upper() + text[1:]
    entry = next((entry for entry in messages if entry.text == text), None) or messages.add()
    entry.kind, entry.text = kind, text
    return entry


def add_failure(scene: Any, error: Exception) -> Any:
    if not isinstance(error, OSError) or not error.filename:
        return add(scene, "ERROR", str(error))
    folder = Path(error.filename).parent
    return add(
        scene, "ERROR", f"cannot use {folder}: {error.strerror}; check its permissions and space"
    )


def forget_errors(scene: Any) -> None:
    for k, entry in reversed(list(enumerate(scene.tela.messages))):
        if entry.kind == "ERROR":
            scene.tela.messages.remove(k)


def add_line(scene: Any, shot: Shot, run: Path, line: str, *, is_error: bool) -> None:
    match = SOURCE.match(line)
    assert match  # every part is optional
    number, warning, said = match.groups()
    named = [cloth for cloth in shot.cloths if f"'{cloth.name}'" in said]
    owner = shot.lines.get(int(number or 0))
    text = _reworded(shot, said)
    if owner and f"'{owner.name}'" not in said:
        text = f"'{owner.object_name}': {text}"
    entry = add(scene, "ERROR" if is_error else "WARNING" if warning else "INFO", text)
    if part := owner or next(iter(named), None):
        entry.object = part.object_name
    _locate(entry, shot, named or shot.cloths, run, said)
