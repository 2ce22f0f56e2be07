#include "sim/dress/threading.h"

// Two limbs are side by side if the lines from their fork to their tips have this cosine.
#define PAIRED_COSINE 0.7
// Of the body's size: no opening is drawn on to the hands, the feet or the crown.
#define BARE_TIP 0.115
// Likewise, beyond the opening's own radius: one that lies worse than this is round no limb.
#define FARTHEST_OPENING 0.25
// Nor is one that is shorter than so many radii of its limb, such as a keyhole.
#define LEAST_GIRTH 4

static const skeleton_node *node_at(const skeleton *s, const limb *l, double along)
{
    uint32_t low = 0;
    for (uint32_t high = l->count - 1; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (s->nodes.items[l->nodes[middle]].along < along)
            low = middle + 1;
        else
            high = middle;
    }
    return &s->nodes.items[l->nodes[low]];
}

vec3 threading_point(const threading *t, const skeleton *s, double along)
{
    return vec3_lerp(node_at(s, &s->limbs[t->limbs[0]], along)->at,
                     node_at(s, &s->limbs[t->limbs[1]], along)->at, 0.5);
}

axis_point threading_axis(const threading *t, const figure *f, double along)
{
    const skeleton *s = &f->skeleton;
    const double step = trunk_radius(f) / 2;
    const vec3 chord =
        vec3_sub(threading_point(t, s, along + step), threading_point(t, s, along - step));
    return (axis_point){threading_point(t, s, along), vec3_unit(chord)};
}

double threading_project(const threading *t, const skeleton *s, vec3 p)
{
    const limb *l = &s->limbs[t->limbs[0]];
    double best = INFINITY, along = 0;
    for (uint32_t k = 0; k < l->count; k++) {
        const double at = s->nodes.items[l->nodes[k]].along;
        const double distance = vec3_distance(p, threading_point(t, s, at));
        along = distance < best ? at : along;
        best = min_d(best, distance);
    }
    return along;
}

// ---- Choosing ----------------------------------------------------------------------------------

static const skeleton_node *tip_of(const skeleton *s, uint32_t index)
{
    return &s->nodes.items[s->limbs[index].nodes[s->limbs[index].count - 1]];
}

static const skeleton_node *fork_of(const skeleton *s, uint32_t a, uint32_t b)
{
    const skeleton_node *n = tip_of(s, a);
    while (!(n->limbs >> b & 1))
        n = &s->nodes.items[n->parent];
    return n;
}

double threading_fork(const threading *t, const skeleton *s)
{
    return fork_of(s, t->limbs[0], t->beside->limbs[0])->along;
}

static bool are_side_by_side(const skeleton *s, uint32_t a, uint32_t b)
{
    const vec3 fork = fork_of(s, a, b)->at;
    return a == b || vec3_dot(vec3_unit(vec3_sub(tip_of(s, a)->at, fork)),
                              vec3_unit(vec3_sub(tip_of(s, b)->at, fork))) > PAIRED_COSINE;
}

static double distance_between(const opening *a, const opening *b)
{
    double least = INFINITY;
    for (uint32_t k = 0; k < b->count; k++)
        least = min_d(least, a->distances[b->vertices[k]]);
    return least;
}

// Returns how badly the opening lies on that axis, in m: off to its side, or facing another way. On
// the trunk it may face the root too, as a waist does.
static double place_on(threading *t, const figure *f)
{
    const skeleton *s = &f->skeleton;
    t->along = threading_project(t, s, t->opening->centre);
    t->is_on_trunk = is_shared(node_at(s, &s->limbs[t->limbs[0]], t->along));
    const axis_point a = threading_axis(t, f, t->along);
    const double cosine = vec3_dot(a.tangent, t->opening->outwards);
    return vec3_distance(t->opening->centre, a.at) +
           trunk_radius(f) * (1 - (t->is_on_trunk ? fabs(cosine) : cosine));
}

// False if it is too small for the nearest limb, or too far from it.
static bool thread_opening(threading *best, const opening *o, const figure *f)
{
    const skeleton *s = &f->skeleton;
    double least = INFINITY;
    for (uint32_t a = 0; a < s->limb_count; a++) {
        for (uint32_t b = a; b < s->limb_count; b++) {
            threading t = {o, {a, b}, .reach = INFINITY};
            const double misfit = are_side_by_side(s, a, b) ? place_on(&t, f) : INFINITY;
            *best = misfit < least ? t : *best;
            least = min_d(least, misfit);
        }
    }
    if (!(least < FARTHEST_OPENING * f->body.size + o->length / (2 * M_PI)))
        return false;
    const double radius = node_at(s, &s->limbs[best->limbs[0]], best->along)->radius;
    best->along = min_d(best->along, tip_of(s, best->limbs[0])->along - BARE_TIP * f->body.size);
    return o->length > LEAST_GIRTH * radius;
}

// An armhole is as high as a neck, but off to the side. A wide hem may be placed with its ends
// high.
static double height_of(const opening *o, const garment *g, const figure *f)
{
    double highest = -INFINITY;
    for (uint32_t k = 0; k < o->count; k++)
        highest = max_d(highest, vec3_dot(g->x[o->vertices[k]], f->up));
    return highest - max_d(o->length / (2 * M_PI) - FARTHEST_OPENING * f->body.size, 0) -
           vec3_length(vec3_reject(vec3_sub(o->centre, f->skeleton.nodes.items[0].at), f->up));
}

bool threading_find(threading_list *all, const garment *g, const figure *f)
{
    *all = (threading_list){.top = all->items};
    for (const opening *o = g->openings; o < g->openings + g->opening_count; o++)
        all->count += thread_opening(&all->items[all->count], o, f);
    for (threading *t = all->items; t < all->items + all->count; t++) {
        for (const threading *other = all->items; other < all->items + all->count; other++)
            t->reach = other == t ? t->reach
                                  : min_d(t->reach, distance_between(t->opening, other->opening));
        for (const threading *other = all->items; other < all->items + all->count; other++)
            if (is_on_one_limb(t) && is_on_one_limb(other) && t->limbs[0] != other->limbs[0] &&
                are_side_by_side(&f->skeleton, t->limbs[0], other->limbs[0]))
                t->beside = other;
        if (height_of(t->opening, g, f) > height_of(all->top->opening, g, f))
            all->top = t;
    }
    all->is_open_fronted = true;
    for (const threading *t = all->items; t < all->items + all->count; t++)
        all->is_open_fronted &= t == all->top || (is_on_one_limb(t) && !t->beside);
    bool is_garment = all->count >= 2;
    for (uint32_t i = 0; is_garment && i < g->vertex_count; i++)
        is_garment = !garment_has(g, i) || isfinite(all->top->opening->distances[i]);
    return is_garment;
}
