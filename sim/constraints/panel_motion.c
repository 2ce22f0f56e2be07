#include "sim/constraints/panel_motion.h"

enum { SWEEPS = 100 };

typedef struct panel {
    double mass; // kg; negative if it is pinned
    double stitches;
    vec3 shift, wanted;
} panel;

// Each panel goes by one of its particles.
static void weigh_panels(const scene *s, const state *start, uint32_t cloth_index,
                         const uint32_t *root, panel *panels)
{
    const cloth *c = &s->cloths.items[cloth_index];
    const uint32_t *corners = c->mesh.face_particles;
    for (uint32_t face = 0; face < c->mesh.face_count; face++) {
        panels[root[corners[(size_t)3 * face]]].mass +=
            cloth_chart(c, face).area * region_of(c, face)->fabric.material.density;
    }
    for (const pin *p = start->pins.items; p < start->pins.items + start->pins.count; p++)
        for (uint32_t k = 0; p->cloth == cloth_index && k < p->count; k++)
            if (pin_holds_from_start(p, k))
                panels[root[p->nodes[k]]].mass = -1;
}

// The lighter of two panels goes further.
static double share_of(const panel *own, const panel *other)
{
    return own->mass < 0 ? 0 : other->mass < 0 ? 1 : other->mass / (own->mass + other->mass);
}

// One Jacobi sweep towards the least squares of the gaps.
static void close_gaps(const cloth *c, const uint32_t *root, panel *panels)
{
    for (const stitch *s = c->stitches; s < c->stitches + c->stitch_count; s++) {
        panel *a = &panels[root[s->ends[0]]], *b = &panels[root[s->ends[1]]];
        if (a != b) {
            const vec3 gap = vec3_add(s->gap, vec3_sub(a->shift, b->shift));
            a->wanted = vec3_mad(a->wanted, -share_of(a, b), gap);
            b->wanted = vec3_mad(b->wanted, share_of(b, a), gap);
            a->stitches++;
            b->stitches++;
        }
    }
    for (size_t k = 0; k < (size_t)2 * c->stitch_count; k++) {
        panel *p = &panels[root[c->stitches[k / 2].ends[k % 2]]];
        if (p->stitches > 0)
            *p = (panel){.mass = p->mass, .shift = vec3_mad(p->shift, 1 / p->stitches, p->wanted)};
    }
}

bool panel_motion_plan(scene *s, const state *start, uint32_t cloth_index)
{
    cloth *c = &s->cloths.items[cloth_index];
    if (c->stitch_count == 0)
        return true;
    pool scratch = {0};
    const uint32_t *root = find_panels(&c->mesh, &scratch);
    panel *panels = POOL_NEW(&scratch, panel, c->mesh.particle_count);
    c->panel_shift = POOL_NEW(&s->memory, vec3, c->mesh.particle_count);
    const bool ok = !scratch.failed && c->panel_shift;
    if (ok) {
        weigh_panels(s, start, cloth_index, root, panels);
        for (int sweep = 0; sweep < SWEEPS; sweep++)
            close_gaps(c, root, panels);
        for (uint32_t i = 0; i < c->mesh.particle_count; i++)
            c->panel_shift[i] = panels[root[i]].shift;
    }
    pool_free(&scratch);
    return ok;
}

vec3 panel_shift_of(const model *m, uint32_t i)
{
    const cloth *c = m->cloths[m->particle_cloth[i]].cloth;
    while (m->particle_node[i] >= c->tree.given_count)
        i = particle_ends(m, i).a;
    return c->panel_shift ? c->panel_shift[m->particle_node[i]] : (vec3){0, 0, 0};
}
