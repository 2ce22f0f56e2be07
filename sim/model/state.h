// The parts of the state that only the host has, and its clock.
#pragma once

#include "sim/model/pin.h"
#include "sim/model/state_data.h"
#include "sim/model/topology.h"
#include "sim/scene/scene.h"

typedef struct collider_state {
    steering steering;
    rigid_move last_move; // see step/cut.h
    deformation mesh;
    vec3 *buffers[2]; // for its vertices, once it deforms
} collider_state;

// Of a cloth that is sealed or can tear; see forces/gas.h.
typedef struct gas_state {
    double amount;   // J: the whole pressure times the volume; 0 until time 0
    double pressure; // Pa along the faces' normals
} gas_state;

static inline void state_free(state *s)
{
    for (size_t k = 0; k < s->topologies.count; k++) {
        node_map_free(&s->topologies.items[k].midpoints);
        tears_free(&s->topologies.items[k].tears);
    }
    LIST_FREE(&s->topologies);
    LIST_FREE(&s->gases);
    LIST_FREE(&s->colliders);
    LIST_FREE(&s->pins);
    pool_free(&s->memory);
    pool_free(&s->attribute_memory);
}

// Negative in the lead-in.
static inline double state_frame(const state *s)
{
    return (double)s->frame - s->lead_in;
}

// At some progress through the coming frame.
static inline instant state_instant(const state *s, const scene *described, double progress)
{
    const double fps = described->settings.fps;
    return (instant){(state_frame(s) + progress) / fps, progress,
                     s->is_cutting ? (1 - progress) / fps : 0};
}

static inline bool state_is_sewing(const state *s, const scene *described)
{
    return s->lead_in > described->settle_frames;
}

// Of the time for sewing, by the end of the coming frame, which is within it.
static inline double state_sewn_share(const state *s, const scene *described)
{
    return 1 - (s->lead_in - described->settle_frames - 1.0) / described->sew_frames;
}

static inline pose collider_pose(const state *s, const scene *described, size_t index, instant when)
{
    const collider *c = &described->colliders.items[index];
    const pose moved = motion_pose(&c->motion, &s->colliders.items[index].steering, when);
    return pose_then(&c->placed, &moved);
}
