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

pose motion_pose(const motion *m, const vec3 offset[2], instant when)
{
    vec3 shift = vec3_lerp(offset[0], offset[1], when.progress);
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
    const mat3 rotation = rotation_of(degrees);
    return (pose){rotation, vec3_add(shift, vec3_sub(m->pivot, mat3_apply(rotation, m->pivot)))};
}
