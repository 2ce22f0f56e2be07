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

// `first`, and then `second`.
INLINE pose pose_then(GLOBAL const pose *first, GLOBAL const pose *second)
{
    return (pose){mat3_multiply(second->rotation, first->rotation),
                  pose_apply(second, first->translation)};
}
