#include "sim/contact/contact.h"

typedef struct job {
    contact *c;
    const trial *t;
} job;

bool contact_build(contact *c, const trial *t)
{
    *c = (contact){0};
    c->sweeps = POOL_NEW(&c->memory, sweep, t->scene->colliders.count);
    c->supports = POOL_NEW(&c->memory, support, t->model->particle_count);
    c->last_supports = POOL_NEW(&c->memory, support, t->model->particle_count);
    c->misfits = POOL_NEW(&c->memory, misfit, t->system->chunks);
    return !c->memory.failed;
}

void contact_free(contact *c)
{
    pool_free(&c->memory);
}

static void predict_supports(void *context, uint32_t chunk)
{
    const job *j = context;
    const span rows = chunk_span(chunk, j->t->model->particle_count);
    for (uint32_t i = rows.first; i < rows.end; i++) {
        j->c->supports[i] = support_predict(j->t, j->c->sweeps, i, &j->c->last_supports[i]);
    }
}

void contact_predict(contact *c, const trial *t)
{
    for (size_t k = 0; k < t->scene->colliders.count; k++) {
        const collider *moving = &t->scene->colliders.items[k];
        c->sweeps[k] = (sweep){collider_pose(moving, t->from), collider_pose(moving, t->to)};
    }
    if (t->scene->colliders.count > 0) {
        team_for(t->threads, t->system->chunks, predict_supports, &(job){c, t});
    }
}

static void constrain_supports(void *context, uint32_t chunk)
{
    const job *j = context;
    const span rows = chunk_span(chunk, j->t->model->particle_count);
    for (uint32_t i = rows.first; i < rows.end; i++) {
        if (j->c->supports[i].mode != SUPPORT_NONE) {
            support_constrain(j->t, i, &j->c->supports[i]);
        }
    }
}

void contact_constrain(contact *c, const trial *t)
{
    if (t->scene->colliders.count > 0) {
        team_for(t->threads, t->system->chunks, constrain_supports, &(job){c, t});
    }
}

static void review_supports(void *context, uint32_t chunk)
{
    const job *j = context;
    const span rows = chunk_span(chunk, j->t->model->particle_count);
    misfit m = {0};
    for (uint32_t i = rows.first; i < rows.end; i++) {
        support_review(j->t, j->c->sweeps, i, &j->c->supports[i], &m);
    }
    j->c->misfits[chunk] = m;
}

misfit contact_review(contact *c, const trial *t)
{
    misfit total = {0};
    if (t->scene->colliders.count > 0) {
        team_for(t->threads, t->system->chunks, review_supports, &(job){c, t});
    }
    for (uint32_t chunk = 0; chunk < t->system->chunks; chunk++) {
        total.impulse += c->misfits[chunk].impulse;
        total.urgent |= c->misfits[chunk].urgent;
    }
    return total;
}

void contact_accept(contact *c)
{
    support *accepted = c->supports;
    c->supports = c->last_supports;
    c->last_supports = accepted;
}

uint32_t contact_count(const contact *c, const model *m)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < m->particle_count; i++) {
        count += c->last_supports[i].mode != SUPPORT_NONE;
    }
    return count;
}

void contact_flag(const contact *c, const model *m, uint8_t *flags)
{
    for (uint32_t i = 0; i < m->particle_count; i++) {
        flags[i] |= c->last_supports[i].mode != SUPPORT_NONE ? TELA_TOUCHES_COLLIDER : 0;
    }
}
