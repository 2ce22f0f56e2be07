#include "sim/dress/curl.h"

// A panel is flat if its normals have a mean of this length.
#define FLAT 0.9
// It is rolled if a stitch spans this share of its width. Those that span less of that one's
// length than the second are of darts.
#define SPANNED_WIDTH 0.7
#define LONG_STITCH 0.4

#define HALF_TURN (0.92 * M_PI) // from its middle to either edge

enum { SEARCH_STEPS = 40 }; // across a panel's width

// Where the seam crosses the panel, at one of its ends.
typedef struct section {
    double along, middle, width;
} section;

typedef struct roll {
    const cloth *c;
    const uint32_t *panels; // (particles)
    uint32_t panel;
    vec3 centre, across, along, normal; // in the scene
    section ends[2];
} roll;

static vec3 placed(const roll *r, uint32_t i)
{
    return pose_apply(&r->c->placed, r->c->mesh.positions[i]);
}

static bool is_within(const roll *r, const stitch *s)
{
    return r->panels[s->ends[0]] == r->panel && r->panels[s->ends[1]] == r->panel;
}

static bool find_plane(roll *r)
{
    const uint32_t *f = r->c->mesh.face_particles;
    double area = 0;
    for (uint32_t face = 0; face < r->c->mesh.face_count; face++, f += 3) {
        if (r->panels[f[0]] != r->panel)
            continue;
        const vec3 x = placed(r, f[0]);
        const vec3 n = vec3_cross(vec3_sub(placed(r, f[1]), x), vec3_sub(placed(r, f[2]), x));
        area += vec3_length(n);
        r->normal = vec3_add(r->normal, n);
        r->centre = vec3_lerp(r->centre, x, vec3_length(n) / area);
    }
    const bool is_flat = vec3_length(r->normal) > FLAT * area;
    r->normal = vec3_unit(r->normal);
    return is_flat;
}

static double width_of(const roll *r)
{
    double low = 0, high = 0;
    for (uint32_t i = 0; i < r->c->mesh.particle_count; i++) {
        const double u = vec3_dot(vec3_sub(placed(r, i), r->centre), r->across);
        low = r->panels[i] == r->panel ? min_d(low, u) : low;
        high = r->panels[i] == r->panel ? max_d(high, u) : high;
    }
    return high - low;
}

static bool find_seam(roll *r, vec3 longest)
{
    r->across = vec3_unit(vec3_reject(longest, r->normal));
    r->along = vec3_cross(r->normal, r->across);
    r->ends[0].along = INFINITY;
    r->ends[1].along = -INFINITY;
    for (const stitch *s = r->c->stitches; s < r->c->stitches + r->c->stitch_count; s++) {
        const vec3 middle = vec3_mad(vec3_sub(placed(r, s->ends[1]), r->centre), 0.5, s->gap);
        const section here = {vec3_dot(middle, r->along), vec3_dot(middle, r->across),
                              fabs(vec3_dot(s->gap, r->across))};
        if (is_within(r, s) && here.width > LONG_STITCH * vec3_length(longest)) {
            r->ends[0] = here.along < r->ends[0].along ? here : r->ends[0];
            r->ends[1] = here.along > r->ends[1].along ? here : r->ends[1];
        }
    }
    return isfinite(r->ends[0].along) && vec3_length(longest) > SPANNED_WIDTH * width_of(r);
}

static section section_at(const roll *r, double along)
{
    const section a = r->ends[0], b = r->ends[1];
    const double t = clamp((along - a.along) / max_d(b.along - a.along, DBL_MIN), 0, 1);
    return (section){along, a.middle + t * (b.middle - a.middle),
                     a.width + t * (b.width - a.width)};
}

