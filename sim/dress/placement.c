// The cloth is taken in rings, by its distance from the opening.
#include "sim/dress/placement.h"

#include "sim/math/sym3.h"

// Of the trunk's radius: the greatest deviation that a skirt's ring is left with, in any direction.
#define WIDEST_RING 2.2

enum { RINGS = 32 };

// Sideways. The rings past half way to the next opening are not whole, so there the last one's
// shift fades out.
static void centre_on_axis(const threading *t, garment *g, const figure *f)
{
    const float *distances = t->opening->distances;
    const double width = max_d(t->reach / RINGS, 2 * g->spacing);
    vec3 centres[RINGS + 2] = {{0, 0, 0}}, shifts[RINGS + 2];
    double counts[RINGS + 2] = {0};
    for (uint32_t i = 0; i < g->vertex_count; i++) {
        if (distances[i] < t->reach) {
            const int ring = (int)(distances[i] / width);
            centres[ring] = vec3_lerp(centres[ring], g->x[i], 1 / ++counts[ring]);
        }
    }
    for (int ring = 0; ring < RINGS + 2; ring++) {
        const axis_point a =
            threading_axis(t, f, threading_project(t, &f->skeleton, centres[ring]));
        shifts[ring] = ring > 0 && ((ring + 1) * width > t->reach / 2 || counts[ring] == 0)
                           ? shifts[ring - 1]
                           : vec3_reject(vec3_sub(a.at, centres[ring]), a.tangent);
    }
    for (uint32_t i = 0; i < g->vertex_count; i++) {
        if (distances[i] < t->reach) {
            const double at = max_d(distances[i] / width - 0.5, 0);
            const vec3 shift = vec3_lerp(shifts[(int)at], shifts[(int)at + 1], at - floor(at));
            g->x[i] = vec3_mad(g->x[i], min_d(2 - 2 * distances[i] / t->reach, 1), shift);
        }
    }
}

// A deep armhole lies along its arm. Its far end is moved back into the garment, under the arm.
static void tilt(const threading *t, garment *g, const figure *f)
{
    const opening *o = t->opening;
    const vec3 tangent = threading_axis(t, f, t->along).tangent, centre = opening_centre(o, g->x);
    const vec3 aside = vec3_reject(o->outwards, tangent);
    const double reach = max_d(t->reach, o->length / 4);
    double low = 0, high = 0;
    for (uint32_t k = 0; k < o->count; k++) {
        low = min_d(low, vec3_dot(vec3_sub(g->x[o->vertices[k]], centre), tangent));
        high = max_d(high, vec3_dot(vec3_sub(g->x[o->vertices[k]], centre), tangent));
    }
    for (uint32_t i = 0; i < g->vertex_count; i++) {
        const double along = clamp(vec3_dot(vec3_sub(g->x[i], centre), tangent), low, high);
        g->x[i] =
            vec3_mad(g->x[i], -max_d(along, 0) * max_d(1 - o->distances[i] / reach, 0), aside);
    }
}

// ---- Skirts ------------------------------------------------------------------------------------

typedef struct ring {
    double count;
    vec3 centre;
    sym3 moments; // about that
    vec3 widest;  // a direction across the axis
    double loss;  // the share of its size that it is to lose, along that and the axis
    vec3 shift;
} ring;

// By power iteration.
static void find_widest(ring *r, vec3 tangent, double most)
{
    r->widest = vec3_add(vec3_tangent(tangent), (vec3){0.3, 0.5, 0.7});
    for (int k = 0; k < 20; k++)
        r->widest = vec3_unit(vec3_reject(sym3_apply(r->moments, r->widest), tangent));
    const double variance = vec3_dot(r->widest, sym3_apply(r->moments, r->widest)) / r->count;
    r->loss = 1 - most / max_d(sqrt(variance), most);
}

// Tiers may be placed metres wide and apart, and would drag the garment off. So each ring that is
// too wide is scaled down, and brought within two of their widths of the one above.
static void narrow(const threading *t, garment *g, const figure *f)
{
    const float *distances = t->opening->distances;
    const double width = max_d(t->reach / RINGS, 2 * g->spacing);
    const vec3 tangent = threading_axis(t, f, t->along).tangent;
    ring rings[RINGS + 1] = {0};
    for (uint32_t i = 0; i < g->vertex_count; i++) {
        if (distances[i] < t->reach) {
            ring *r = &rings[(int)(distances[i] / width)];
            const vec3 arm = vec3_sub(g->x[i], r->centre);
            r->centre = vec3_mad(r->centre, 1 / ++r->count, arm); // Welford's update
            r->moments = sym3_add_outer(r->moments, 1 - 1 / r->count, arm);
        }
    }
    const ring *above = NULL;
    for (int k = RINGS; k >= 0; k--) {
        ring *r = &rings[k];
        if (r->count == 0)
            continue;
        find_widest(r, tangent, WIDEST_RING * trunk_radius(f));
        if (above) {
            const vec3 step = vec3_sub(r->centre, above->centre);
            const double excess =
                r->loss > 0 ? 1 - 2 * width / max_d(vec3_length(step), 2 * width) : 0;
            r->shift = vec3_mad(above->shift, -excess, step);
        }
        above = r;
    }
    for (uint32_t i = 0; i < g->vertex_count; i++) {
        if (distances[i] < t->reach) {
            const ring *r = &rings[(int)(distances[i] / width)];
            const vec3 arm = vec3_sub(g->x[i], r->centre);
            const vec3 part = vec3_mad(vec3_scale(vec3_dot(arm, tangent), tangent),
                                       vec3_dot(arm, r->widest), r->widest);
            g->x[i] = vec3_mad(vec3_add(g->x[i], r->shift), -r->loss, part);
        }
    }
}

void place_openings(const threading_list *all, garment *g, const figure *f)
{
    for (const threading *t = all->items; t < all->items + all->count; t++)
        centre_on_axis(t, g, f);
    for (const threading *t = all->items; t < all->items + all->count; t++)
        if (t != all->top && is_on_one_limb(t))
            tilt(t, g, f);
        else if (t != all->top)
            narrow(t, g, f);
}
