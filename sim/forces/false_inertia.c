#include "sim/forces/false_inertia.h"

#include "sim/forces/creases.h"
#include "sim/model/rows.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_CREASES(c, f)                                                                          \
    for (const crease_list *list = (f)->crease_lists;                                              \
         list < (f)->crease_lists + groups_of(CHUNK, (f)->hinges.count); list++)                   \
        for (const crease_term *c = list->terms.items; c < list->terms.items + list->terms.count;  \
             c++)
// NOLINTEND(bugprone-macro-parentheses)

static uint32_t piece_of(const forces *f, const crease_term *c)
{
    return f->system->slice_piece[c->rows[0] / SLICE];
}

// What a crease's true blocks change in B v, for each of its particles.
static void crease_impulses(const forces *f, const crease_term *c, vec3 impulses[4])
{
    vec3 flat = {0, 0, 0};
    double rate = 0;
    for (size_t k = 0; k < 4; k++) {
        const size_t at = (size_t)4 * c->rows[k];
        const vec3 v = {real_get(f->velocities, at), real_get(f->velocities, at + 1),
                        real_get(f->velocities, at + 2)};
        flat = vec3_mad(flat, c->weight * c->slopes[k], v);
        rate += c->weight * vec3_dot(c->gradient[k], v);
    }
    for (size_t k = 0; k < 4; k++)
        impulses[k] = vec3_mad(vec3_scale(rate, c->gradient[k]), -c->slopes[k], flat);
}

void false_inertia_review(forces *f, membrane_sums *sums)
{
    team_for(f->threads, f->system->chunks, f->kernels->bound_work, f);
    for (uint32_t k = 0; k < f->model->piece_count; k++) {
        sums[k].bound_work = 0;
        FOR_SPAN (slice, f->system->pieces[k].slices)
            sums[k].bound_work += real_get(f->bound_work, slice);
    }
    FOR_CREASES (c, f) {
        vec3 impulses[4];
        crease_impulses(f, c, impulses);
        for (size_t k = 0; k < 4 && !f->damped[piece_of(f, c)]; k++)
            sums[piece_of(f, c)].bound_work -=
                vec3_dot(impulses[k], row_get(f->system->solution, c->rows[k]));
    }
}

void false_inertia_damp(forces *f)
{
    const reals rhs = f->system->rhs;
    bool any = false;
    for (uint32_t k = 0; k < f->model->piece_count; k++)
        any |= f->damped[k];
    if (!any)
        return;
    team_for(f->threads, f->system->chunks, f->kernels->bound_damping, f);
    FOR_CREASES (c, f) {
        vec3 impulses[4];
        crease_impulses(f, c, impulses);
        for (size_t k = 0; k < 4 && f->damped[piece_of(f, c)]; k++)
            row_set(rhs, c->rows[k], vec3_sub(row_get(rhs, c->rows[k]), impulses[k]));
    }
}
