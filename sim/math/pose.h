// Rigid transforms: x -> R x + t.
#pragma once

#include "sim/math/vec3.h"

typedef struct pose {
    mat3 rotation;
    vec3 translation;
} pose;

INLINE vec3 pose_apply(GLOBAL const pose *p, vec3 x)
{
    return vec3_add(mat3_apply(p->rotation, x), p->translation);
}

INLINE vec3 pose_undo(GLOBAL const pose *p, vec3 x)
{
    return mat3_apply_transposed(p->rotation, vec3_sub(x, p->translation));
}

INLINE bool pose_equal(GLOBAL const pose *a, GLOBAL const pose *b)
{
    return vec3_equal(a->translation, b->translation) &&
           vec3_equal(a->rotation.row[0], b->rotation.row[0]) &&
           vec3_equal(a->rotation.row[1], b->rotation.row[1]);
}

INLINE pose pose_inverse(GLOBAL const pose *p)
{
    const GLOBAL vec3 *r = p->rotation.row;
    const mat3 back = {
        {{r[0].x, r[1].x, r[2].x}, {r[0].y, r[1].y, r[2].y}, {r[0].z, r[1].z, r[2].z}}};
    return (pose){back, vec3_scale(-1, mat3_apply(back, p->translation))};
}

// `first`, and then `second`.
INLINE pose pose_then(GLOBAL const pose *first, GLOBAL const pose *second)
{
    return (pose){mat3_multiply(second->rotation, first->rotation),
                  pose_apply(second, first->translation)};
}
