#include "app/formats/character/rig.h"

#include <math.h>
#include <string.h>

// `second` after `first`.
static affine compose(const affine *second, const affine *first)
{
    affine both = {0};
    for (int i = 0; i < 3; i++) {
        both.m[i][3] = second->m[i][3];
        for (int j = 0; j < 4; j++)
            for (int k = 0; k < 3; k++)
                both.m[i][j] += second->m[i][k] * first->m[k][j];
    }
    return both;
}

static double determinant(const affine *a)
{
    double sum = 0;
    for (int k = 0; k < 3; k++)
        sum += a->m[0][k] * (a->m[1][(k + 1) % 3] * a->m[2][(k + 2) % 3] -
                             a->m[1][(k + 2) % 3] * a->m[2][(k + 1) % 3]);
    return sum;
}

// Leaves `value` as it is if there are no keys. A rotation goes the shorter way round, evenly.
static void sample_curve(rig_curve c, double time, bool is_rotation, double value[4])
{
    if (c.count == 0)
        return;
    const rig_key *from = c.keys;
    for (uint32_t left = c.count; left > 1; left -= left / 2)
        from += from[left / 2].time <= time ? left / 2 : 0;
    const rig_key *to = from + (from + 1 < c.keys + c.count);
    const double t =
        to->time > from->time ? fmax((time - from->time) / (to->time - from->time), 0) : 0;
    double shares[2] = {1 - t, t}, cosine = 0;
    for (int k = 0; is_rotation && k < 4; k++)
        cosine += from->value[k] * to->value[k];
    const double angle = acos(fmin(fabs(cosine), 1));
    for (int k = 0; is_rotation && angle > 1e-6 && k < 2; k++)
        shares[k] = sin(shares[k] * angle) / sin(angle);
    for (int k = 0; k < 4; k++)
        value[k] = shares[0] * from->value[k] + (cosine < 0 ? -1 : 1) * shares[1] * to->value[k];
}

// Scales, turns and translates. The quaternion may have any length.
static affine local_transform(const rig_node *n, double time)
{
    if (!n->is_keyed)
        return n->rest;
    double t[4] = {0}, q[4] = {1, 0, 0, 0}, s[4] = {1, 1, 1};
    sample_curve(n->translation, time, false, t);
    sample_curve(n->rotation, time, true, q);
    sample_curve(n->scale, time, false, s);
    const double *v = q + 1, twice = 2 / (q[0] * q[0] + v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    affine a;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        a.m[i][i] = s[i] * (1 - twice * (v[j] * v[j] + v[k] * v[k]));
        a.m[i][j] = s[j] * twice * (v[i] * v[j] - q[0] * v[k]);
        a.m[i][k] = s[k] * twice * (v[i] * v[k] + q[0] * v[j]);
        a.m[i][3] = t[i];
    }
    return a;
}

static void skin_vertex(const rig_vertex *v, const affine *joints, const double *shares,
                        double x[3])
{
    double p[3] = {v->position[0], v->position[1], v->position[2]};
    for (uint32_t n = 0; n < v->offset_count; n++)
        for (int k = 0; k < 3; k++)
            p[k] += shares[v->offsets[n].target] * v->offsets[n].by[k];
    memset(x, 0, 3 * sizeof *x);
    for (uint32_t n = 0; n < v->influence_count; n++) {
        for (int k = 0; k < 3; k++) {
            const double *row = joints[v->influences[n].joint].m[k];
            x[k] +=
                v->influences[n].weight * (row[0] * p[0] + row[1] * p[1] + row[2] * p[2] + row[3]);
        }
    }
}

bool rig_pose(const rig *r, double time, double *positions, bool *is_mirrored)
{
    arena scratch = {0};
    affine *world = ARENA_NEW(&scratch, affine, r->node_count);
    affine *joints = ARENA_NEW(&scratch, affine, r->joint_count);
    double *shares = ARENA_NEW(&scratch, double, r->target_count);
    const bool ok = world && joints && shares;
    for (uint32_t k = 0; ok && k < r->node_count; k++) {
        const affine local = local_transform(&r->nodes[k], time);
        world[k] = k == 0 ? local : compose(&world[r->nodes[k].parent], &local);
    }
    for (uint32_t k = 0; ok && k < r->joint_count; k++) {
        joints[k] = compose(&world[r->joints[k].node], &r->joints[k].bind);
        if (is_mirrored)
            is_mirrored[k] = determinant(&joints[k]) < 0;
    }
    for (uint32_t k = 0; ok && k < r->target_count; k++) {
        double value[4] = {0};
        sample_curve(r->targets[k], time, false, value);
        shares[k] = value[0];
    }
    for (size_t k = 0; ok && k < r->vertex_count; k++)
        skin_vertex(&r->vertices[k], joints, shares, positions + 3 * k);
    arena_free(&scratch);
    return ok;
}
