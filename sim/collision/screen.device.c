// Between the broad and mid phases of device_search.h: most patches whose boxes meet can be
// dismissed by one thread.
#include "sim/collision/device_kdop.h"

HELPER kdop kdop_of_patch(const device_search *s, const compared_patches *both,
                          const kdop_axes *axes, bool is_own)
{
    const uint32_t count = (is_own ? both->own.shape : both->other.shape)->vertex_count;
    kdop all = kdop_of_path(axes, path_of(s, both, is_own, 0));
    for (uint32_t k = 1; k < count; k++)
        all = kdop_union(all, kdop_of_path(axes, path_of(s, both, is_own, k)));
    return all;
}

HELPER double widest_gap(const device_search *s, patch_pair two, const compared_patches *both,
                         double gap)
{
    const collision_meshes *m = s->meshes;
    if (two.body != s->places[two.patch].cloth || !m->cloths[two.body].is_fine || s->intersections)
        return gap;
    const rigid_fit fit = s->fits[two.patch];
    return min_d(gap, rigid_reach(&fit, &both->other, m->rest, gap));
}

HELPER void screen_pair(const device_search *s, patch_pair two)
{
    const compared_patches both = place_both(s, two);
    const kdop_axes axes = axes_of(s, &both);
    const kdop own = kdop_of_patch(s, &both, &axes, true);
    const kdop other = kdop_of_patch(s, &both, &axes, false);
    const double radius = both.collider ? both.collider->shape->radius : 0;
    const double gap = patch_gap(s, two.patch, two.body);
    if (!kdops_overlap(own, kdop_widened(other, (float)(radius + gap))))
        return;
    const screened_pair kept = {axes, two, (float)widest_gap(s, two, &both, gap)};
    if (kdops_overlap(own, kdop_widened(other, (float)(radius + kept.widest))))
        DEVICE_PUSH(&s->screened, &s->counts->screened, kept);
}

PASS(screen_patch_pairs)
{
    const device_search *s = CONTEXT(device_search);
    const uint32_t count = min_u32(s->counts->patch_pairs, s->patch_pairs.capacity);
    FOR_EACH (n, span_of(GROUP, CULL_THREADS, count))
        screen_pair(s, s->patch_pairs.items[n]);
}
