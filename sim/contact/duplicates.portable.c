#include "sim/contact/duplicates.h"

// The distance has no minimum if it falls at more than this slope.
#define LEVEL 0.003
// The force jumps there, so cloth would find no rest near it. A pair that has a penalty and is
// slower than this, in m/s, is therefore kept up to a steeper slope.
#define STILL_SPEED 2e-3
#define STILL_LEVEL 0.03
// Distances that differ by less than that slope makes are equal.
#define TIE (0.4 * LEVEL * LEVEL)
// Minima round a corner are one contact if their directions differ by less than this angle.
#define SAME_ANGLE 0.15
#define SHORT_EDGE 10 // gaps

// The surface that a pair's face is part of.
typedef struct surface {
    GLOBAL const uint32_t *faces;
    const vertex_faces *fans;
    const collider_geometry *collider; // or NULL for cloth
    GLOBAL const vec3 *x;
} surface;

HELPER vec3 end_position(const surface *s, uint32_t vertex)
{
    return s->collider ? collider_vertex_at(s->collider, vertex, AT_END) : s->x[vertex];
}

HELPER bool has_vertex(GLOBAL const uint32_t *face, uint32_t vertex)
{
    return face[0] == vertex || face[1] == vertex || face[2] == vertex;
}

HELPER bool is_same_face(GLOBAL const uint32_t *a, const uint32_t b[3])
{
    return has_vertex(a, b[0]) && has_vertex(a, b[1]) && has_vertex(a, b[2]);
}

// The closest point is on the edge from a to b, or at a if they are the same; `towards` is the
// direction from there to the vertex.
HELPER bool is_first_at_minimum(const surface *s, const uint32_t own[3], uint32_t a, uint32_t b,
                                vec3 towards, double level)
{
    const vec3 start = end_position(s, a);
    bool is_first = true;
    for (uint32_t n = s->fans->first[a]; n < s->fans->first[a + 1]; n++) {
        GLOBAL const uint32_t *face = s->faces + (size_t)3 * s->fans->faces[n];
        if (!has_vertex(face, b))
            continue;
        if (is_first && !is_same_face(face, own))
            return false;
        is_first = false;
        for (int k = 0; k < 3; k++) {
            const vec3 side = vec3_sub(end_position(s, face[k]), start);
            const double rise = vec3_dot(towards, side);
            if (rise > 0 && rise * rise > level * level * vec3_dot(side, side))
                return false;
        }
    }
    return true;
}

// Over a corner that is in the slightest hollow, a vertex has a minimum on each face round it, and
// the force would jump with their number. So the first of the closest stands for all.
HELPER bool is_first_of_closest(const surface *s, const swept_pair *pair, uint32_t corner,
                                vec3 towards, double own)
{
    bool is_earlier = true;
    double before = INFINITY, least = own;
    for (uint32_t n = s->fans->first[corner]; n < s->fans->first[corner + 1]; n++) {
        GLOBAL const uint32_t *f = s->faces + (size_t)3 * s->fans->faces[n];
        const uint32_t *v = pair->vertices;
        if (is_same_face(f, v + 1)) {
            is_earlier = false;
        } else if (!has_vertex(f, v[0])) {
            const vec3 x[4] = {pair->to[0], end_position(s, f[0]), end_position(s, f[1]),
                               end_position(s, f[2])};
            const closest c = closest_points(VERTEX_FACE, x);
            if (vec3_dot(c.normal, towards) > 1 - SAME_ANGLE * SAME_ANGLE / 2) {
                least = min_d(least, c.distance);
                before = is_earlier ? min_d(before, c.distance) : before;
            }
        }
    }
    return own <= least * (1 + TIE) && before > least * (1 + TIE);
}

HELPER bool is_closest_face(const trial *t, const vertex_faces *fans, const swept_pair *pair,
                            const contact_point *found, bool has_penalty)
{
    uint32_t ends[3], count = 0;
    int nearest = 1;
    for (int k = 1; k < 4; k++) {
        if (found->weight[k] != 0)
            ends[count++] = pair->vertices[k];
        nearest = fabs(found->weight[k]) > fabs(found->weight[nearest]) ? k : nearest;
    }
    const collider_geometry *o =
        pair->particles[1] == NO_PARTICLE ? &t->colliders[pair->collider] : NULL;
    const surface s = {o ? o->shape->triangles : t->model->faces, o ? &o->fans : fans, o,
                       t->next_x};
    const vec3 offset = vec3_sub(pair->to[0], pair->to[nearest]);
    GLOBAL const uint32_t *pieces =
        t->model->particle_piece; // within one, each face has a gap of its own
    if (pair->collider == NO_COLLIDER && pieces[pair->particles[0]] != pieces[pair->particles[1]] &&
        vec3_dot(offset, offset) < (1 + SAME_ANGLE * SAME_ANGLE) * found->end * found->end)
        return is_first_of_closest(&s, pair, pair->vertices[nearest], found->normal, found->end);
    const bool is_still = has_penalty && vec3_length(found->motion) < STILL_SPEED * t->h;
    return count == 3 || count == 0 ||
           is_first_at_minimum(&s, pair->vertices + 1, ends[0], ends[count - 1],
                               o ? mat3_apply_transposed(o->to.rotation, found->normal)
                                 : found->normal,
                               is_still ? STILL_LEVEL : LEVEL);
}

// The closest points of parallel edges jump from end to end, so a force there would rock them for
// ever. It is mollified, as by Li et al. 2020: with q the square of how far the shorter edge
// departs from parallel, in half gaps, it keeps q (2 - q) of itself. The vertices bear the rest.
HELPER double mollifier(const swept_pair *pair)
{
    const vec3 a = vec3_sub(pair->from[1], pair->from[0]),
               b = vec3_sub(pair->from[3], pair->from[2]);
    const vec3 normal = vec3_cross(a, b);
    const double whole = max_d(vec3_dot(a, a), vec3_dot(b, b)) * pair->gap * pair->gap / 4;
    const double q = vec3_dot(normal, normal) < whole ? vec3_dot(normal, normal) / whole : 1;
    return q * (2 - q);
}

// Short edges of cloth that only begin to touch wait for a step, in which the vertices beside them
// may take the load. Layers that land on each other then need a third of the memory.
HELPER bool can_wait(const swept_pair *pair, const contact_point *found)
{
    return pair->collider == NO_COLLIDER && found->end > found->gap / 2 &&
           start_distance(found) > found->gap &&
           max_d(vec3_distance(pair->to[0], pair->to[1]), vec3_distance(pair->to[2], pair->to[3])) <
               SHORT_EDGE * found->gap;
}

PORTABLE double pair_share(const trial *t, const vertex_faces *fans, const swept_pair *pair,
                           const contact_point *found, bool has_penalty)
{
    if (pair->kind == VERTEX_FACE)
        return found->ccd != CCD_MISS || is_closest_face(t, fans, pair, found, has_penalty);
    if (pair->radius > 0)
        return 1;
    if (!has_penalty && can_wait(pair, found))
        return 0;
    // Two edges that are nearest at an end repeat what that vertex and a face say.
    const double *w = found->weight;
    return !has_penalty && w[0] * w[1] * w[2] * w[3] == 0 ? 0 : mollifier(pair);
}
