// The user's hand in a running simulation: it drags cloth, pins and colliders, and places pins.
#ifndef APP_VIEWER_HAND_H
#define APP_VIEWER_HAND_H

#include "app/viewer/spot.h"

typedef struct hand_pin {
    tela_id id, cloth;
    const uint32_t *vertices; // in the finest mesh, as a spot's is
    uint32_t vertex_count;
    double release; // as in tela_pin_def
    bool attached;
    vec3s offset; // how far it has been dragged
} hand_pin;

typedef enum hand_grip { HAND_OPEN, HAND_ON_CLOTH, HAND_ON_PIN, HAND_ON_COLLIDER } hand_grip;

typedef struct hand {
    tela_sim *sim;
    const stage *stage;
    ARRAY(hand_pin) pins;    // the scene's and then the user's
    vec3s *collider_offsets; // how far each has been dragged
    arena memory;

    hand_grip grip;
    spot held;      // on cloth or a pin
    tela_id holder; // the spring's id, the index into `pins`, or the collider's id
    vec3s start;    // of the held vertex, or of the held pin's or collider's offset
    vec3s gap;      // from the held vertex to where the pointer took hold
    vec3s pull;     // how far the pointer has moved since it took hold
} hand;

// `sim` is at the start of `s`; all three must outlive the hand. Free it whatever the result, which
// is false if there is no memory.
bool hand_create(hand *h, const scene *s, const stage *st, tela_sim *sim);
void hand_free(hand *h);

// Picks may be stale; one that names nothing in this simulation is ignored.
void hand_grab(hand *h, const pick *what);
void hand_let_go(hand *h);

// Before each frame: sends what is held after the pointer.
void hand_follow(hand *h);

// Whether cloth or a pin is held, and then where it is.
bool hand_holds_cloth(const hand *h, vec3s *position);

// Pins or unpins what is held or, with an open hand, `what`.
void hand_toggle_pin(hand *h, const pick *what);

#endif
