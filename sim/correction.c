#include "sim/correction.h"

typedef struct job {
    const trial *t;
    vec3 shift;
} job;

static bool is_free(const linear_system *s, uint32_t row)
{
    const size_t at = sliced(row, FILTER_FIELDS);
    const vec3 normal = fields_get(s->filter, at);
    return vec3_dot(normal, normal) == 0 && real_get(s->filter, at + (size_t)3 * SLICE) != 0;
}

// A solve that stops early leaves a residual, whose sum is momentum gained from nowhere. Where
// nothing is held, one shift of all velocities removes it. It is found against the sum of the mass
// blocks, which is all that resists such a shift, so it can only bring the solution nearer.
static vec3 momentum_shift(const trial *t)
{
    const linear_system *s = t->system;
    for (uint32_t i = 0; i < t->model->particle_count; i++) {
        if (!is_free(s, i)) {
            return (vec3){0, 0, 0};
        }
    }
    vec3 residual = {0, 0, 0};
    vec3 diagonal = {0, 0, 0};
    vec3 off = {0, 0, 0};
    for (uint32_t i = 0; i < t->model->particle_count; i++) {
        residual = vec3_add(residual, row_get(s->residual, i));
        diagonal = vec3_add(diagonal, fields_get(s->mass, sliced(i, SYMMETRIC_FIELDS)));
        off = vec3_add(off, fields_get(s->mass, sliced(i, SYMMETRIC_FIELDS) + (size_t)3 * SLICE));
    }
    const vec3 a = {diagonal.x, off.x, off.y};
    const vec3 b = {off.x, diagonal.y, off.z};
    const vec3 c = {off.y, off.z, diagonal.z};
    const mat3 adjugate = {{vec3_cross(b, c), vec3_cross(c, a), vec3_cross(a, b)}};
    return vec3_scale(1 / vec3_dot(a, adjugate.row[0]), mat3_apply(&adjugate, residual));
}

static void correct_rows(void *context, uint32_t chunk)
{
    const job *j = context;
    const trial *t = j->t;
    const span rows = span_of(chunk, CHUNK, t->model->particle_count);
    for (uint32_t i = rows.first; i < rows.end; i++) {
        t->next_v[i] = vec3_add(t->next_v[i], vec3_add(j->shift, row_get(t->system->solution, i)));
        t->next_x[i] = vec3_mad(t->x[i], t->h, t->next_v[i]);
    }
}

void correction_apply(const trial *t)
{
    team_for(t->threads, t->system->chunks, correct_rows, &(job){t, momentum_shift(t)});
}
