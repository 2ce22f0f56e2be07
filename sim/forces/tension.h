// How near the threads of a face are to tearing.
#pragma once

#include "sim/forces/forces.h"
#include "sim/model/state_data.h"

// The tension of the warp (0) or weft (1), over that which tears it; 0 if none does. It is the
// force across a unit of width at rest, and so the last solve's stress times the thread's stretch.
INLINE double tension_ratio(const forces *f, const state *s, uint32_t face, int thread)
{
    const double strength = face_fabric(f->model, face)->tear[thread];
    const float4 last = s->stress[face];
    const double solved = thread ? last[1] : last[0];
    if (strength == 0 || solved <= 0)
        return 0;
    GLOBAL const uint32_t *corner = f->model->faces + (size_t)3 * face;
    const size_t at = sliced(face, FACE_FIELDS) + (size_t)(thread ? FACE_DV : FACE_DU) * SLICE;
    const vec3 along = vec3_mad(
        vec3_scale(real_get(f->faces.fields, at), vec3_sub(s->x[corner[1]], s->x[corner[0]])),
        real_get(f->faces.fields, at + SLICE), vec3_sub(s->x[corner[2]], s->x[corner[0]]));
    return solved * vec3_length(along) / strength;
}

// Whether a tear might open at one of its corners.
INLINE bool face_is_overloaded(const forces *f, const state *s, uint32_t face)
{
    GLOBAL const uint32_t *corner = f->model->faces + (size_t)3 * face;
    GLOBAL const float *factor = f->model->concentration;
    return max_d(tension_ratio(f, s, face, 0), tension_ratio(f, s, face, 1)) *
               max_d(factor[corner[0]], max_d(factor[corner[1]], factor[corner[2]])) >
           1;
}
