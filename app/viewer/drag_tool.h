// Drags cloth by a spring, moves pins and colliders, and places pins.
#pragma once

#include "app/viewer/tracked_vertex.h"

typedef struct drag_pin {
    tela_id id, cloth;
    const uint32_t *vertices; // in the finest mesh, as in tracked_vertex
    uint32_t vertex_count;
    double release; // as in tela_pin_def
    bool attached;
    vec3s offset; // how far it has been dragged
} drag_pin;

typedef enum drag_target { DRAG_NOTHING, DRAG_CLOTH, DRAG_PIN, DRAG_COLLIDER } drag_target;

typedef struct drag_tool {
    tela_sim *sim;
    const scene_cloth *cloths;
    const stage *stage;
    ARRAY(drag_pin) pins;    // the scene's and then the user's
    vec3s *collider_offsets; // how far each has been dragged
    arena memory;

    drag_target target;
    tracked_vertex held; // on cloth or a pin
    tela_id id;          // the spring's id, the index into `pins`, or the collider's id
    vec3s start;         // of the held vertex, or of the held pin's or collider's offset
    vec3s gap;           // from the held vertex to where the pointer took hold
    vec3s pull;          // how far the pointer has moved since it took hold
} drag_tool;

// `sim` is at the start of `s`; all three must outlive the tool. Free it whatever the result, which
// is false if there is no memory.
bool drag_create(drag_tool *d, const scene_desc *s, const stage *st, tela_sim *sim);
void drag_free(drag_tool *d);

// Picks may be stale; one that names nothing in this simulation is ignored.
void drag_grab(drag_tool *d, const pick *what);
void drag_release(drag_tool *d);

// Before each frame: moves what is held to the pointer.
void drag_follow(drag_tool *d);

// Whether cloth or a pin is held, and then where it is.
bool drag_holds_cloth(const drag_tool *d, vec3s *position);

// Pins or unpins what is held or, if nothing is, `what`.
void drag_toggle_pin(drag_tool *d, const pick *what);
