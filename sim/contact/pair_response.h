// What is to be done about one close pair, on the host and on a device alike.
#pragma once

#include "sim/contact/tangle.h"
#include "sim/mesh/vertex_faces.h"

typedef enum pair_pass {
    PASS_PREDICT, // before the step's first solve
    PASS_REVIEW,  // after each solve
    PASS_VERIFY,  // after impulses or impact zones; it makes no penalties
} pair_pass;

typedef GLOBAL struct pair_rules {
    GLOBAL const struct trial *trial;
    GLOBAL const struct collision_meshes *meshes;
    GLOBAL const struct tangle *tangle;
    struct vertex_faces fans; // of the cloth
    pair_pass pass;
} pair_rules;

typedef struct pair_response {
    bool is_suspect;     // CCD has not proved it clear
    bool may_intersect;  // it has no known side
    bool would_cross;    // and must be kept from that
    bool is_let_through; // by a collider that leaves no room
    bool is_pinched;     // likewise, and the push is known
    bool has_penalty;
    bool may_be_inside; // the caller must find out; all else is for a pair that is not
} pair_response;

// For one that is inside a body's overlap; see inside_test.h.
INLINE pair_response response_inside_body(pair_response outside)
{
    return (pair_response){.is_suspect = outside.is_suspect, .is_let_through = true};
}

// `previous` may be NULL. `found` is set if anything is to be done, and `made` if that is a
// penalty.
PORTABLE pair_response respond_to_pair(const pair_rules *r, const swept_pair *pair,
                                       const warm_start *previous, contact_point *found,
                                       penalty *made);

// The lighter piece that has a part in it.
INLINE uint32_t penalty_piece(const model *m, const penalty *s)
{
    const uint32_t first = s->term.particles[0], last = s->term.particles[3];
    const uint32_t a = m->particle_piece[first == NO_PARTICLE ? last : first];
    const uint32_t b = m->particle_piece[last == NO_PARTICLE ? first : last];
    return m->pieces[b].mass < m->pieces[a].mass ? b : a;
}

INLINE bool penalty_sticks(const penalty *s)
{
    return !s->slides && s->friction * s->normal_force > 0;
}
