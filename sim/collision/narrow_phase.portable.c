#include "sim/collision/narrow_phase.h"

// To come within this share of the gap counts as crossing.
#define CLEARANCE 0.03

// The two sides of a seam keep this share of their gap until they are joined.
#define SEAM_SHARE 0.1

// The broad phase goes by the thickest part of each cloth.
HELPER double own_gap(const collision_meshes *m, const swept_pair *c)
{
    double own = 0, thickest = 0;
    for (int k = 0; k < 4; k += 3) {
        if (c->particles[k] != NO_PARTICLE) {
            own += m->thickness[c->particles[k]] / 2;
            thickest += m->cloths[m->particle_cloth[c->particles[k]]].thickness / 2;
        }
    }
    const double offset = c->collider == NO_COLLIDER ? 0 : m->colliders[c->collider].shape->offset;
    return own == thickest ? c->gap : c->gap * (own + offset) / (thickest + offset);
}

HELPER double narrowed_gap(const collision_meshes *m, const swept_pair *c, const double weight[4])
{
    if (c->collider != NO_COLLIDER ||
        m->particle_cloth[c->particles[0]] != m->particle_cloth[c->particles[3]])
        return own_gap(m, c);
    vec3 rest[4];
    for (int k = 0; k < 4; k++)
        rest[k] = m->rest[c->particles[k]];
    const double gap = own_gap(m, c) * (m->seam && pair_shares_label(c, m->seam) ? SEAM_SHARE : 1);
    const vec3 apart = weighted_sum(weight, rest);
    if (REST_SHARE * REST_SHARE * vec3_dot(apart, apart) >= gap * gap)
        return gap;
    const double least = min_d(LEAST_GAP * gap, LEAST_OF_SIZE * vec3_distance(rest[2], rest[3]));
    return max_d(REST_SHARE * vec3_length(apart), least);
}

// A vertex that lies on a collider's face is taken to be on the side that the face looks to.
HELPER bool lift_off_face(const swept_pair *c, vec3 from[4])
{
    if (c->kind != VERTEX_FACE || c->particles[1] != NO_PARTICLE)
        return false;
    const vec3 normal =
        vec3_unit(vec3_cross(vec3_sub(from[2], from[1]), vec3_sub(from[3], from[1])));
    from[0] = vec3_mad(from[0], 100 * TOUCHING, normal);
    return true;
}

HELPER ccd_result ccd_of(const swept_pair *c, const closest *at_end, closest *meeting)
{
    const pair_kind kind = (pair_kind)c->kind;
    const double clearance = CLEARANCE * c->gap;
    if (separation_along(kind, c->to, at_end->normal) > c->radius + clearance &&
        separation_along(kind, c->from, at_end->normal) > c->radius + clearance)
        return CCD_MISS;
    const ccd_result p =
        ccd_conservative_advance(kind, c->from, c->to, c->radius, clearance, meeting);
    vec3 lifted[4] = {c->from[0], c->from[1], c->from[2], c->from[3]};
    return p == CCD_INITIAL_OVERLAP && lift_off_face(c, lifted)
               ? ccd_conservative_advance(kind, lifted, c->to, c->radius, clearance, meeting)
               : p;
}

PORTABLE surface_point surface_point_of(uint32_t index, const uint32_t particles[4],
                                        const uint32_t vertices[4], const double weight[4])
{
    surface_point s = {.collider = index};
    for (int k = 0, count = 0; index != NO_COLLIDER && k < 4; k++) {
        if (particles[k] == NO_PARTICLE) {
            s.vertices[count] = vertices[k];
            s.weight[count++] = (float)fabs(weight[k]);
        }
    }
    return s;
}

// A pair is described where it ends, since at the start the nearest points of things that merely
// slide past each other look like an obstacle. Only a pair that would cross is described where it
// meets, as its end is on the wrong side.
PORTABLE bool narrow_phase(const collision_meshes *m, const swept_pair *c, bool wanted,
                           contact_point *found)
{
    closest nearest = closest_points((pair_kind)c->kind, c->to);
    closest meeting;
    found->ccd = ccd_of(c, &nearest, &meeting);
    if (wanted && nearest.distance >= c->radius + c->gap)
        wanted = (c->kind == VERTEX_FACE
                      ? separation_along(VERTEX_FACE, c->from, nearest.normal)
                      : closest_points((pair_kind)c->kind, c->from).distance) < c->radius + c->gap;
    wanted |= found->ccd != CCD_MISS;
    if (found->ccd == CCD_HIT)
        nearest = meeting;
    else if (!wanted && nearest.distance >= c->radius + c->gap)
        return false;
    const vec3 apart = weighted_sum(nearest.weight, c->to);
    found->gap = narrowed_gap(m, c, nearest.weight);
    found->end = vec3_dot(nearest.normal, apart) - c->radius;
    if (!wanted && found->end >= found->gap)
        return false;
    for (int k = 0; k < 4; k++) {
        found->particles[k] = c->particles[k];
        found->weight[k] = nearest.weight[k];
    }
    found->kind = c->kind;
    found->radius = c->radius;
    found->normal = nearest.normal;
    found->motion = vec3_sub(apart, weighted_sum(nearest.weight, c->from));
    found->on = surface_point_of(c->collider, c->particles, c->vertices, nearest.weight);
    if (c->collider != NO_COLLIDER) {
        found->normal = mat3_apply(m->colliders[c->collider].to.rotation, found->normal);
        found->motion = mat3_apply(m->colliders[c->collider].to.rotation, found->motion);
    }
    return true;
}
