// The stitches that are still open, and the tacks, as passes see them; see stitches.h.
#pragma once

#include "sim/forces/block_term.h"

typedef struct open_stitch {
    particle_pair ends;
    vec3 gap;      // m at first
    double length; // m, of a tack; 0 for a stitch
} open_stitch;

// It is built anew for each topology.
typedef GLOBAL struct stitch_work {
    GLOBAL const struct trial *trial;
    GLOBAL open_stitch *stitches;
    GLOBAL block_term *terms; // one for each
    uint32_t count;
    double left; // the share of the gaps that is to be open at the step's end

    // For panel_motion.h: v becomes kept v + rate shift.
    GLOBAL vec3 *shifts; // (particles) or NULL, once the time for sewing is over
    double kept, rate;
    pool memory;
} stitch_work;

// Between a particle on a border and its neighbours.
INLINE double border_spacing(const model *m, uint32_t i)
{
    return sqrt(2 * m->mass[i] / particle_material(m, i)->density);
}

PASS(make_stitch_terms);
PASS(carry_panels);
