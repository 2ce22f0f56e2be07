#include "sim/remesh/lips.h"

typedef struct lip {
    double side; // 1 for a new copy, -1 for what it has left, and 0 for any other particle
    vec3 start, inwards, normal;
    double reach; // m
} lip;

static void find_lips(const world *w, const uint32_t *copies, lip *lips)
{
    const model *m = &w->model;
    const vec3 *x = w->state.x;
    for (const midpoint *mid = m->midpoints; mid < m->midpoints + m->midpoint_count; mid++) {
        if (m->particle_node[mid->particle] >=
            FIRST_COPY + copies[m->particle_cloth[mid->particle]]) {
            lips[mid->particle].side = 1;
            lips[mid->ends.a].side = -1;
        }
    }
    for (uint32_t corner = 0; corner < 3 * m->face_count; corner++) {
        const uint32_t i = m->faces[corner];
        lip *own = &lips[i];
        if (own->side == 0)
            continue;
        const vec3 a = vec3_sub(x[m->faces[side_start(corner)]], x[i]);
        const vec3 b = vec3_sub(x[m->faces[side_end(corner)]], x[i]);
        const double chord = vec3_distance(vec3_unit(a), vec3_unit(b));
        own->start = x[i];
        own->inwards =
            vec3_mad(own->inwards, chord, vec3_unit(vec3_add(vec3_unit(a), vec3_unit(b))));
        own->normal = vec3_add(own->normal, vec3_cross(a, b));
        own->reach = clamp(LEAST_OF_SIZE * min_d(vec3_length(a), vec3_length(b)), own->reach,
                           LEAST_GAP * particle_material(m, i)->thickness);
    }
}

bool lips_part(world *w, const uint32_t *copies)
{
    static const double lifts[] = {0, 2, -2};
    pool scratch = {0};
    lip *lips = POOL_NEW(&scratch, lip, w->model.particle_count);
    if (!lips)
        return false;
    find_lips(w, copies, lips);
    const size_t before = w->contact.tangles.crossings.count;
    for (int k = 0; k == 0 || (k < 3 && w->contact.tangles.crossings.count > before); k++) {
        for (uint32_t i = 0; i < w->model.particle_count; i++) {
            const lip *own = &lips[i];
            if (own->side != 0)
                w->state.x[i] =
                    vec3_mad(own->start, own->reach,
                             vec3_unit(vec3_mad(vec3_unit(own->inwards), lifts[k] * own->side,
                                                vec3_unit(own->normal))));
        }
        contact_look_for_crossings(&w->contact, &w->trial);
    }
    pool_free(&scratch);
    return !w->contact.out_of_memory;
}
