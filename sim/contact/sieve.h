#ifndef SIM_CONTACT_SIEVE_H
#define SIM_CONTACT_SIEVE_H

#include "sim/contact/candidates.h"

// Drops the vertex-face or edge-edge pairs that a plane keeps out of reach all through the step.
// Most are dropped, four at a time, for far less than an exact test costs. Returns the least room
// that any pair has to spare.
double sieve_pairs(const probe *p, const sighting *s, pairing kinds, double reach,
                   feature_pair *pairs, uint32_t *count);

#endif
