#include "sim/remesh/collider_lookahead.h"

#include "sim/collision/closest_point.h"

// m/s. A deforming surface that comes faster than this is seen later than it should be.
#define DEFORMING_SPEED 1

typedef struct job {
    const trial *t;
    double ahead;
    sdf_sample *lookahead;
} job;

// A mesh is slow to ask, so the particles of the two finest levels go by their ends.
static bool looks_for_itself(const model *m, uint32_t i)
{
    const cloth *c = m->cloths[m->particle_cloth[i]].cloth;
    const uint32_t level = node_level(m->particle_node[i]);
    return cloth_has_detail(c) && (level == 0 || level + 2 <= c->tree.levels);
}

// All in the collider's own frame. `move` is the particle's, over the time ahead.
static sdf_sample approach_mesh(const job *j, const collider_geometry *o, uint32_t i, vec3 from,
                                vec3 move, closest_point *last)
{
    const cloth *own = j->t->model->cloths[j->t->model->particle_cloth[i]].cloth;
    const double reach = 4 * sqrt(own->info.area / own->mesh.face_count) + vec3_length(move) +
                         (o->mesh.deforms ? DEFORMING_SPEED * j->ahead : 0);
    if (!closest_point_find(o, from, reach, last))
        return (sdf_sample){.distance = INFINITY};
    for (int k = 0; k < 3; k++) {
        const vec3 in_a_frame = vec3_sub(deformed_vertex(&o->mesh, last->vertices[k], 1),
                                         deformed_vertex(&o->mesh, last->vertices[k], 0));
        move = vec3_mad(move, -last->weight[k] * j->ahead * j->t->scene->settings.fps, in_a_frame);
    }
    return (sdf_sample){last->distance + min_d(vec3_dot(last->normal, move), 0), last->normal};
}

static sdf_sample approach_shape(const collider_shape *c, vec3 from, vec3 move)
{
    const sdf_sample now = sdf_sample_at(c, from);
    return (sdf_sample){now.distance + min_d(vec3_dot(now.normal, move), 0), now.normal};
}

static void look_ahead(void *context, uint32_t chunk)
{
    const job *j = context;
    const trial *t = j->t;
    const span rows = chunk_particles(t->model, chunk);
    for (uint32_t i = rows.first; i < rows.end; i++)
        j->lookahead[i] = (sdf_sample){.distance = INFINITY};
    for (size_t index = 0; index < t->scene->colliders.count; index++) {
        const collider_geometry *o = &t->colliders[index];
        const collider_shape *c = o->shape;
        const pose later =
            collider_pose(t->state, t->scene, index, (instant){t->to.time + j->ahead, 1, 0});
        closest_point last = {0};
        for (uint32_t i = rows.first; c->kind != TELA_PLANE && i < rows.end; i++) {
            if (!looks_for_itself(t->model, i))
                continue;
            const vec3 from = pose_undo(&o->from, t->x[i]);
            const vec3 to = pose_undo(&later, vec3_mad(t->x[i], j->ahead, t->v[i]));
            const sdf_sample near = c->kind == TELA_MESH
                                        ? approach_mesh(j, o, i, from, vec3_sub(to, from), &last)
                                        : approach_shape(c, from, vec3_sub(to, from));
            if (near.distance - c->offset < j->lookahead[i].distance) {
                j->lookahead[i] = (sdf_sample){near.distance - c->offset,
                                               mat3_apply(o->from.rotation, near.normal)};
            }
        }
    }
}

void collider_lookahead(const trial *t, double ahead, sdf_sample *lookahead)
{
    const model *m = t->model;
    trial_place_colliders(t, t->to, t->to);
    team_for(t->threads, t->system->chunks, look_ahead, &(job){t, ahead, lookahead});
    for (const midpoint *mid = m->midpoints; mid < m->midpoints + m->midpoint_count; mid++) {
        const particle_pair ends = mid->ends;
        const sdf_sample a = lookahead[ends.a], b = lookahead[ends.b];
        if (!looks_for_itself(m, mid->particle)) {
            lookahead[mid->particle] = (sdf_sample){(a.distance + b.distance) / 2,
                                                    vec3_unit(vec3_add(a.normal, b.normal))};
        }
    }
}
