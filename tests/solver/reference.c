#include "tests/solver/reference.h"

#include "tests/support/check.h"

#include <string.h>

#define FOR_PARTICLES(i, ref) for (uint32_t i = 0; (i) < (ref)->problem->count; (i)++)

// ---- The matrix and the filter -----------------------------------------------------------------

static void multiply(const reference *ref, const vec3 *p, vec3 *product)
{
    FOR_PARTICLES (i, ref)
        product[i] = block_apply(&ref->problem->particles[i].mass, p[i]);
    for (size_t k = 0; k < ref->problem->couplings.count; k++) {
        const coupling *c = &ref->problem->couplings.items[k];
        product[c->row] =
            vec3_add(product[c->row], block_apply(&c->block, vec3_sub(p[c->column], p[c->row])));
    }
}

static vec3 filter(const reference *ref, uint32_t i, vec3 v)
{
    const particle *q = &ref->problem->particles[i];
    return q->held ? (vec3){0, 0, 0} : vec3_mad(v, -vec3_dot(q->normal, v), q->normal);
}

static double dot(const reference *ref, const vec3 *a, const vec3 *b)
{
    double sum = 0;
    FOR_PARTICLES (i, ref)
        sum += vec3_dot(a[i], b[i]);
    return sum;
}

static void advance(reference *ref, double alpha)
{
    FOR_PARTICLES (i, ref) {
        ref->x[i] = vec3_mad(ref->x[i], alpha, ref->p[i]);
        ref->r[i] = vec3_mad(ref->r[i], -alpha, ref->work[i]);
    }
}

// ---- The preconditioner ------------------------------------------------------------------------

// By Cramer's rule.
static vec3 block_solve(const block3 *b, vec3 v)
{
    const vec3 r0 = vec3_load(b->m[0]);
    const vec3 r1 = vec3_load(b->m[1]);
    const vec3 r2 = vec3_load(b->m[2]);
    const double determinant = vec3_dot(r0, vec3_cross(r1, r2));
    const vec3 sum =
        vec3_mad(vec3_mad(vec3_scale(v.x, vec3_cross(r1, r2)), v.y, vec3_cross(r2, r0)), v.z,
                 vec3_cross(r0, r1));
    return vec3_scale(1 / determinant, sum);
}

// The z across the normal for which D z - r lies along it.
static vec3 solve_row(const reference *ref, uint32_t i, vec3 r)
{
    const vec3 n = ref->problem->particles[i].normal;
    const vec3 z = block_solve(&ref->diagonal[i], filter(ref, i, r));
    const vec3 along = block_solve(&ref->diagonal[i], n);
    return vec3_dot(n, n) > 0 ? vec3_mad(z, -vec3_dot(n, z) / vec3_dot(n, along), along) : z;
}

static void sum_diagonal(reference *ref)
{
    FOR_PARTICLES (i, ref)
        ref->diagonal[i] = ref->problem->particles[i].mass;
    for (size_t k = 0; k < ref->problem->couplings.count; k++) {
        const coupling *c = &ref->problem->couplings.items[k];
        block_add(&ref->diagonal[c->row], -1, &c->block);
    }
}

// work = D^-1 S r; returns r' work.
static double smooth(reference *ref)
{
    FOR_PARTICLES (i, ref)
        ref->work[i] = solve_row(ref, i, ref->r[i]);
    return dot(ref, ref->r, ref->work);
}

static size_t coarse_size(const reference *ref)
{
    return (size_t)6 * groups_of(SLICE, ref->problem->count);
}

// coarse = Z' r
static void restrict_to_slices(const reference *ref, const vec3 *r, vec3 *coarse)
{
    memset(coarse, 0, coarse_size(ref) * sizeof(double));
    FOR_PARTICLES (i, ref) {
        vec3 *own = coarse + (size_t)2 * (i / SLICE);
        const vec3 force = filter(ref, i, r[i]);
        own[0] = vec3_add(own[0], force);
        own[1] = vec3_add(own[1], vec3_cross(problem_arm(ref->problem, i), force));
    }
}

// Row i of Z coarse.
static vec3 prolonged(const reference *ref, uint32_t i)
{
    const vec3 *own = ref->coarse + (size_t)2 * (i / SLICE);
    return filter(ref, i, vec3_add(own[0], vec3_cross(own[1], problem_arm(ref->problem, i))));
}

