#include "sim/forces/gas.h"

#include "sim/model/segment_sum.h"

// A third of each of its faces' areas, along their normals.
HELPER vec3 volume_gradient(const forces *f, GLOBAL const vec3 *x, uint32_t row)
{
    GLOBAL const uint32_t *start = f->system->parts[PART_EDGE].start + row / SLICE;
    vec3 sum = {0, 0, 0};
    for (size_t slot = start[0]; slot < start[1]; slot++) {
        const size_t at =
            sliced(slot * SLICE + row % SLICE, FAN_INDICES) + (size_t)FAN_RESULT * SLICE;
        const size_t face = f->fans.indices[at] / RESULT_QUADS;
        if (face < f->model->face_count) {
            GLOBAL const uint32_t *c = f->model->faces + 3 * face;
            sum = vec3_add(sum, vec3_cross(vec3_sub(x[c[1]], x[c[0]]), vec3_sub(x[c[2]], x[c[0]])));
        }
    }
    return vec3_scale(1.0 / 6, sum);
}

// A third of each triangle goes to each of its corners, and the centre's thirds go on to the rim.
HELPER void measure_cap(const gas_work *g, span rim)
{
    GLOBAL const vec3 *x = g->trial->next_x;
    const double weight = 0.5 / (rim.end - rim.first);
    vec3 centre = {0, 0, 0}, all = {0, 0, 0};
    FOR_SPAN (n, rim) {
        const particle_pair e = g->rim_edges[n];
        centre = vec3_mad(centre, weight, vec3_add(x[e.a], x[e.b]));
        g->cap_gradients[e.a] = g->cap_gradients[e.b] = (vec3){0, 0, 0};
    }
    FOR_SPAN (n, rim) {
        const particle_pair e = g->rim_edges[n];
        all = vec3_add(all, vec3_cross(vec3_sub(x[e.b], centre), vec3_sub(x[e.a], centre)));
    }
    FOR_SPAN (n, rim) {
        const particle_pair e = g->rim_edges[n];
        const vec3 share =
            vec3_mad(vec3_cross(vec3_sub(x[e.b], centre), vec3_sub(x[e.a], centre)), weight, all);
        g->cap_gradients[e.a] = vec3_mad(g->cap_gradients[e.a], 1.0 / 6, share);
        g->cap_gradients[e.b] = vec3_mad(g->cap_gradients[e.b], 1.0 / 6, share);
    }
}

PASS(measure_caps)
{
    const gas_work *g = CONTEXT(gas_work);
    FOR_EACH (k, span_of(GROUP, CHUNK, g->opening_count))
        measure_cap(g, (span){g->first_rim_edge[k], g->first_rim_edge[k + 1]});
}

// V = sum g . (x - apex) / 3
HELPER gas_sums measure_gas_slice(const gas_work *g, uint32_t slice)
{
    const trial *t = g->trial;
    const gas_piece own = g->pieces[t->system->slice_piece[slice]];
    gas_sums sums = {0, 0, 0};
    FOR_SPAN (i, slice_particles(t->model, slice)) {
        g->rhs[i] =
            vec3_mad(trial_get(t, t->system->rhs, i), t->h * own.pressure, g->cap_gradients[i]);
        g->prescribed[i] = trial_get(t, t->system->prescribed, i);
        if (own.is_sealed) {
            g->gradients[i] = vec3_add(volume_gradient(g->forces, t->next_x, t->model->rows[i]),
                                       g->cap_gradients[i]);
            const vec3 from = own.is_torn ? t->x[i] : t->next_x[own.apex];
            sums.volume +=
                vec3_dot(g->gradients[i], vec3_sub(t->next_x[i], from)) / (own.is_torn ? 1 : 3);
        }
    }
    return sums;
}

PASS(measure_gas)
{
    const gas_work *g = CONTEXT(gas_work);
    SUM_SEGMENT(g->trial->model, gas_sums, g->sums[GROUP], slice, measure_gas_slice(g, slice),
                gas_sums_add)
}

HELPER gas_sums gas_response_of(const gas_work *g, uint32_t slice)
{
    const trial *t = g->trial;
    gas_sums sums = {0, 0, 0};
    FOR_SPAN (i, slice_particles(t->model, slice)) {
        const vec3 y = trial_get(t, t->system->solution, i);
        sums.swelling += t->h * vec3_dot(g->gradients[i], y);
        sums.drift += vec3_dot(y, g->rhs[i]) +
                      vec3_dot(trial_get(t, t->system->residual, i), g->prescribed[i]);
    }
    return sums;
}

PASS(sum_gas_response)
{
    const gas_work *g = CONTEXT(gas_work);
    SUM_SEGMENT(g->trial->model, gas_sums, g->sums[GROUP], slice, gas_response_of(g, slice),
                gas_sums_add)
}

HELPER void set_gas_row(const gas_work *g, uint32_t i, vec3 rhs, vec3 prescribed)
{
    const trial *t = g->trial;
    const double load = g->pieces[t->model->particle_piece[i]].load;
    row_set(t->system->rhs, t->model->rows[i], vec3_mad(rhs, t->h * load, g->gradients[i]));
    row_set(t->system->prescribed, t->model->rows[i], prescribed);
}

PASS(load_gas)
{
    const gas_work *g = CONTEXT(gas_work);
    const vec3 zero = {0, 0, 0};
    FOR_EACH (i, chunk_particles(g->trial->model, GROUP))
        set_gas_row(g, i, zero, zero);
}

PASS(add_gas_load)
{
    const gas_work *g = CONTEXT(gas_work);
    FOR_EACH (i, chunk_particles(g->trial->model, GROUP))
        set_gas_row(g, i, g->rhs[i], g->prescribed[i]);
}
