#include "sim/scene/track.h"

vec3 track_vector(const track *t, double time, vec3 otherwise)
{
    if (t->count == 0)
        return otherwise;
    time = max_d(time, 0);
    const tela_value_key *from = t->keys, *last = t->keys + t->count - 1;
    while (from < last && from[1].time <= time)
        from++;
    const tela_value_key *to = from < last ? from + 1 : from;
    return vec3_lerp(vec3_load(from->value), vec3_load(to->value),
                     share_between(from->time, to->time, time, to->is_eased));
}

double track_number(const track *t, double time, double otherwise)
{
    return track_vector(t, time, (vec3){otherwise, 0, 0}).x;
}