// Z' A Z
static double *coarse_matrix(reference *ref)
{
    const size_t n = coarse_size(ref);
    double *a = POOL_NEW(&ref->memory, double, n *n);
    assert_non_null(a);
    for (size_t k = 0; k < n; k++) {
        memset(ref->coarse, 0, n * sizeof(double));
        ((double *)ref->coarse)[k] = 1;
        FOR_PARTICLES (i, ref)
            ref->p[i] = prolonged(ref, i);
        multiply(ref, ref->p, ref->work);
        restrict_to_slices(ref, ref->work, (vec3 *)(a + k * n));
    }
    return a;
}

// Its dense L D L', with D^-1 on the diagonal. A motion that moves nothing has 0 there.
static double *factor_coarse(reference *ref)
{
    const size_t n = coarse_size(ref);
    double *a = coarse_matrix(ref);
    for (size_t k = 0; k < n; k++) {
        a[k * n + k] = a[k * n + k] > 1e-9 ? 1 / a[k * n + k] : 0;
        for (size_t i = k + 1; i < n; i++) {
            a[i * n + k] *= a[k * n + k];
            for (size_t j = k + 1; j < n; j++)
                a[i * n + j] -= a[i * n + k] * a[k * n + j];
        }
    }
    return a;
}

static void solve_coarse(const double *factor, size_t n, double *y)
{
    for (size_t i = 0; i < n; i++)
        for (size_t k = 0; k < i; k++)
            y[i] -= factor[i * n + k] * y[k];
    for (size_t k = n; k-- > 0;) {
        y[k] *= factor[k * n + k];
        for (size_t i = k + 1; i < n; i++)
            y[k] -= factor[i * n + k] * y[i];
    }
}

// Of the slices' rigid motions, those that move a run of them as one about the origin.
static void rigid_mode(const reference *ref, span slices, size_t mode, vec3 *motions)
{
    double unit[6] = {0};
    unit[mode] = 1;
    FOR_SPAN (slice, slices) {
        const vec3 centre = ref->problem->particles[(size_t)slice * SLICE].place;
        motions[(size_t)2 * slice] =
            vec3_add(vec3_load(unit), vec3_cross(vec3_load(unit + 3), centre));
        motions[(size_t)2 * slice + 1] = vec3_load(unit + 3);
    }
}

static double energy_product(const double *a, size_t n, span range, const double *u,
                             const double *v)
{
    double sum = 0;
    FOR_SPAN (i, range)
        FOR_SPAN (j, range)
            sum += u[i] * a[i * n + j] * v[j];
    return sum;
}

// c += sign V (V' a V)^+ V', where V moves each `width` of the slices rigidly. By Gram-Schmidt.
static void add_inverse(reference *ref, const double *a, span slices, uint32_t width, double sign,
                        double *c)
{
    const size_t n = coarse_size(ref);
    const span range = {6 * slices.first, 6 * slices.end};
    const uint32_t modes = 6 * groups_of(width, slices.end - slices.first);
    double *basis = POOL_NEW(&ref->memory, double, modes *n);
    assert_non_null(basis);
    for (uint32_t k = 0; k < modes; k++) {
        double *v = basis + k * n;
        rigid_mode(ref, span_of(slices.first / width + k / 6, width, slices.end), k % 6, (vec3 *)v);
        for (const double *q = basis; q < v; q += n) {
            const double along = energy_product(a, n, range, q, v);
            FOR_SPAN (i, range)
                v[i] -= along * q[i];
        }
        const double square = energy_product(a, n, range, v, v);
        FOR_SPAN (i, range)
            v[i] *= square > 1e-9 ? 1 / sqrt(square) : 0;
        FOR_SPAN (i, range)
            FOR_SPAN (j, range)
                c[i * n + j] += sign * v[i] * v[j];
    }
}

// The sum of solver/precond/hierarchical.c, as a dense matrix between the slices.
static double *sum_tree(reference *ref)
{
    const size_t n = coarse_size(ref);
    const uint32_t slices = groups_of(SLICE, ref->problem->count);
    const double *a = coarse_matrix(ref);
    double *c = POOL_NEW(&ref->memory, double, n *n);
    assert_non_null(c);
    for (uint32_t width = 1; width == 1 || width < slices; width *= 4) {
        for (uint32_t parent = 0; parent < groups_of(4 * width, slices); parent++) {
            const span own = span_of(parent, 4 * width, slices);
            add_inverse(ref, a, own, width, 1, c);
            if (4 * width < slices)
                add_inverse(ref, a, own, 4 * width, -1, c);
        }
    }
    return c;
}

static void multiply_coarse(reference *ref, const double *c, size_t n, double *y)
{
    const double *loads = pool_copy(&ref->memory, y, n, sizeof *y);
    assert_non_null(loads);
    for (size_t i = 0; i < n; i++) {
        y[i] = 0;
        for (size_t k = 0; k < n; k++)
            y[i] += c[i * n + k] * loads[k];
    }
}

