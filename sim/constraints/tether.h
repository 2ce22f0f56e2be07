// A thread that only pulls, as a tack does, or a pin at its greatest distance.
#pragma once

#include "sim/math/sym3.h"

// A slack one stays in the matrix, or it would chatter. Its stiffness there falls as
// 1 / (1 + slack / s)^2, where s is this share of the cloth's thickness.
#define TAUT_SHARE 0.025

typedef struct tether {
    vec3 force; // on the end that `d` points to
    sym3 stiffness;
} tether;

// With e its extension and n the direction of d, the force is -k e n, and the stiffness
// k n n' + k e / |d| (I - n n').
INLINE tether tether_at(vec3 d, double length, double k, double thickness)
{
    const double extension = vec3_length(d) - length, tension = k * max_d(extension, 0);
    const double fade = 1 + max_d(-extension, 0) / (TAUT_SHARE * thickness);
    const double across = tension / max_d(vec3_length(d), length);
    const vec3 n = vec3_unit(d);
    return (tether){vec3_scale(-tension, n),
                    sym3_add_outer(sym3_identity(across), k / (fade * fade) - across, n)};
}
