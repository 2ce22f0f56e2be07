#include "sim/scene/folds.h"

// The side of a face that lies between two joints, or NO_SIDE.
static uint32_t side_between(const cloth *c, uint32_t face, uint32_t a, uint32_t b)
{
    for (uint32_t side = 3 * face; side < 3 * face + 3; side++) {
        const uint32_t start = c->joint[c->mesh.face_particles[side_start(side)]];
        const uint32_t end = c->joint[c->mesh.face_particles[side_end(side)]];
        if ((start == a && end == b) || (start == b && end == a))
            return side;
    }
    return NO_SIDE;
}

static fold fold_in(const vec3 *x, const uint32_t *corners, uint32_t side, uint32_t twin)
{
    const vec3 start = x[corners[side_start(side)]];
    return fold_of(vec3_sub(x[corners[side_end(side)]], start), vec3_sub(x[corners[side]], start),
                   vec3_sub(x[corners[twin]], start));
}

static fold hinge_fold(const cloth *c, uint32_t side, uint32_t twin, double pressed)
{
    const uint32_t *corners = c->mesh.face_particles;
    const uint32_t start = corners[side_start(side)], end = corners[side_end(side)];
    const bool agrees = c->joint[start] == c->joint[corners[side_end(twin)]];
    const bool is_seam = start != corners[agrees ? side_end(twin) : side_start(twin)] ||
                         end != corners[agrees ? side_start(twin) : side_end(twin)];
    double angle = c->creases ? c->creases[side] : NAN;
    if (c->creases && isnan(angle))
        angle = agrees ? c->creases[twin] : -c->creases[twin];
    if (isnan(angle))
        return is_seam || c->flat_at_rest ? (fold){1, 0}
                                          : fold_in(c->mesh.positions, corners, side, twin);
    const fold first =
        is_seam && !c->is_given_start ? (fold){1, 0} : fold_in(cloth_start(c), corners, side, twin);
    angle += (1 - pressed) * (atan2(first.sine, first.cosine) - angle);
    return (fold){cos(angle), sin(angle)};
}

fold cloth_rest_fold(const cloth *c, uint32_t first, uint32_t second, double pressed)
{
    const uint32_t *corners = c->mesh.face_particles;
    const bool may_be_folded = first != second && (c->creases || !c->flat_at_rest);
    for (uint32_t side = 3 * first; may_be_folded && side < 3 * first + 3; side++) {
        const uint32_t twin = side_between(c, second, c->joint[corners[side_start(side)]],
                                           c->joint[corners[side_end(side)]]);
        if (twin != NO_SIDE)
            return hinge_fold(c, side, twin, pressed);
    }
    return (fold){1, 0};
}
