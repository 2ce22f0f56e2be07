#include "sim/model/topology.h"

bool topology_start(topology *t, const cloth *c, pool *memory)
{
    const uint32_t count = c->mesh.particle_count;
    *t = (topology){.count = count,
                    .welded_to = POOL_NEW(memory, uint32_t, count),
                    .layout = c->stitch_count == 0
                                  ? cloth_start(c)
                                  : pool_copy(memory, c->mesh.positions, count, sizeof(vec3))};
    for (uint32_t i = 0; !memory->failed && i < count; i++)
        t->welded_to[i] = i;
    return !memory->failed;
}

bool topology_take_start(topology *t, const cloth *c)
{
    pool scratch = {0};
    bool *is_open = POOL_NEW(&scratch, bool, c->mesh.particle_count);
    for (uint32_t i = 0; is_open && i < c->mesh.particle_count; i++)
        is_open[c->joint[i]] |= !vec3_equal(c->start[i], c->start[c->joint[i]]);
    for (uint32_t i = 0; is_open && i < c->mesh.particle_count; i++) {
        t->layout[i] = c->start[i];
        t->welded_to[i] = is_open[c->joint[i]] ? i : c->joint[i];
        t->count -= t->welded_to[i] != i;
    }
    t->is_wrapped = c->info.is_wrapped;
    pool_free(&scratch);
    return is_open != NULL;
}

bool topology_set(topology *t, uint32_t node, bool present)
{
    if (!node_map_set(&t->midpoints, node, present))
        return false;
    t->count = present ? t->count + 1 : t->count - 1;
    t->version++;
    return true;
}

uint32_t topology_add_copy(topology *t, uint32_t source)
{
    if (!LIST_PUSH(&t->tears.sources, source))
        return NO_NODE;
    t->count++;
    t->version++;
    return FIRST_COPY + (uint32_t)t->tears.sources.count - 1;
}
