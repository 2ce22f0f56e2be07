// A pin. Pins come and go at any time, so all of one is in the state.
#pragma once

#include "sim/scene/motion.h"

enum { MAX_FRAME_VERTICES = 16 };

// A point of a mesh collider, and the vertices round it that show how the surface turns there. One
// face would not do, since a thin one spins at the least change.
typedef struct binding {
    uint32_t frame_vertex_count;
    uint32_t frame_vertices[MAX_FRAME_VERTICES]; // the corners of its face come first
    double weight[3];                            // of those corners
    double along[MAX_FRAME_VERTICES][2];         // m from their centre, in the tangent plane
    mat3 axes;                                   // two tangents and the normal, when it was bound
} binding;

typedef struct pin {
    uint32_t cloth;
    uint32_t count;
    uint32_t *nodes;    // in its cloth's tree
    vec3 *anchors;      // where they are held, before the motion
    vec3 *next_anchors; // at the end of the coming frame; NULL until it first deforms
    double *weights;    // (count) or NULL
    motion motion;
    steering steering;
    rigid_move last_move; // see step/cut.h
    double release;       // s; infinite for never
    double start;         // s; 0 for one that holds in the lead-in too
    double stiffness;     // N/m, or 0 for exact
    double max_distance;  // m, or 0 for any
    bool has_pivot;       // otherwise that moves with the anchors when it starts

    // The anchors of an attached pin are in the collider's own frame, and from their bindings'
    // points if they have any.
    bool attached;
    bool unbound; // it is attached or starts late, and has yet to take hold
    uint32_t collider;
    binding *bindings; // (count) on a mesh, or else NULL
} pin;

static inline double pin_weight(const pin *p, uint32_t k)
{
    return p->weights ? p->weights[k] : 1;
}

// It keeps its panel from being moved while that is sewn.
static inline bool pin_holds_from_start(const pin *p, uint32_t k)
{
    return !p->attached && p->start == 0 && pin_weight(p, k) > 0;
}

static inline void pin_end_frame(pin *p)
{
    steering_end_frame(&p->steering);
    for (uint32_t k = 0; p->next_anchors && k < p->count; k++)
        p->anchors[k] = p->next_anchors[k];
}

// Whether an unbound one takes hold in a frame that starts then, once the sewing is over.
static inline bool pin_is_due(const pin *p, double time)
{
    return p->start == 0 || time + 1e-9 >= p->start;
}

static inline bool pin_holds(const pin *p, double time)
{
    return !p->unbound && time + 1e-9 < p->release;
}

// Now or later. Once it does not, detail is free to take them away.
static inline bool pin_needs_particles(const pin *p, double time)
{
    return p->unbound || pin_holds(p, time);
}
