#include "sim/scene/motion.h"

#include "sim/scene/track.h"

// About X, then Y, then Z.
static mat3 rotation_of(vec3 degrees)
{
    const vec3 a = vec3_scale(PI / 180, degrees);
    const mat3 x = {{{1, 0, 0}, {0, cos(a.x), -sin(a.x)}, {0, sin(a.x), cos(a.x)}}};
    const mat3 y = {{{cos(a.y), 0, sin(a.y)}, {0, 1, 0}, {-sin(a.y), 0, cos(a.y)}}};
    const mat3 z = {{{cos(a.z), -sin(a.z), 0}, {sin(a.z), cos(a.z), 0}, {0, 0, 1}}};
    const mat3 yx = mat3_multiply(y, x);
    return mat3_multiply(z, yx);
}

pose pose_of_placement(const tela_placement *placement)
{
    return (pose){rotation_of(vec3_load(placement->rotate)), vec3_load(placement->translate)};
}

vec3 turn_of_quaternion(const double q[4])
{
    const vec3 axis = vec3_load(q + 1);
    return vec3_scale(copysign(2 * atan2(vec3_length(axis), fabs(q[0])), q[0]), vec3_unit(axis));
}

// Rodrigues' formula, row by row.
static mat3 rotation_by(vec3 turn)
{
    const double angle = vec3_length(turn);
    const vec3 axis = vec3_unit(turn);
    mat3 r = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (int k = 0; k < 3; k++)
        r.row[k] = vec3_mad(
            vec3_mad(vec3_scale(cos(angle), r.row[k]), sin(angle), vec3_cross(r.row[k], axis)),
            (1 - cos(angle)) * vec3_axis(axis, k), axis);
    return r;
}

// The shorter way round, at an even rate: R = (q1 q0*)^progress R0.
static mat3 steered_rotation(const vec3 turn[2], double progress)
{
    double w[2], q[4];
    vec3 v[2];
    for (int k = 0; k < 2; k++) {
        w[k] = cos(vec3_length(turn[k]) / 2);
        v[k] = vec3_scale(sin(vec3_length(turn[k]) / 2), vec3_unit(turn[k]));
    }
    q[0] = w[0] * w[1] + vec3_dot(v[0], v[1]);
    vec3_store(q + 1, vec3_mad(vec3_mad(vec3_cross(v[0], v[1]), w[0], v[1]), -w[1], v[0]));
    return mat3_multiply(rotation_by(vec3_scale(progress, turn_of_quaternion(q))),
                         rotation_by(turn[0]));
}

pose motion_pose(const motion *m, const steering *own, instant when)
{
    vec3 shift = vec3_lerp(own->offset[0], own->offset[1], when.progress);
    vec3 degrees = {0, 0, 0};
    if (m->key_count > 0) {
        const double time = max_d(when.time + when.ahead, 0); // keys wait for the lead-in
        const tela_key *from = m->keys;
        const tela_key *last = m->keys + m->key_count - 1;
        while (from < last && from[1].time <= time)
            from++;
        const tela_key *to = from < last ? from + 1 : from;
        const double t = share_between(from->time, to->time, time, m->eased[to - m->keys]);
        shift = vec3_add(shift, vec3_lerp(vec3_load(from->translate), vec3_load(to->translate), t));
        degrees = vec3_lerp(vec3_load(from->rotate), vec3_load(to->rotate), t);
    }
    mat3 rotation = rotation_of(degrees);
    if (!vec3_equal(own->turn[0], own->turn[1]) && when.progress < 1)
        rotation = mat3_multiply(steered_rotation(own->turn, when.progress), rotation);
    else if (!vec3_equal(own->turn[1], (vec3){0, 0, 0}))
        rotation = mat3_multiply(rotation_by(own->turn[1]), rotation);
    return (pose){rotation, vec3_add(shift, vec3_sub(m->pivot, mat3_apply(rotation, m->pivot)))};
}
