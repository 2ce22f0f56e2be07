// The angles at which faces meet at rest.
#pragma once

#include "sim/scene/cloth.h"

typedef struct fold {
    double cosine, sine;
} fold;

// Of an edge and its two wings, each from the edge's first end. The angle grows as the second wing
// rises along the normal of the first.
static inline fold fold_of(vec3 edge, vec3 first, vec3 second)
{
    const vec3 across = vec3_cross(second, edge);
    const double sine = vec3_length(edge) * vec3_dot(across, first);
    const double cosine = vec3_dot(across, vec3_cross(edge, first));
    const double size = sqrt(sine * sine + cosine * cosine);
    return size > 0 ? (fold){cosine / size, sine / size} : (fold){1, 0};
}

// Between two faces that share an edge. A seam lies flat, unless the cloth's `creases` give either
// side an angle, in radians, and not NaN. That one is reached from the angle at the start, as
// `pressed` goes from 0 to 1.
fold cloth_rest_fold(const cloth *c, uint32_t first, uint32_t second, double pressed);
