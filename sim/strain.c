#include "sim/strain.h"

typedef struct job {
    strain_gauge *g;
    const trial *t;
} job;

bool strain_gauge_build(strain_gauge *g, const model *m)
{
    *g = (strain_gauge){0};
    g->inverse_lengths = POOL_NEW(&g->memory, double, m->edges.edge_count);
    g->chunks = POOL_NEW(&g->memory, strain_change, groups_of(CHUNK, m->edges.edge_count));
    for (uint32_t e = 0; !g->memory.failed && e < m->edges.edge_count; e++) {
        const uint32_t *ends = m->edges.edges[e].ends;
        g->inverse_lengths[e] = 1 / vec3_distance(m->rest[ends[0]], m->rest[ends[1]]);
    }
    return !g->memory.failed;
}

void strain_gauge_free(strain_gauge *g)
{
    pool_free(&g->memory);
}

// Leaves a sum of squares in place of the root mean square.
static void measure_chunk(void *context, uint32_t chunk)
{
    const job *j = context;
    const model *m = j->t->model;
    const span edges = span_of(chunk, CHUNK, m->edges.edge_count);
    strain_change sum = {0};
    for (uint32_t e = edges.first; e < edges.end; e++) {
        const double before = greater(edge_strain(j->g, m, j->t->x, e), 0);
        const double growth = greater(0, edge_strain(j->g, m, j->t->next_x, e) - before);
        sum.most = greater(sum.most, growth);
        sum.root_mean_square += growth * growth;
    }
    j->g->chunks[chunk] = sum;
}

strain_change strain_measure(strain_gauge *g, const trial *t)
{
    const uint32_t edges = t->model->edges.edge_count;
    team_for(t->threads, groups_of(CHUNK, edges), measure_chunk, &(job){g, t});
    strain_change total = {0};
    for (uint32_t chunk = 0; chunk < groups_of(CHUNK, edges); chunk++) {
        total.most = greater(total.most, g->chunks[chunk].most);
        total.root_mean_square += g->chunks[chunk].root_mean_square;
    }
    total.root_mean_square = sqrt(total.root_mean_square / edges);
    return total;
}