// Leaves P^-1 r in `work`, and returns r' P^-1 r. Without a factor, P is block Jacobi.
static double precondition(reference *ref, const double *factor)
{
    const double jacobi = smooth(ref);
    if (!factor)
        return jacobi;
    restrict_to_slices(ref, ref->r, ref->coarse);
    if (ref->uses_tree)
        multiply_coarse(ref, factor, coarse_size(ref), (double *)ref->coarse);
    else
        solve_coarse(factor, coarse_size(ref), (double *)ref->coarse);
    FOR_PARTICLES (i, ref)
        ref->work[i] = vec3_add(ref->work[i], prolonged(ref, i));
    return dot(ref, ref->r, ref->work);
}

static void update_direction(reference *ref, double beta, bool prolong)
{
    FOR_PARTICLES (i, ref)
        ref->p[i] = vec3_mad(vec3_mad(ref->work[i], prolong, prolonged(ref, i)), beta, ref->p[i]);
}

static void begin(reference *ref)
{
    FOR_PARTICLES (i, ref) {
        ref->x[i] = ref->work[i] = (vec3){0, 0, 0};
        ref->r[i] = ref->problem->particles[i].rhs;
        ref->p[i] = ref->problem->particles[i].prescribed;
    }
}

reference reference_make(const problem *p)
{
    reference ref = {.problem = p, .alpha = 1};
    vec3 **vectors[] = {&ref.x, &ref.r, &ref.p, &ref.work, &ref.coarse};
    for (uint32_t k = 0; k < COUNT_OF(vectors); k++)
        *vectors[k] = POOL_NEW(&ref.memory, vec3, p->count + 1);
    ref.diagonal = POOL_NEW(&ref.memory, block3, p->count);
    assert_false(ref.memory.failed);
    sum_diagonal(&ref);
    return ref;
}

void reference_free(reference *ref)
{
    pool_free(&ref->memory);
}

// ---- The whole solve ---------------------------------------------------------------------------

mpcg_result reference_solve(reference *ref, const mpcg_options *options, double goal)
{
    const double *factor = options->precond == PRECOND_JACOBI ? NULL
                           : ref->uses_tree                   ? sum_tree(ref)
                                                              : factor_coarse(ref);
    begin(ref);
    multiply(ref, ref->p, ref->work);
    advance(ref, 1);
    double delta = precondition(ref, factor), beta = 0;
    goal = fmax(goal, options->tolerance * options->tolerance * delta);
    mpcg_result result = {0};
    double share = 1.0 / 128; // of the goal, within which no iteration is needed
    for (; delta > share * goal && result.iterations < options->max_iterations;
         result.iterations++) {
        share = 1;
        update_direction(ref, beta, false);
        multiply(ref, ref->p, ref->work);
        advance(ref, delta / dot(ref, ref->p, ref->work));
        const double last = delta;
        delta = precondition(ref, factor);
        beta = delta / last;
    }
    result.converged = delta <= share * goal;
    return result;
}

// ---- The kernels -------------------------------------------------------------------------------

void reference_run(reference *ref, kernel_id id)
{
    switch (id) {
    case KERNEL_BEGIN:
        begin(ref);
        break;
    case KERNEL_PRODUCT:
        multiply(ref, ref->p, ref->work);
        ref->sum = dot(ref, ref->p, ref->work);
        break;
    case KERNEL_UPDATE_XR:
        advance(ref, ref->alpha);
        ref->sum = smooth(ref);
        break;
    case KERNEL_UPDATE_XR_RESTRICT:
        advance(ref, ref->alpha);
        smooth(ref);
        restrict_to_slices(ref, ref->r, ref->coarse);
        break;
    case KERNEL_UPDATE_P:
    case KERNEL_PROLONG_UPDATE_P:
        update_direction(ref, ref->beta, id == KERNEL_PROLONG_UPDATE_P);
        break;
    case KERNEL_AXPY:
        FOR_PARTICLES (i, ref)
            ref->x[i] = vec3_mad(ref->x[i], ref->alpha, ref->problem->particles[i].rhs);
        break;
    case KERNEL_DOT:
        ref->sum = dot(ref, ref->r, ref->work);
        break;
    case KERNEL_ALPHA:
        ref->alpha = ref->delta / ref->sum;
        break;
    case KERNEL_START:
    case KERNEL_BETA:
        ref->beta = id == KERNEL_BETA ? ref->sum / ref->delta : 0;
        ref->iterations += id == KERNEL_BETA;
        ref->delta = ref->sum;
        break;
    default: // KERNEL_FACTOR and KERNEL_SUM show in the steps that follow
        break;
    }
}
