// A body's curve skeleton: a tree of inscribed spheres, from its thickest place to the tip of each
// limb.
#pragma once

#include "sim/dress/body.h"

enum { MAX_LIMBS = 16 };

typedef struct skeleton_node {
    vec3 at;
    double radius; // m
    double along;  // m from the root
    uint32_t parent;
    uint32_t limbs; // a bit for each that runs through it
} skeleton_node;

// The nodes from the root to a tip.
typedef struct limb {
    uint32_t *nodes;
    uint32_t count;
} limb;

static inline bool is_shared(const skeleton_node *n)
{
    return n->limbs & (n->limbs - 1);
}

typedef struct skeleton {
    LIST(skeleton_node) nodes; // the root first, and each after its parent
    limb limbs[MAX_LIMBS];
    uint32_t limb_count;
} skeleton;

// It has no limbs if the body has no inside, or is too stout. False if there is no memory; free its
// nodes in any case.
bool skeleton_find(skeleton *s, const body *b, pool *memory);
