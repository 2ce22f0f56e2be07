// The names of enumerations, and spelling suggestions by Levenshtein distance.
#pragma once

#include <stddef.h>

// Each is indexed by its enumeration and ends with NULL.
extern const char *const backend_names[];
extern const char *const offload_names[];
extern const char *const operation_names[];
extern const char *const output_mesh_names[];
extern const char *const precision_names[];
extern const char *const preconditioner_names[];
extern const char *const rest_names[];
extern const char *const selector_names[];
extern const char *const shape_names[];
extern const char *const simd_names[];

// The index of `word` among `names`, whatever its case, or -1.
int name_index(const char *const *names, const char *word);

// Set `word`, offer each of the known words, then ask for the text.
typedef struct suggestion {
    const char *word;
    const char *nearest;
    size_t distance;
    char known[400];
    char text[600];
} suggestion;

void suggestion_offer(suggestion *s, const char *known);
void suggestion_offer_all(suggestion *s, const char *const *names);

// "did you mean 'x'?" for a near miss; otherwise the known words as well.
const char *suggestion_text(suggestion *s);
