#include "sim/contact/contact_cache.h"

#include <stdlib.h>

static int by_name(const void *left, const void *right)
{
    const cached_contact *a = left, *b = right;
    for (int k = 0; k < 4; k++)
        if (a->points[k] != b->points[k])
            return a->points[k] < b->points[k] ? -1 : 1;
    if (a->collider != b->collider)
        return a->collider < b->collider ? -1 : 1;
    return (int)a->kind - (int)b->kind;
}

// Two pairs get one name where a seam joins their particles. The order among them must not be left
// to qsort.
static int by_name_and_load(const void *left, const void *right)
{
    const cached_contact *a = left, *b = right;
    const int order = by_name(a, b);
    return order != 0 ? order
                      : (a->normal_force < b->normal_force) - (a->normal_force > b->normal_force);
}

void cache_free(contact_cache *cache)
{
    LIST_FREE(&cache->contacts);
    LIST_FREE(&cache->penetrations);
}

void cache_renumber(contact_cache *cache, const uint32_t *numbers)
{
    penetrations_renumber(&cache->penetrations, numbers);
    cached_list *contacts = &cache->contacts;
    cached_contact *all = contacts->items;
    size_t count = 0;
    for (size_t n = 0; n < contacts->count; n++) {
        cached_contact s = all[n];
        bool whole = true;
        for (int k = 0; k < 4; k++) {
            if (!(s.points[k] & COLLIDER_POINT)) {
                s.points[k] = numbers[s.points[k]];
                whole &= s.points[k] != NO_PARTICLE;
            }
        }
        s.friction_force = vec3_scale(cached_contact_normalise(&s), s.friction_force);
        all[count] = s;
        count += whole;
    }
    if (count > 0)
        qsort(all, count, sizeof *all, by_name_and_load);
    contacts->count = 0;
    for (size_t n = 0; n < count; n++)
        if (n == 0 || by_name(&all[n], &all[contacts->count - 1]) != 0)
            all[contacts->count++] = all[n];
}

// The name is normalised first, so that rounding does not depend on the order that the points had.
void cached_contact_flag(cached_contact s, const vec3 *x, uint8_t *flags)
{
    if (s.collider != NO_COLLIDER)
        return;
    cached_contact_normalise(&s);
    const uint32_t *p = s.points;
    const closest nearest =
        closest_points((pair_kind)s.kind, (vec3[]){x[p[0]], x[p[1]], x[p[2]], x[p[3]]});
    for (int k = 0; k < 4; k++)
        flags[p[k]] |= nearest.weight[k] != 0 ? TELA_TOUCHES_CLOTH : 0;
}

bool cache_find(const cached_list *contacts, const swept_pair *pair, warm_start *previous)
{
    cached_contact name = cached_contact_for(pair);
    const double sign = cached_contact_normalise(&name);
    const cached_contact *found =
        bsearch(&name, contacts->items, contacts->count, sizeof name, by_name);
    if (found)
        *previous = warm_start_of(*found, sign);
    return found != NULL;
}
