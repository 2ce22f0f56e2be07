// The test of inside_test.h by a whole work-group, so that no thread has far to go: each takes a
// cluster of patches, and then one face of the patches that the rays meet.
#pragma once

#include "sim/collision/device_search.h"
#include "sim/collision/ray.h"

enum { RAY_THREADS = 128, MAX_PATCHES_MET = 64 };

// A ray and a patch are numbered together, as PROBE_RAYS times the patch plus the ray.
typedef struct ray_queue {
    uint32_t count, met[MAX_PATCHES_MET];
    uint32_t crossings[PROBE_RAYS]; // modulo 2^32
} ray_queue;

INLINE void cross_face(const collider_geometry *o, const probe *p, LOCAL ray_queue *q, uint32_t met,
                       uint32_t face)
{
    const placed_patch own = place_patch(&o->surface, met / PROBE_RAYS, NULL, NULL);
    if (face >= own.shape->face_count)
        return;
    const ray r = ray_of(p, met % PROBE_RAYS);
    const mat3 frame = ray_frame(&r);
    vec3 x[3];
    for (int k = 0; k < 3; k++) {
        const uint32_t vertex = own.vertices[own.shape->faces[face][k]];
        x[k] = mat3_apply(frame, vec3_sub(deformed_vertex(&o->mesh, vertex, r.progress), r.start));
    }
    const int sign = ray_crossing(x[0], x[1], x[2]);
    if (sign != 0)
        word_add(&q->crossings[met % PROBE_RAYS], (uint32_t)sign);
}

// A patch that finds the queue full has its faces tested at once.
INLINE void meet_cluster(const collider_geometry *o, const probe *p, LOCAL ray_queue *q,
                         uint32_t cluster, uint32_t which)
{
    const patch_bvh *w = &o->surface;
    const ray r = ray_of(p, which);
    if (!ray_meets(&r, node_box(w, CLUSTER_LEVEL, cluster)))
        return;
    uint32_t near = 0;
    FOR_SPAN (k, span_of(cluster, CLUSTER, w->patch_count))
        near |= (uint32_t)ray_meets(&r, w->levels[0][k]) << k % CLUSTER;
    for (; near; near &= near - 1) {
        const uint32_t met = PROBE_RAYS * (CLUSTER * cluster + trailing_zeros(near)) + which;
        const uint32_t at = word_add(&q->count, 1U);
        if (at < MAX_PATCHES_MET)
            q->met[at] = met;
        for (uint32_t face = 0; at >= MAX_PATCHES_MET && face < PATCH_FACES; face++)
            cross_face(o, p, q, met, face);
    }
}

// All the threads must call it, and the answer is for the first.
INLINE bool group_finds_inside(const collider_geometry *o, const probe *p, LOCAL ray_queue *q)
{
    if (THREAD == 0)
        q->count = q->crossings[0] = q->crossings[1] = 0;
    SYNC();
    FOR_EACH (k, ((span){0, PROBE_RAYS * bvh_level_size(&o->surface, CLUSTER_LEVEL)}))
        meet_cluster(o, p, q, k / PROBE_RAYS, k % PROBE_RAYS);
    SYNC();
    FOR_EACH (k, ((span){0, PATCH_FACES * min_u32(q->count, MAX_PATCHES_MET)}))
        cross_face(o, p, q, q->met[k / PATCH_FACES], k % PATCH_FACES);
    SYNC();
    return THREAD == 0 && ray_starts_inside(o, (int)q->crossings[0]) &&
           ray_starts_inside(o, (int)q->crossings[1]);
}
