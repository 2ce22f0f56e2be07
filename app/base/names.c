#include "app/base/names.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

const char *const backend_names[] = {"auto", "openmp", "opencl", "cuda", "spe", NULL};
const char *const offload_names[] = {"step", "solve", NULL};
const char *const operation_names[] = {"axpy",
                                       "dot",
                                       "scalar_product",
                                       "block_product",
                                       "hybrid_product",
                                       "prefetched_product",
                                       "on_demand_product",
                                       "jacobi_iteration",
                                       "multilevel_iteration",
                                       "jacobi_solve",
                                       "multilevel_solve",
                                       NULL};
const char *const precision_names[] = {"single", "double", NULL};
const char *const preconditioner_names[] = {"auto", "jacobi", "multilevel", NULL};
const char *const output_mesh_names[] = {"simulated", "input", "welded", NULL};
const char *const rest_names[] = {"shape", "pattern", NULL};
const char *const selector_names[] = {"vertices", "box", "group", NULL};
const char *const shape_names[] = {"sphere", "plane", "box", "capsule", "mesh", NULL};
const char *const simd_names[] = {"auto", "portable", "avx2", "avx512", NULL};

enum { COMPARED_LENGTH = 64, NEAR_MISS = 2 };

int name_index(const char *const *names, const char *word)
{
    for (int i = 0; names[i]; i++)
        if (strcasecmp(names[i], word) == 0)
            return i;
    return -1;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

// A row at a time, without regard to case.
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, COMPARED_LENGTH), columns = strnlen(b, COMPARED_LENGTH);
    size_t row[COMPARED_LENGTH + 1] = {0};
    for (size_t j = 0; j <= columns; j++)
        row[j] = j;
    for (size_t i = 1; i <= rows; i++) {
        size_t diagonal = row[0];
        row[0] = i;
        for (size_t j = 1; j <= columns; j++) {
            size_t differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            size_t best = smaller(diagonal + differs, smaller(row[j], row[j - 1]) + 1);
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row[columns];
}

void suggestion_offer(suggestion *s, const char *known)
{
    size_t distance = edit_distance(s->word, known);
    if (!s->nearest || distance < s->distance) {
        s->nearest = known;
        s->distance = distance;
    }

    static const char more[] = "...";
    size_t used = strlen(s->known), room = sizeof s->known - used;
    if ((size_t)snprintf(s->known + used, room, "%s%s", used ? ", " : "", known) >= room)
        memcpy(s->known + sizeof s->known - sizeof more, more, sizeof more);
}

void suggestion_offer_all(suggestion *s, const char *const *names)
{
    for (; *names; names++)
        suggestion_offer(s, *names);
}

const char *suggestion_text(suggestion *s)
{
    if (!s->nearest)
        return "there are none";
    if (s->distance <= NEAR_MISS)
        snprintf(s->text, sizeof s->text, "did you mean '%.100s'?", s->nearest);
    else
        snprintf(s->text, sizeof s->text, "the nearest is '%.100s' (of %s)", s->nearest, s->known);
    return s->text;
}