// In the panel's middle section: from the body's nearest point, down its field to the deepest.
// Returns the depth, or 0 if nothing is within the panel's width.
static double find_limb(const roll *r, const body *b, vec3 *axis)
{
    const double step = section_at(r, 0).width / SEARCH_STEPS;
    double nearest = INFINITY, depth = 0;
    for (int i = -SEARCH_STEPS; b && i <= SEARCH_STEPS; i++) {
        for (int j = -SEARCH_STEPS; j <= SEARCH_STEPS; j++) {
            const vec3 p = vec3_mad(vec3_mad(r->centre, i * step, r->across), j * step, r->normal);
            if (i * i + j * j < nearest && body_sample(b, p).distance < 0) {
                nearest = i * i + j * j;
                *axis = p;
            }
        }
    }
    for (vec3 p = *axis; isfinite(nearest) && -body_sample(b, p).distance > depth;) {
        const sdf_sample s = body_sample(b, *axis = p);
        depth = -s.distance;
        p = vec3_mad(p, -step / 4, vec3_unit(vec3_reject(s.normal, r->along)));
    }
    return depth;
}

// Each section becomes an arc of its own length.
static void roll_up(const roll *r, const body *b, vec3 *start)
{
    const cloth *c = r->c;
    double widest = 0.5; // from the middle, in widths
    for (uint32_t i = 0; i < c->mesh.particle_count; i++) {
        const vec3 p = vec3_sub(placed(r, i), r->centre);
        const section s = section_at(r, vec3_dot(p, r->along));
        if (r->panels[i] == r->panel)
            widest = max_d(widest, fabs(vec3_dot(p, r->across) - s.middle) / s.width);
    }
    const section middle = section_at(r, 0);
    vec3 axis = vec3_mad(r->centre, -widest * middle.width / HALF_TURN, r->normal);
    const double depth = find_limb(r, b, &axis);
    const double least = b && depth > 0 ? depth + b->cell : 0;
    const double side = vec3_dot(vec3_sub(r->centre, axis), r->normal) < 0 ? -1 : 1;
    for (uint32_t i = 0; i < c->mesh.particle_count; i++) {
        if (r->panels[i] != r->panel)
            continue;
        const vec3 p = vec3_sub(placed(r, i), r->centre);
        const section s = section_at(r, vec3_dot(p, r->along));
        const double radius = max_d(widest * s.width / HALF_TURN, least);
        const double angle = (vec3_dot(p, r->across) - s.middle) / radius;
        vec3 x = vec3_mad(axis, s.along, r->along);
        x = vec3_mad(x, s.middle - middle.middle + radius * sin(angle), r->across);
        x = vec3_mad(x, side * radius * cos(angle) + vec3_dot(p, r->normal), r->normal);
        start[i] = pose_undo(&c->placed, x);
    }
}

bool curl_panels(cloth *c, const bool *is_held, figure_set *figures, pool *memory)
{
    const uint32_t count = c->mesh.particle_count;
    pool scratch = {0};
    const uint32_t *panels = find_panels(&c->mesh, &scratch);
    vec3 *longest = POOL_NEW(&scratch, vec3, count); // by panel
    bool ok = !scratch.failed;
    for (const stitch *s = c->stitches; ok && s < c->stitches + c->stitch_count; s++) {
        const uint32_t panel = panels[s->ends[0]];
        if (panel == panels[s->ends[1]] && vec3_length(s->gap) > vec3_length(longest[panel]))
            longest[panel] = s->gap;
    }
    for (uint32_t i = 0; ok && i < count; i++)
        longest[panels[i]] = vec3_scale(!is_held[i], longest[panels[i]]);
    for (uint32_t panel = 0; ok && panel < count; panel++) {
        roll r = {c, panels, .panel = panel};
        if (vec3_length(longest[panel]) == 0 || !find_plane(&r) || !find_seam(&r, longest[panel]))
            continue;
        c->start = c->start ? c->start : pool_copy(memory, c->mesh.positions, count, sizeof(vec3));
        const figure *f = figure_near(figures, c);
        if ((ok = f && c->start))
            roll_up(&r, f->body.distances ? &f->body : NULL, c->start);
    }
    cloth_measure_gaps(c);
    pool_free(&scratch);
    return ok;
}
