// What is crossed at one instant.
#pragma once

#include "sim/collision/broad_phase.h"
#include "sim/contact/common.h"
#include "sim/contact/intersection.h"
#include "sim/model/model.h"

typedef struct crossing {
    swept_pair pair;
    double weight[3]; // of the place, in the face
    bool forced;      // see penetrations.h
} crossing;

typedef LIST(crossing) crossing_list;

// Looks at the positions t->x, with the colliders placed there at both ends of the step. Unless
// `suspects` is NULL, every crossing must have one of those particles. False if there is no memory.
bool crossings_find(crossing_list *all, broad_phase *s, const trial *t, const bool *suspects);

static inline crossing crossing_inside(uint32_t particle, uint32_t index)
{
    return (crossing){
        .pair = {.point_count = PARTICLE_INSIDE, .particles = {particle}, .collider = index}};
}

static inline uint32_t crossing_particle(const crossing *c)
{
    return c->pair.particles[c->pair.particles[0] == NO_PARTICLE ? 3 : 0];
}

// Of the face that an edge goes through.
static inline vec3 face_normal(const swept_pair *c)
{
    return vec3_unit(vec3_cross(vec3_sub(c->to[3], c->to[2]), vec3_sub(c->to[4], c->to[2])));
}

// Sets the place, the cloths, the triangles and the collider.
void crossings_name(const crossing *c, const trial *t, tela_frame_stats *stats);
