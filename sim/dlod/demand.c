#include "sim/dlod/demand.h"

#include "sim/contact/shapes.h"
#include "sim/forces/membrane.h"

// A face asks to be split at this angle to a neighbour, in radians beyond the angle at rest,
#define MOST_BEND 1.7
// or this compression, as cloth would have buckled where a coarse mesh cannot,
#define MOST_COMPRESSION 1
// or if a collider that it is about to meet turns by this angle beneath it.
#define MOST_TURN 3

typedef struct job {
    const trial *t;
    double ahead;
    clearance *nearest; // (particles) the least distance over the time ahead
    float *demand;
} job;

static bool has_detail(const cloth_range *range)
{
    return range->cloth->tree.places > 1;
}

static void look_ahead(void *context, uint32_t chunk)
{
    const job *j = context;
    const trial *t = j->t;
    const span rows = span_of(chunk, CHUNK, t->model->particle_count);
    for (uint32_t i = rows.first; i < rows.end; i++) {
        j->nearest[i].distance = INFINITY;
    }
    for (size_t index = 0; index < t->scene->colliders.count; index++) {
        const collider *c = &t->scene->colliders.items[index];
        if (c->shape == TELA_PLANE || c->shape == TELA_MESH) {
            continue;
        }
        const pose now = collider_pose(c, t->to);
        const pose later = collider_pose(c, (instant){t->to.time + j->ahead, 1});
        for (uint32_t i = rows.first; i < rows.end; i++) {
            const vec3 from = pose_undo(&now, t->x[i]);
            const vec3 to = pose_undo(&later, vec3_mad(t->x[i], j->ahead, t->v[i]));
            clearance near = shape_clearance(c, from);
            near.distance += lesser(vec3_dot(near.normal, vec3_sub(to, from)), 0) - c->offset;
            if (near.distance < j->nearest[i].distance) {
                j->nearest[i] = (clearance){near.distance, mat3_apply(&now.rotation, near.normal)};
            }
        }
    }
}

static double for_colliders(const job *j, uint32_t face)
{
    const model *m = j->t->model;
    const uint32_t *corners = m->faces + (size_t)3 * face;
    double distance = INFINITY, turn = 0, size = 0;
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t a = corners[k], b = corners[(k + 1) % 3];
        distance = lesser(distance, j->nearest[a].distance);
        turn = greater(turn, vec3_distance(j->nearest[a].normal, j->nearest[b].normal));
        size = greater(size, vec3_distance(j->t->x[a], j->t->x[b]));
    }
    const double reach = 2 * particle_material(m, corners[0])->thickness + size * turn / 2;
    return distance < reach ? turn * MOST_TURN : 0;
}

static double for_bending(const trial *t, uint32_t face)
{
    const model *m = t->model;
    double least_cosine = 1;
    for (uint32_t side = 3 * face; side < 3 * face + 3; side++) {
        const uint32_t twin = side_twin(&m->edges, side);
        if (twin != NO_SIDE) {
            const vec3 start = t->x[m->faces[side_start(side)]];
            const fold now = fold_of(vec3_sub(t->x[m->faces[side_end(side)]], start),
                                     vec3_sub(t->x[m->faces[side]], start),
                                     vec3_sub(t->x[m->faces[twin]], start));
            const fold rest = model_rest_fold(m, face, twin / 3);
            least_cosine = lesser(least_cosine, now.cosine * rest.cosine + now.sine * rest.sine);
        }
    }
    return sqrt(greater(2 - 2 * least_cosine, 0));
}

static double for_compression(const trial *t, uint32_t face)
{
    const face_stretch s = membrane_stretch(t->model, face, t->x);
    const double uu = vec3_dot(s.warp, s.warp), vv = vec3_dot(s.weft, s.weft);
    const double uv = vec3_dot(s.warp, s.weft) * 1;
    const double least = (uu + vv) / 2 - sqrt((uu - vv) * (uu - vv) / 4 + uv * uv);
    return MOST_COMPRESSION * sqrt(greater(1 - least - 0, 0));
}

static void measure_faces(void *context, uint32_t chunk)
{
    const job *j = context;
    const span faces = span_of(chunk, CHUNK, j->t->model->face_count);
    for (uint32_t face = faces.first; face < faces.end; face++) {
        if (has_detail(face_range(j->t->model, face))) {
            const double own = greater(for_bending(j->t, face), for_compression(j->t, face));
            const cloth *c = face_cloth(j->t->model, face);
            const double size = sqrt(j->t->model->charts[face].area * c->mesh.face_count *
                                     c->tree.places / c->info.area);
            j->demand[face] = (float)sqrt(greater(own, for_colliders(j, face)) * size / MOST_BEND);
        }
    }
}

bool demand_measure(const trial *t, const contact *c, double ahead, float *demand)
{
    (void)c;
    pool scratch = {0};
    job j = {t, ahead, POOL_NEW(&scratch, clearance, t->model->particle_count), demand};
    if (!j.nearest) {
        return false;
    }
    team_for(t->threads, t->system->chunks, look_ahead, &j);
    team_for(t->threads, groups_of(CHUNK, t->model->face_count), measure_faces, &j);
    pool_free(&scratch);
    return true;
}
