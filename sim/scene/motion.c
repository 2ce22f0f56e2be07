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
mat3 rotation_of_turn(vec3 turn)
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

vec3 turn_of_rotation(mat3 r)
{
    const vec3 twice_sine = {r.row[2].y - r.row[1].z, r.row[0].z - r.row[2].x,
                             r.row[1].x - r.row[0].y};
    return vec3_scale(atan2(vec3_length(twice_sine), r.row[0].x + r.row[1].y + r.row[2].z - 1),
                      vec3_unit(twice_sine));
}

// By the product of their quaternions.
vec3 turn_then(vec3 first, vec3 second)
{
    const double a = vec3_length(first) / 2, b = vec3_length(second) / 2;
    const vec3 u = vec3_scale(sin(a), vec3_unit(first)), v = vec3_scale(sin(b), vec3_unit(second));
    double q[4] = {cos(a) * cos(b) - vec3_dot(u, v)};
    vec3_store(q + 1, vec3_mad(vec3_mad(vec3_cross(v, u), cos(a), v), cos(b), u));
    return turn_of_quaternion(q);
}

// The shorter way round, at an even rate.
static vec3 turn_between(const vec3 turn[2], double progress)
{
    if (progress == 1 || vec3_equal(turn[0], turn[1]))
        return turn[1];
    return turn_then(turn[0], vec3_scale(progress, turn_then(vec3_scale(-1, turn[0]), turn[1])));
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
    const vec3 turn = turn_between(own->turn, when.progress);
    mat3 rotation = rotation_of(degrees);
    if (!vec3_equal(turn, (vec3){0, 0, 0}))
        rotation = mat3_multiply(rotation_of_turn(turn), rotation);
    return (pose){rotation, vec3_add(shift, vec3_sub(m->pivot, mat3_apply(rotation, m->pivot)))};
}
