// Which limb goes through each of a garment's openings.
#pragma once

#include "sim/dress/figure.h"
#include "sim/dress/garment.h"

// An opening round one limb, or round two side by side, as a skirt's hem is.
typedef struct threading {
    const opening *opening;
    uint32_t limbs[2];              // the same twice, for one
    double along;                   // m from the skeleton's root, where the opening is to be
    bool is_on_trunk;               // there the limb has yet to part from the others
    const struct threading *beside; // on the limb alongside, as with trousers; or NULL
    double reach;                   // m through the cloth to the nearest other opening
} threading;

static inline bool is_on_one_limb(const threading *t)
{
    return !t->is_on_trunk && t->limbs[0] == t->limbs[1];
}

typedef struct threading_list {
    threading items[MAX_OPENINGS];
    uint32_t count;
    const threading *top; // the neck or the waist, which the garment hangs from
    bool is_open_fronted; // that is its hem too, and the others are its sleeves
} threading_list;

// Leaves out the openings that nothing goes through. False unless there are two others, and all of
// the cloth hangs together.
bool threading_find(threading_list *all, const garment *g, const figure *f);

typedef struct axis_point {
    vec3 at, tangent; // which points away from the root
} axis_point;

// On the limb, or midway between the two.
axis_point threading_axis(const threading *t, const figure *f, double along);
vec3 threading_point(const threading *t, const skeleton *s, double along);

// How far along its limb parts from the one beside it.
double threading_fork(const threading *t, const skeleton *s);

// How far along that a point is.
double threading_project(const threading *t, const skeleton *s, vec3 p);
