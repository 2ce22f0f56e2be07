// The host's side of contact on a device. It runs the passes of device_pairs.h, and moves the few
// particles that impulses, impact zones and untangling need to the host and back.
//
// The functions stand for those of pairs.h, and leave their results in its `pairs`.
#pragma once

#include "sim/contact/pairs.h"

typedef struct device_contact device_contact;

// NULL if there is no memory. The second comes after mirror_commit, and sends the inherited cache.
device_contact *device_contact_open(pairs *host, dynamic_blocks *blocks, mirror *m);
void device_contact_start(device_contact *d);
void device_contact_close(device_contact *d);

// Of the pairs that would cross, this gives only the number.
void device_contact_find(device_contact *d, pair_query q);
void device_contact_add_residuals(const device_contact *d, contact_residual *of_pieces);
const penalty *device_contact_penalties(const device_contact *d, uint32_t *count);

// After the step's last review and each PASS_VERIFY: fetches those pairs, and their particles.
void device_contact_fetch_hits(device_contact *d);
// Sends the particles that the host has moved since.
void device_contact_send_moved(device_contact *d, const bool *moved);
bool device_contact_add_let_through(const device_contact *d, penetration_list *all);

void device_contact_accept(device_contact *d);
bool device_contact_pass_support(device_contact *d);
uint32_t device_contact_count(const device_contact *d);

// As crossings_find, where the suspects are those of the last review and what followed it, with
// any that the host has added. It also fetches what untangling reads of the particles, the
// penetrations' included.
bool device_contact_find_crossings(device_contact *d, crossing_list *all,
                                   const penetration_list *penetrations, bool has_suspects);

// The filter's contacts and the last loads; and the last step's penalties, as the inherited ones.
void device_contact_fetch(device_contact *d);
