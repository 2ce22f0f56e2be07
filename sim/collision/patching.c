#include "sim/collision/patching.h"

#include "sim/mesh/order.h"

static bool share_a_vertex(const bvh_mesh *mesh, size_t a, size_t b)
{
    bool any = false;
    for (size_t k = 0; k < 9; k++)
        any |= mesh->faces[3 * a + k / 3] == mesh->faces[3 * b + k % 3];
    return any;
}

// Moves all that are connected to the run's first face up behind it, and returns where they end.
static uint32_t gather_connected(const bvh_mesh *mesh, uint32_t *faces, span run)
{
    uint32_t end = run.first + 1;
    for (uint32_t reached = run.first; reached < end; reached++) {
        for (uint32_t k = end; k < run.end; k++) {
            const uint32_t face = faces[k];
            if (share_a_vertex(mesh, faces[reached], face)) {
                faces[k] = faces[end];
                faces[end++] = face;
            }
        }
    }
    return end;
}

// `centres` are of the faces.
static bool order_patches(patching *p, const vec3 *centres, pool *memory)
{
    vec3 *own = POOL_NEW(memory, vec3, p->patch_count);
    uint32_t *order = POOL_NEW(memory, uint32_t, p->patch_count);
    const span *unordered = pool_copy(memory, p->patches, p->patch_count, sizeof(span));
    if (memory->failed)
        return false;
    for (uint32_t k = 0; k < p->patch_count; k++) {
        const span faces = unordered[k];
        order[k] = k;
        FOR_SPAN (n, faces)
            own[k] = vec3_mad(own[k], 1.0 / (faces.end - faces.first), centres[p->faces[n]]);
    }
    const bool ok = order_by_bisection(own, p->patch_count, 1, order);
    for (uint32_t k = 0; k < p->patch_count; k++)
        p->patches[k] = unordered[order[k]];
    return ok;
}

bool patching_find(patching *p, const bvh_mesh *mesh, pool *memory)
{
    const uint32_t count = mesh->face_count, runs = groups_of(PATCH_FACES, count);
    *p = (patching){POOL_NEW(memory, uint32_t, count), POOL_NEW(memory, span, count), 0};
    vec3 *centres = POOL_NEW(memory, vec3, count); // times 3
    if (memory->failed)
        return false;
    for (size_t k = 0; k < (size_t)3 * count; k++) {
        p->faces[k / 3] = (uint32_t)(k / 3);
        centres[k / 3] = vec3_add(centres[k / 3], mesh->points[mesh->faces[k]]);
    }
    if (!order_by_bisection(centres, count, PATCH_FACES, p->faces))
        return false;
    for (uint32_t k = 0; k < runs; k++) {
        for (span run = span_of(k, PATCH_FACES, count); run.first < run.end;) {
            const uint32_t end =
                mesh->rule == PATCHES_FULL ? run.end : gather_connected(mesh, p->faces, run);
            p->patches[p->patch_count++] = (span){run.first, end};
            run.first = end;
        }
    }
    return p->patch_count == runs || order_patches(p, centres, memory);
}
