#include "sim/dress/keep_out.h"

#include "sim/collision/distance.h"

#define FRICTION 0.2
// Of an edge: a deeper push gives no more friction, so a band that is too tight slides to where it
// fits.
#define FIRMEST_GRIP 0.003
// Of the thickest: a node of this radius is of the trunk, whichever limbs it has.
#define TRUNK_SHARE 0.7
// No sphere is smaller than this share of the body, or than so many edges, which could slip past
// it.
#define LEAST_RADIUS 0.015
#define LEAST_EDGES 1.2

enum { SEARCH_INTERVAL = 8 }; // iterations

void keep_out_assign_limbs(const relaxation *r)
{
    const threading_list *all = r->threadings;
    for (uint32_t i = 0; i < r->g->vertex_count; i++) {
        double nearest = INFINITY;
        for (const threading *t = all->items; t < all->items + all->count; t++)
            nearest = min_d(nearest, t->opening->distances[i]);
        for (const threading *t = all->items; t < all->items + all->count; t++) {
            const bool is_near = t->opening->distances[i] <= max_d(nearest, t->reach);
            if (!t->is_on_trunk && (is_near || t->limbs[0] != t->limbs[1]))
                r->limbs[i] |= 1U << t->limbs[0] | 1U << t->limbs[1];
        }
    }
}

static void push_out(const relaxation *r, uint32_t i, vec3 normal, double depth)
{
    vec3 *x = &r->g->x[i];
    const vec3 slip = vec3_reject(vec3_sub(*x, r->last[i]), normal);
    *x = vec3_mad(*x, depth, normal);
    const double grip = FRICTION * min_d(depth, FIRMEST_GRIP * r->g->spacing);
    *x = vec3_mad(*x, -grip / max_d(vec3_length(slip), grip), slip);
}

// ---- The skeleton ------------------------------------------------------------------------------

static double radius_of(const relaxation *r, const skeleton_node *n)
{
    return max_d(n->radius, max_d(LEAST_RADIUS * r->f->body.size, LEAST_EDGES * r->g->spacing));
}

static void find_near_nodes(const relaxation *r, uint32_t i)
{
    const skeleton *s = &r->f->skeleton;
    double least[2] = {INFINITY, INFINITY};
    for (uint32_t k = 0; k < s->nodes.count; k++) {
        const skeleton_node *n = &s->nodes.items[k];
        const bool is_trunk = is_shared(n) || n->radius > TRUNK_SHARE * trunk_radius(r->f);
        if (!is_trunk && !(n->limbs & r->limbs[i]))
            continue;
        const vec3 apart = vec3_sub(r->g->x[i], n->at);
        const double reach = least[is_trunk] + radius_of(r, n);
        if (reach > 0 && vec3_dot(apart, apart) < reach * reach) {
            least[is_trunk] = vec3_length(apart) - radius_of(r, n);
            r->near[i][is_trunk] = k;
        }
    }
}

void keep_out_of_skeleton(const relaxation *r, uint32_t iteration, double share)
{
    for (uint32_t i = 0; i < r->g->vertex_count; i++) {
        if (iteration == 0 || (iteration + i) % SEARCH_INTERVAL == 0)
            find_near_nodes(r, i);
        for (int k = 0; k < 2; k++) {
            const skeleton_node *n = &r->f->skeleton.nodes.items[r->near[i][k]];
            const vec3 apart = vec3_sub(r->g->x[i], n->at);
            const double radius = share * radius_of(r, n);
            if (vec3_dot(apart, apart) < radius * radius)
                push_out(r, i, vec3_unit(apart), max_d(radius - vec3_length(apart), TOUCHING));
        }
    }
}

