#include "sim/seams.h"

const bool *seams_find_open(const cloth *c, pool *memory)
{
    bool *open = POOL_NEW(memory, bool, c->tree.given_count);
    for (uint32_t node = 0; open && node < c->tree.given_count; node++) {
        open[c->joint[node]] |= c->topology.stand_in[node] != c->joint[node];
    }
    return open;
}
