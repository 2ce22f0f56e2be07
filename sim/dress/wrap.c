// Position-based dynamics, in which no edge may be longer than at rest and each is a weak spring
// that is always in tension. Like a soap film, such a surface stays smooth and does not fold
// through itself.
//
// The edges across the seams start as long as the gaps, and are drawn in round the skeleton's
// spheres. The body then swells from those to its full size.
#include "sim/dress/wrap.h"

#include "sim/dress/keep_out.h"
#include "sim/dress/placement.h"

#include <string.h>

#define KEPT_SPEED 0.96
#define TENSION 0.01 // the share of a spring's extension that an iteration takes up

// A spring rests at this share of its edge's length.
#define REST_SHARE 0.05

// The share by which an iteration brings the ends of a cuff's edge level.
#define LEVELLING 0.4

// The pull on a neck's vertices, and the most on a hem's, in edges an iteration.
#define DRAWSTRING 0.03
#define GREATEST_DRAW 0.06

// The share of the way to its place that an iteration takes the edge of an open front.
#define FRONT_STIFFNESS 0.01

// Of the body's size:
#define TOP_SPEED 0.002 // in an iteration
#define LIFT 0.012 // a garment that starts high falls until it fits; one that starts low is stuck
#define DRAWN_GIRTH 1 // an opening is drawn along with the tension of a tube that is so wide

// A neck begins where the radius has fallen to this share of the trunk's.
#define NECK_SHARE 0.45

// Motion crosses the body in so many iterations for each edge of the way.
#define ITERATIONS_AN_EDGE 2

static void coast(const relaxation *r)
{
    vec3 *x = r->g->x;
    for (uint32_t i = 0; i < r->g->vertex_count; i++) {
        const vec3 move = vec3_scale(KEPT_SPEED, vec3_sub(x[i], r->last[i]));
        const double squared = vec3_dot(move, move);
        r->last[i] = x[i];
        x[i] = vec3_mad(x[i], squared > r->speed * r->speed ? r->speed / sqrt(squared) : 1, move);
    }
}

// One Gauss-Seidel sweep. `open` is the share of the gaps that is left.
static void tighten(const relaxation *r, double open, bool backwards)
{
    const garment *g = r->g;
    for (uint32_t n = 0; n < g->edge_count; n++) {
        const uint32_t k = backwards ? g->edge_count - 1 - n : n;
        const garment_edge *e = &g->edges[k];
        vec3 *a = &g->x[e->ends[0]], *b = &g->x[e->ends[1]];
        const vec3 apart = vec3_sub(*b, *a);
        const double length = max_d(vec3_length(apart), 1e-6 * e->length);
        const double longest = e->length + open * max_d(r->placed_lengths[k] - e->length, 0);
        const double excess = (1 - 2 * TENSION) * max_d(length - longest, 0) +
                              TENSION * (min_d(length, 2 * e->length) - REST_SHARE * e->length);
        *a = vec3_mad(*a, excess / (2 * length), apart);
        *b = vec3_mad(*b, -excess / (2 * length), apart);
    }
}

// ---- Openings ----------------------------------------------------------------------------------

// Along its limb, against the tension that would roll a sleeve up. An armhole has none to unroll.
static void draw_along(const relaxation *r, const threading *t, axis_point a)
{
    const opening *o = t->opening;
    const double most =
        min_d(TENSION * DRAWN_GIRTH * r->f->body.size / o->count, GREATEST_DRAW * r->g->spacing) *
        min_d(t->reach / trunk_radius(r->f), 1);
    const double pull =
        clamp(0.05 * vec3_dot(vec3_sub(a.at, opening_centre(o, r->g->x)), a.tangent), -most, most);
    for (uint32_t k = 0; k < o->count; k++)
        r->g->x[o->vertices[k]] = vec3_mad(r->g->x[o->vertices[k]], pull, a.tangent);
}

// That would draw a flounce's points out into strings, which twist.
static void level(const relaxation *r, const threading *t, vec3 tangent)
{
    const opening *o = t->opening;
    const double share = LEVELLING * clamp(t->reach / trunk_radius(r->f) - 1, 0, 1);
    for (const uint32_t *e = o->edges; e < o->edges + o->edge_count; e++) {
        vec3 *a = &r->g->x[r->g->edges[*e].ends[0]], *b = &r->g->x[r->g->edges[*e].ends[1]];
        const double step = share * vec3_dot(vec3_sub(*b, *a), tangent);
        *a = vec3_mad(*a, step, tangent);
        *b = vec3_mad(*b, -step, tangent);
    }
}

// Each vertex at its height, and with a drawstring that keeps a wide neck on the shoulders. That
// stops short of the neck, where it would crumple a collar.
static void hold_up(const relaxation *r, const opening *o)
{
    const vec3 centre = opening_centre(o, r->g->x), up = r->f->up;
    for (uint32_t k = 0; k < o->count; k++) {
        vec3 *x = &r->g->x[o->vertices[k]];
        const vec3 inwards = vec3_reject(vec3_sub(centre, *x), up);
        const double share = clamp(2 * (vec3_length(inwards) / trunk_radius(r->f) - 0.9), 0, 1);
        *x = vec3_mad(*x, share * DRAWSTRING * r->g->spacing, vec3_unit(inwards));
        *x = vec3_mad(*x, clamp(0.2 * (r->heights[k] - vec3_dot(*x, up)), 0, r->speed), up);
    }
}

