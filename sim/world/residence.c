#include "sim/world/residence.h"

#include "sim/forces/hysteresis.h"
#include "sim/world/attributes.h"

// A mesh may start to deform in any frame, so its buffers are made now.
static bool mirror_colliders(world *w, mirror *m)
{
    for (uint32_t k = 0; k < w->trial.collider_count; k++) {
        collider_geometry *o = &w->colliders[k];
        collider_state *own = &w->state.colliders.items[k];
        for (int end = 0; end < 2 && o->shape->kind == TELA_MESH; end++)
            if (!own->buffers[end])
                own->buffers[end] = POOL_NEW(&w->state.memory, vec3, o->shape->vertex_count);
        o->mesh = own->mesh;
        collider_mirror(o, own->buffers, m);
    }
    mirror_add(m, w->colliders, w->trial.collider_count * sizeof *w->colliders, MIRROR_SENT);
    return !w->state.memory.failed;
}

static void mirror_trial(const trial *t, mirror *m)
{
    mirror_add(m, t, sizeof *t, MIRROR_WATCHED);
    MIRROR_LINKS(m, &t->model, &t->state, &t->system, &t->colliders, &t->x, &t->v, &t->next_x,
                 &t->next_v, &t->pinned);
    mirror_add(m, t->state, sizeof *t->state, MIRROR_WATCHED);
    attributes_mirror(state_attributes, t->state, t->model, m);
    model_mirror(t->model, m);
    system_mirror(t->system, m);
}

tela_status residence_enter(world *w)
{
    mirror *m = master_mirror(w->system.workers);
    if (!m || w->system.mirror)
        return TELA_OK;
    mirror_trial(&w->trial, m);
    forces_mirror(&w->forces, m);
    pins_mirror(&w->pins, m);
    loads_mirror(&w->loads, m);
    gas_mirror(&w->gas, m);
    stitches_mirror(&w->stitches, m);
    if (!mirror_colliders(w, m) || !sums_mirror(&w->sums, m) ||
        !dynamic_blocks_mirror(&w->blocks, &w->trial, m) ||
        !contact_mirror(&w->contact, &w->blocks, m))
        return world_out_of_memory(w);
    mirror_commit(m);
    system_enter_mirror(&w->system, m);
    contact_enter_mirror(&w->contact);
    if (w->model.has_hysteresis)
        hysteresis_start(&w->forces);
    w->is_fetched = true;
    return TELA_OK;
}

tela_status residence_fetch(world *w)
{
    if (!w->system.mirror || w->is_fetched)
        return TELA_OK;
    attributes_fetch(state_attributes, &w->state, &w->model, w->system.mirror);
    contact_fetch(&w->contact);
    TRY(residence_check(w));
    w->is_fetched = !w->contact.out_of_memory;
    return w->is_fetched ? TELA_OK : world_out_of_memory(w);
}

void residence_leave(world *w)
{
    mirror_clear(w->system.mirror);
    contact_leave_mirror(&w->contact);
    w->blocks.device = NULL;
    w->system.mirror = NULL;
}

tela_status residence_check(world *w)
{
    return mirror_wait_and_check(w->system.mirror)
               ? TELA_OK
               : world_check_workers(w, master_wait(w->system.workers));
}
