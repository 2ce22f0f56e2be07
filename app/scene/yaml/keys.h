// Keys in time.
#pragma once

#include "app/scene/yaml/fields.h"

// Reads a plain value, or {keys: [{time, value, ease}, ...]}, with the entry's own reader. Keys
// leave the plain value at zero.
bool read_value_keys(const entry *e, void *plain, value_keys *keys);

// Reads a key's `ease`, and checks that its time follows that of the one before, if there is one.
bool check_key(const entry *key, double time, const double *before, bool *is_eased);