// A jacket's neck, fronts and hem are one opening, which the tension would draw back to its sides.
// So below the shoulders each vertex is drawn towards its place, but for its distance from the
// axis.
static void hold_fronts(const relaxation *r, const opening *o)
{
    const vec3 axis = r->f->skeleton.nodes.items[0].at, up = r->f->up;
    const double most = GREATEST_DRAW * r->g->spacing;
    double highest = -INFINITY;
    for (uint32_t k = 0; k < o->count; k++)
        highest = max_d(highest, r->heights[k]);
    for (uint32_t k = 0; k < o->count; k++) {
        vec3 *x = &r->g->x[o->vertices[k]];
        const vec3 arm = vec3_reject(vec3_sub(*x, axis), up);
        const vec3 place = vec3_scale(vec3_length(arm), r->bearings[k]);
        const vec3 pull = vec3_scale(
            FRONT_STIFFNESS,
            vec3_mad(vec3_sub(place, arm), 10 * min_d(r->heights[k] - vec3_dot(*x, up), 0), up));
        const double share = clamp((highest - r->heights[k]) / trunk_radius(r->f) - 0.5, 0, 1);
        *x = vec3_mad(*x, share * most / max_d(vec3_length(pull), most), pull);
    }
}

// About as they were placed. But a collar is placed as a level band, perhaps round the chin, and
// must come down to the foot of the neck.
static void find_heights(const relaxation *r)
{
    const threading *top = r->threadings->top;
    const skeleton *s = &r->f->skeleton;
    const limb *l = &s->limbs[top->limbs[0]];
    double lowest = INFINITY;
    for (uint32_t k = 0; k < top->opening->count; k++) {
        r->heights[k] =
            vec3_dot(r->g->x[top->opening->vertices[k]], r->f->up) + LIFT * r->f->body.size;
        lowest = min_d(lowest, r->heights[k]);
    }
    const uint32_t *neck = l->nodes;
    while (neck + 1 < l->nodes + l->count &&
           s->nodes.items[*neck].radius > NECK_SHARE * trunk_radius(r->f))
        neck++;
    const double drop = max_d(lowest - vec3_dot(s->nodes.items[*neck].at, r->f->up), 0);
    for (uint32_t k = 0; k < top->opening->count && top->along > s->nodes.items[*neck].along; k++)
        r->heights[k] -= drop;
}

// ---- The whole ---------------------------------------------------------------------------------

static void iterate(const relaxation *r, uint32_t number, double open)
{
    const threading_list *all = r->threadings;
    coast(r);
    hold_up(r, all->top->opening);
    if (all->is_open_fronted)
        hold_fronts(r, all->top->opening);
    for (const threading *t = all->items; t < all->items + all->count; t++) {
        const axis_point a = threading_axis(t, r->f, t->along);
        if (t != all->top)
            draw_along(r, t, a);
        if (t != all->top && is_on_one_limb(t))
            level(r, t, a.tangent);
    }
    tighten(r, open, number % 2);
}

static void part_legs(const relaxation *r, double most)
{
    const threading_list *all = r->threadings;
    for (const threading *t = all->items; t < all->items + all->count; t++)
        if (t->beside)
            keep_to_own_side(r, t, most);
}

// Returns the widest gap.
static double start(const relaxation *r)
{
    garment *g = r->g;
    const threading_list *all = r->threadings;
    find_heights(r);
    for (uint32_t k = 0; k < all->top->opening->count; k++) {
        const vec3 x = g->x[all->top->opening->vertices[k]];
        r->bearings[k] =
            vec3_unit(vec3_reject(vec3_sub(x, r->f->skeleton.nodes.items[0].at), r->f->up));
    }
    keep_out_assign_limbs(r);
    place_openings(all, g, r->f);
    memcpy(r->last, g->x, g->vertex_count * sizeof *g->x);
    double widest = 0;
    for (uint32_t k = 0; k < g->edge_count; k++) {
        r->placed_lengths[k] = vec3_distance(g->x[g->edges[k].ends[0]], g->x[g->edges[k].ends[1]]);
        widest = max_d(widest, r->placed_lengths[k]);
    }
    return widest;
}

static void relax(const relaxation *r)
{
    const double widest = start(r);
    const double settling = clamp(ITERATIONS_AN_EDGE * r->f->body.size / r->g->spacing, 100, 1000);
    const double drawing = clamp(widest / r->speed, settling, 10 * settling);
    for (uint32_t n = 0; n < drawing + settling; n++) {
        const double share = min_d(0.3 + 8 * n / settling, 1);
        iterate(r, n, max_d(1 - n / drawing, 0));
        part_legs(r, r->speed);
        keep_out_of_skeleton(r, n, share);
        if (n < drawing)
            keep_long_edges_out_of_skeleton(r, share);
    }
    for (uint32_t n = 0; n < settling; n++) {
        const double left = max_d(1 - 2 * n / settling, 0);
        iterate(r, n, 0);
        if (left > 0)
            keep_out_of_skeleton(r, n, 1);
        keep_out_of_body(r, left * 0.6 * trunk_radius(r->f));
        if (n > 0.8 * settling)
            keep_edges_out_of_body(r);
        // Last, since between two thighs the body pushes each leg at the other.
        part_legs(r, INFINITY);
    }
}

bool wrap_garment(garment *g, const threading_list *threadings, const figure *f)
{
    pool scratch = {0};
    const relaxation r = {g,
                          threadings,
                          f,
                          TOP_SPEED * f->body.size,
                          POOL_NEW(&scratch, vec3, g->vertex_count),
                          POOL_NEW(&scratch, double, g->edge_count),
                          POOL_NEW(&scratch, uint32_t, g->vertex_count),
                          pool_alloc(&scratch, g->vertex_count, sizeof *r.near),
                          POOL_NEW(&scratch, double, threadings->top->opening->count),
                          POOL_NEW(&scratch, vec3, threadings->top->opening->count)};
    const bool ok = !scratch.failed;
    if (ok)
        relax(&r);
    pool_free(&scratch);
    return ok;
}
