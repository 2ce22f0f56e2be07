#include "sim/contact/carry.h"

#include "solver/pass.h"

enum { RINGS = 12 };

bool carry_build(carry_work *c, const trial *t, pool *memory)
{
    *c = (carry_work){.trial = t, .any_pushed = POOL_NEW(memory, uint32_t, 1)};
    for (uint32_t k = 0; k < t->collider_count && !c->all; k++)
        if (t->colliders[k].shape->kind == TELA_MESH)
            c->all = POOL_NEW(memory, carried, t->system->rows);
    return !memory->failed;
}

void carry_mirror(const carry_work *c, mirror *m)
{
    mirror_add(m, c, sizeof *c, MIRROR_WATCHED);
    mirror_link(m, &c->trial);
    MIRROR(m, c->all, c->trial->system->rows, MIRROR_BLANK);
    MIRROR(m, c->any_pushed, 1, MIRROR_BLANK);
}

void carry_guess(carry_work *c)
{
    const linear_system *s = c->trial->system;
    if (!c->all)
        return;
    *c->any_pushed = 0;
    MIRROR_SEND(s->mirror, c->any_pushed, 1);
    RUN_PASS(s, find_pushed, s->chunks, c);
    if (!FETCH_NOW(s, c->any_pushed, 1) || !*c->any_pushed)
        return;
    for (c->ring = 2; c->ring < 2 + RINGS; c->ring++)
        RUN_PASS(s, reach_next_ring, s->chunks, c);
    RUN_PASS(s, add_jumps, s->chunks, c);
}
