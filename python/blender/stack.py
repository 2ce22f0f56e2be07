"""Where the simulation sits among a cloth's modifiers."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from tela import InvalidError

CACHE_SUFFIX = ".tela.pc2"

# These finish a surface, and are meant for the result.
FINISHING = set(
    "SUBSURF MULTIRES SOLIDIFY BEVEL WIREFRAME EDGE_SPLIT WELD SMOOTH LAPLACIANSMOOTH "
    "WEIGHTED_NORMAL NORMAL_EDIT COLLISION PARTICLE_SYSTEM".split()
)
# These go with the ones before them.
NEUTRAL = set(
    "NODES DISPLACE CORRECTIVE_SMOOTH MASK TRIANGULATE UV_WARP UV_PROJECT DATA_TRANSFER "
    "VERTEX_WEIGHT_EDIT VERTEX_WEIGHT_MIX VERTEX_WEIGHT_PROXIMITY".split()
)


def is_bake(modifier: Any) -> bool:
    return bool(modifier.type == "MESH_CACHE" and modifier.filepath.endswith(CACHE_SUFFIX))


def bakes(obj: Any) -> list[Any]:
    return [modifier for modifier in obj.modifiers if is_bake(modifier)]


def cloth_modifier(obj: Any) -> Any:
    return next((modifier for modifier in obj.modifiers if modifier.type == "CLOTH"), None)


def _finishes(modifier: Any) -> bool:
    adds_vertices_only = modifier.type == "SUBSURF" and modifier.subdivision_type == "SIMPLE"
    is_last = getattr(modifier, "use_pin_to_last", False)
    return is_last or (modifier.type in FINISHING and not adds_vertices_only)


def later_modifiers(obj: Any) -> list[Any]:
    """Those that act on the result, and any Cloth modifier before them."""
    own = [modifier for modifier in obj.modifiers if not is_bake(modifier)]
    if after := obj.tela.after:
        if after not in [modifier.name for modifier in own]:
            raise InvalidError(f"'{obj.name}' has no modifier '{after}'; change After Modifier")
        return own[own.index(obj.modifiers[after]) + 1 :]
    if cloth := cloth_modifier(obj):
        return own[own.index(cloth) :]
    first = len(own)
    for k, modifier in reversed(list(enumerate(own))):
        if _finishes(modifier):
            first = k
        elif modifier.type not in NEUTRAL and modifier.show_viewport:
            break
    return own[first:]


def earlier_modifiers(obj: Any) -> list[Any]:
    later = later_modifiers(obj)
    return [m for m in obj.modifiers if m not in later and not is_bake(m)]


@contextmanager
def _set_meanwhile(owner: Any, name: str, value: bool) -> Iterator[None]:
    before = getattr(owner, name)
    if before != value:
        setattr(owner, name, value)
    try:
        yield
    finally:
        if before != value:
            setattr(owner, name, before)


def _curves(obj: Any) -> Iterator[Any]:
    """Its drivers, and the curves of every action that plays on it."""
    if not (animation := obj.animation_data):
        return
    yield from animation.drivers
    strips = [strip for track in animation.nla_tracks for strip in track.strips]
    for action in [player.action for player in [animation, *strips] if player.action]:
        layers = getattr(action, "layers", None)  # from Blender 4.4
        bags = [b for x in layers for s in x.strips for b in s.channelbags] if layers else [action]
        for bag in bags:
            yield from getattr(bag, "fcurves", ())


def _switch_off(changes: ExitStack, obj: Any, owner: Any, name: str) -> None:
    """Whatever its keys or drivers say."""
    for curve in _curves(obj):
        if curve.data_path == owner.path_from_id(name):
            changes.enter_context(_set_meanwhile(curve, "mute", True))
    changes.enter_context(_set_meanwhile(owner, name, False))


@contextmanager
def as_input(scene: Any, objects: list[Any]) -> Iterator[None]:
    """Meanwhile each is evaluated even if it is disabled, and a cloth only up to the simulation."""
    with ExitStack() as changes:
        for obj in objects:
            if obj.tela.role == "CLOTH":
                cloth = [m for m in obj.modifiers if m.type == "CLOTH"]
                for modifier in bakes(obj) + later_modifiers(obj) + cloth:
                    _switch_off(changes, obj, modifier, "show_viewport")
            _switch_off(changes, obj, obj, "hide_viewport")
            for holder in scene.collection.children_recursive:
                if obj in holder.all_objects[:]:
                    changes.enter_context(_set_meanwhile(holder, "hide_viewport", False))
        yield
