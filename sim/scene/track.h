// A value that is keyed in time.
#pragma once

#include "sim/math/vec3.h"
#include "sim/tela.h"

// A zeroed one has no keys.
typedef struct track {
    const tela_value_key *keys;
    uint32_t count;
} track;

// Of the way from one key to the next, at a time that is not past that.
static inline double share_between(double from, double to, double time, bool is_eased)
{
    const double share = to == from ? 0 : max_d((time - from) / (to - from), 0);
    return is_eased ? smooth_step(share) : share;
}

// `otherwise` is the value without keys. Those wait for the lead-in.
vec3 track_vector(const track *t, double time, vec3 otherwise);
double track_number(const track *t, double time, double otherwise);
