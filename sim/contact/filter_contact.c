#include "sim/contact/filter_contact.h"

#include "solver/pass.h"

static size_t partial_count(const trial *t)
{
    return (size_t)t->system->chunks + t->model->piece_count - 1;
}

bool filter_build(filter_work *work, const trial *t, contact_residual *of_pieces, pool *memory)
{
    *work = (filter_work){t, NULL, POOL_NEW(memory, bool, t->model->particle_count),
                          POOL_NEW(memory, contact_residual, partial_count(t)), of_pieces};
    return !memory->failed;
}

void filter_mirror(const filter_work *work, mirror *m)
{
    const trial *t = work->trial;
    mirror_add(m, work, sizeof *work, MIRROR_WATCHED);
    MIRROR_LINKS(m, &work->trial, &work->yields);
    MIRROR(m, work->squeezed, t->model->particle_count, MIRROR_BLANK);
    MIRROR(m, work->partials, partial_count(t), MIRROR_BLANK);
    MIRROR(m, work->of_pieces, t->model->piece_count, MIRROR_TRACKED);
}

void filter_contacts_predict(const filter_work *work)
{
    const trial *t = work->trial;
    if (t->collider_count > 0) {
        RUN_PASS(t->system, predict_filter, t->system->chunks, work);
        MIRROR_FETCH(t->system->mirror, work->partials, partial_count(t));
    }
}

void filter_contacts_review(const filter_work *work)
{
    const trial *t = work->trial;
    if (t->collider_count > 0) {
        RUN_PASS(t->system, review_filter, t->system->chunks, work);
        MIRROR_FETCH(t->system->mirror, work->partials, partial_count(t));
    }
}

void filter_contacts_sum(const filter_work *work)
{
    const model *m = work->trial->model;
    for (uint32_t k = 0; k < m->piece_count; k++) {
        work->of_pieces[k] = (contact_residual){0};
        FOR_SPAN (chunk, piece_chunks(&m->pieces[k]))
            work->of_pieces[k] = residual_sum(work->of_pieces[k], work->partials[chunk + k]);
    }
}

void filter_contacts_constrain(const filter_work *work)
{
    const trial *t = work->trial;
    if (t->collider_count > 0) {
        MIRROR_UPDATE(t->system->mirror, work->of_pieces, t->model->piece_count);
        RUN_PASS(t->system, constrain_filter, t->system->chunks, work);
    }
}

void filter_contacts_accept(state *s)
{
    filter_contact *tried = s->next_filter_contacts;
    s->next_filter_contacts = s->filter_contacts;
    s->filter_contacts = tried;
}
