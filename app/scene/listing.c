#include "app/scene/listing.h"

#include "app/scene/checksum.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

place item_of(const place *at, const char *key, uint32_t index)
{
    place item = {.listing = at->listing};
    snprintf(item.path, sizeof item.path, "%.64s%.16s.%u.", at->path, key, index);
    return item;
}

// ---- Values ------------------------------------------------------------------------------------

void put_text(const place *at, const char *key, const char *value)
{
    listing *l = at->listing;
    scene_setting s = {arena_printf(&l->list->memory, "%s%s", at->path, key),
                       arena_copy_text(&l->list->memory, value)};
    if (!s.key || !s.value || !ARRAY_PUSH(&l->list->settings, s)) {
        (void)OUT_OF_MEMORY(l->problem);
        l->failed = true;
    }
}

typedef struct number_text {
    char text[32];
} number_text;

// Fifteen digits give back what people type, and seventeen any double.
static number_text spell(double x)
{
    number_text n;
    snprintf(n.text, sizeof n.text, "%.15g", x == 0 ? 0 : x);
    if (strtod(n.text, NULL) != x)
        snprintf(n.text, sizeof n.text, "%.17g", x);
    return n;
}

void put_number(const place *at, const char *key, double x)
{
    put_text(at, key, spell(x).text);
}

void put_number_or(const place *at, const char *key, double x, const char *word)
{
    put_text(at, key, x == 0 ? word : spell(x).text);
}

void put_pair(const place *at, const char *key, const double x[2])
{
    char text[128];
    snprintf(text, sizeof text, "[%s, %s]", spell(x[0]).text, spell(x[1]).text);
    put_text(at, key, text);
}

void put_vector(const place *at, const char *key, const double x[3])
{
    char text[128];
    snprintf(text, sizeof text, "[%s, %s, %s]", spell(x[0]).text, spell(x[1]).text,
             spell(x[2]).text);
    put_text(at, key, text);
}

void put_bool(const place *at, const char *key, bool value)
{
    put_text(at, key, value ? "true" : "false");
}

void put_checksum(const place *at, const char *key, size_t count, const char *things, uint64_t sum)
{
    char text[128];
    snprintf(text, sizeof text, "checksum %016" PRIx64 " (%s: %zu)", sum, things, count);
    put_text(at, key, text);
}

void put_indices(const place *at, const char *key, const uint32_t *indices, size_t count,
                 const char *things)
{
    put_checksum(at, key, count, things, checksum_indices(0, indices, count));
}
