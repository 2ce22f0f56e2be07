#include "solver/precond/multilevel.h"

#include "solver/precond/hierarchy.h"

#include <stdlib.h>

SIMD_VARIANTS(multigrid_kernels, multigrid);

// An island of more slices than this shares its work among the threads. The smaller ones take a
// thread each.
enum { SMALL_ISLAND = 2 * GROUP_NODES };

typedef struct multilevel {
    slice_graph graph;
    bool has_graph;
    bool had_more;               // the hierarchies were built with couplings beyond the graph
    LIST(hierarchy) hierarchies; // (islands) and spare ones
} multilevel;

void multilevel_forget(multilevel *m)
{
    if (m)
        m->has_graph = false;
}

void multilevel_free(multilevel *m)
{
    for (size_t k = 0; m && k < m->hierarchies.count; k++)
        hierarchy_free(&m->hierarchies.items[k]);
    if (m) {
        LIST_FREE(&m->hierarchies);
        slice_graph_free(&m->graph);
    }
    free(m);
}

typedef struct job {
    const linear_system *s;
    void (*work)(const struct job *j, uint32_t index, team *threads);
    bool rebuild;
} job;

static void work_if_small(void *context, uint32_t index)
{
    const job *j = context;
    if (j->s->islands[index].slice_count <= SMALL_ISLAND)
        j->work(j, index, NULL);
}

static void for_islands(job j)
{
    for (uint32_t index = 0; index < j.s->island_count; index++)
        if (j.s->islands[index].slice_count > SMALL_ISLAND)
            j.work(&j, index, j.s->threads);
    team_for(j.s->threads, j.s->island_count, work_if_small, &j);
}

static multigrid_job job_for(const linear_system *s, uint32_t index, team *threads)
{
    return (multigrid_job){s, &s->multilevel->graph, &s->multilevel->hierarchies.items[index],
                           threads, 0};
}

static void set_up_island(const job *j, uint32_t index, team *threads)
{
    const multigrid_job own = job_for(j->s, index, threads);
    if (j->rebuild)
        hierarchy_build(own.hierarchy, j->s, own.graph, index);
    if (!own.hierarchy->out_of_memory)
        multigrid[j->s->simd][j->s->is_double]->set_up(own);
}

static bool set_up(linear_system *s)
{
    multilevel *m = s->multilevel = s->multilevel ? s->multilevel : calloc(1, sizeof *m);
    if (!m || (!m->has_graph && !slice_graph_build(&m->graph, s)))
        return false;
    while (m->hierarchies.count < s->island_count)
        if (!LIST_PUSH(&m->hierarchies, (hierarchy){0}))
            return false;
    const bool has_more = !slice_graph_has_dynamic_part(&m->graph, s);
    team_for(s->threads, s->chunks, multigrid[s->simd][s->is_double]->mark_constrained,
             &(multigrid_job){.system = s, .graph = &m->graph});
    for_islands((job){s, set_up_island, !m->has_graph || m->had_more || has_more});
    m->had_more = has_more;
    m->has_graph = true;
    for (uint32_t index = 0; index < s->island_count; index++)
        m->has_graph &= !m->hierarchies.items[index].out_of_memory;
    return m->has_graph;
}

static void cycle_island(const job *j, uint32_t index, team *threads)
{
    if (island_status(j->s, index) == ISLAND_SOLVING)
        multigrid[j->s->simd][j->s->is_double]->apply(job_for(j->s, index, threads));
}

// A worker's failure lasts, so the solver's own wait reports it.
static void apply(linear_system *s)
{
    master_fetch(s->workers, BUFFER_COARSE);
    master_fetch(s->workers, BUFFER_SEGMENT_SCALARS);
    if (master_wait(s->workers) || system_is_solved(s))
        return;
    for_islands((job){.s = s, .work = cycle_island});
    master_send(s->workers, BUFFER_COARSE);
    master_send(s->workers, BUFFER_SUMS);
}

static void finish_chunk(void *context, uint32_t chunk)
{
    const linear_system *s = context;
    FOR_SPAN (slice, span_of(chunk, CHUNK_SLICES, s->pieces[s->piece_count - 1].slices.end)) {
        const system_piece *p = &s->pieces[s->slice_piece[slice]];
        if (p->ends_on_coarse)
            multigrid[s->simd][s->is_double]->add_to_solution(job_for(s, p->island, NULL), slice);
    }
}

static void finish(linear_system *s)
{
    team_for(s->threads, s->chunks, finish_chunk, s);
}

// Each way of the cycle passes over a level's matrix once.
static precond_size size(const linear_system *s)
{
    const size_t field = s->rows * real_size(s->is_double);
    precond_size total = jacobi_precond.size(s);
    total.working_set += VECTOR_FIELDS * field;
    total.traffic += (2 * VECTOR_FIELDS + FILTER_FIELDS) * field;
    for (uint32_t index = 0; s->multilevel && index < s->island_count; index++) {
        total.working_set += s->multilevel->hierarchies.items[index].bytes;
        total.traffic += 2 * s->multilevel->hierarchies.items[index].bytes;
    }
    return total;
}

const precond multilevel_precond = {.size = size,
                                    .setup = KERNELS(KERNEL_FACTOR),
                                    .apply = KERNELS(KERNEL_UPDATE_XR_RESTRICT),
                                    .direction = KERNELS(KERNEL_PROLONG_UPDATE_P),
                                    .host_setup = set_up,
                                    .host_apply = apply,
                                    .host_finish = finish};
