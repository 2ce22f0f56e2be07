#include "sim/forces/false_inertia.h"

#include "sim/forces/creases.h"
#include "sim/forces/passes.h"

#include <string.h>

void false_inertia_review(forces *f)
{
    mirror *m = f->system->mirror;
    const uint32_t pieces = f->model->piece_count;
    RUN_FORCES(f, sum_bound_work, f->system->rows, f);
    memset(f->crease_work, 0, pieces * sizeof *f->crease_work);
    if (m && f->has_creases) {
        MIRROR_SEND(m, f->crease_work, pieces);
        MIRROR_RUN(m, sum_crease_work, f->hinges.count, f);
        MIRROR_FETCH(m, f->crease_work, pieces);
    }
    MIRROR_FETCH(m, f->bound_work, f->system->chunks + pieces);
}

void false_inertia_sum(const forces *f, membrane_sums *sums)
{
    for (uint32_t k = 0; k < f->model->piece_count; k++) {
        const piece *p = &f->model->pieces[k];
        sums[k].bound_work = p->mass * fixed_value(f->crease_work[k]);
        FOR_SPAN (chunk, piece_chunks(p))
            sums[k].bound_work += f->bound_work[chunk + k];
    }
    for (uint32_t chunk = 0; chunk < groups_of(CHUNK, f->hinges.count); chunk++) {
        const crease_list *list = &f->crease_lists[chunk];
        for (size_t n = 0; n < list->terms.count; n++)
            sums[crease_piece(f, &list->terms.items[n])].bound_work +=
                crease_work(f, &list->terms.items[n]);
    }
}

void false_inertia_damp(forces *f)
{
    bool any = false;
    for (uint32_t k = 0; k < f->model->piece_count; k++)
        any |= f->damped[k];
    MIRROR_UPDATE(f->system->mirror, f->damped, f->model->piece_count);
    if (any)
        RUN_FORCES(f, add_bound_damping, f->system->rows, f);
}