static void push_edge_out(const relaxation *r, const garment_edge *e, vec3 centre, double radius)
{
    vec3 *a = &r->g->x[e->ends[0]], *b = &r->g->x[e->ends[1]];
    const vec3 edge = vec3_sub(*b, *a);
    const double t =
        clamp(vec3_dot(vec3_sub(centre, *a), edge) / max_d(vec3_dot(edge, edge), DBL_MIN), 0, 1);
    const vec3 apart = vec3_sub(vec3_mad(*a, t, edge), centre);
    const double depth = clamp(radius - vec3_length(apart), 0, r->speed);
    *a = vec3_mad(*a, (1 - t) * depth, vec3_unit(apart));
    *b = vec3_mad(*b, t * depth, vec3_unit(apart));
}

void keep_long_edges_out_of_skeleton(const relaxation *r, double share)
{
    for (uint32_t k = 0; k < r->g->edge_count; k++) {
        const garment_edge *e = &r->g->edges[k];
        for (int m = 0; m < 4 && r->placed_lengths[k] > 2 * max_d(e->length, r->g->spacing); m++) {
            const skeleton_node *n = &r->f->skeleton.nodes.items[r->near[e->ends[m / 2]][m % 2]];
            push_edge_out(r, e, n->at, share * radius_of(r, n));
        }
    }
}

// By the surface that is midway between the limbs. Near the crotch, where the ways to the two hems
// differ by little, the margin tapers.
void keep_to_own_side(const relaxation *r, const threading *t, double most)
{
    const skeleton *s = &r->f->skeleton;
    const double highest = min_d(threading_fork(t, s) + trunk_radius(r->f), t->along);
    for (uint32_t i = 0; i < r->g->vertex_count; i++) {
        const double ahead = (double)t->beside->opening->distances[i] - t->opening->distances[i];
        if (ahead <= r->g->spacing || t->opening->distances[i] > t->reach)
            continue;
        const double along = clamp(s->nodes.items[r->near[i][0]].along, highest, t->along);
        const vec3 own = threading_point(t, s, along), other = threading_point(t->beside, s, along);
        const vec3 normal = vec3_unit(vec3_sub(own, other));
        const double depth = r->f->clearance / 2 * min_d(ahead / r->g->spacing - 1, 1) -
                             vec3_dot(vec3_sub(r->g->x[i], vec3_lerp(own, other, 0.5)), normal);
        r->g->x[i] = vec3_mad(r->g->x[i], clamp(depth, 0, most), normal);
    }
}

// ---- The body ----------------------------------------------------------------------------------

void keep_out_of_body(const relaxation *r, double depth)
{
    const figure *f = r->f;
    vec3 *x = r->g->x;
    for (uint32_t i = 0; i < r->g->vertex_count; i++) {
        const sdf_sample s = body_sample(&f->body, x[i]);
        if (s.distance < f->clearance - depth)
            push_out(r, i, s.normal, min_d(f->clearance - depth - s.distance, r->speed));
    }
    for (const collider_geometry *o = f->colliders; o < f->colliders + f->collider_count; o++) {
        for (uint32_t i = 0; !is_part_of_body(o) && i < r->g->vertex_count; i++) {
            const sdf_sample s = sdf_sample_at(o->shape, pose_undo(&o->from, x[i]));
            const double least = f->clearance + o->shape->offset;
            if (s.distance < least)
                x[i] = vec3_mad(x[i], least - s.distance, mat3_apply(o->from.rotation, s.normal));
        }
    }
}

void keep_edges_out_of_body(const relaxation *r)
{
    vec3 *x = r->g->x;
    for (const garment_edge *e = r->g->edges; e < r->g->edges + r->g->edge_count; e++) {
        const sdf_sample s = body_sample(&r->f->body, vec3_lerp(x[e->ends[0]], x[e->ends[1]], 0.5));
        for (int k = 0; k < 2 && s.distance < r->f->clearance; k++)
            x[e->ends[k]] =
                vec3_mad(x[e->ends[k]], min_d(r->f->clearance - s.distance, r->speed), s.normal);
    }
}
