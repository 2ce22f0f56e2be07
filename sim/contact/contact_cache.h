// The contact cache: what warm-starts the next step, in a form that outlives the topology.
#pragma once

#include "sim/contact/cached_contact.h"
#include "sim/contact/filter_contact.h"
#include "sim/contact/last_load.h"
#include "sim/contact/penetrations.h"

typedef LIST(cached_contact) cached_list;

typedef struct contact_cache {
    cached_list contacts;
    penetration_list penetrations;
    uint64_t passing; // see untangle.h
    double tangle_age;
    bool known_clear; // nothing crosses, so there is no need to look
} contact_cache;

void cache_free(contact_cache *cache);

// Renames the particles, drops what loses one, and sorts the contacts for cache_find.
void cache_renumber(contact_cache *cache, const uint32_t *numbers);

// Of a contact between cloths, flags the particles that span its nearest points at positions `x`.
void cached_contact_flag(cached_contact s, const vec3 *x, uint8_t *flags);

// Fills in what a new step takes from the pair's last penalty. False if it had none.
bool cache_find(const cached_list *contacts, const swept_pair *pair, warm_start *previous);
