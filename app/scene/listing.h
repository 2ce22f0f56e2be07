// Spells values for a list of settings. Runs store the texts, so no spelling may ever change.
#ifndef APP_SCENE_LISTING_H
#define APP_SCENE_LISTING_H

#include "app/scene/settings.h"

// A failure is kept here, to be checked once at the end.
typedef struct listing {
    setting_list *list;
    problem *problem;
    bool failed;
} listing;

// Where in the scene the next keys are.
typedef struct place {
    listing *listing;
    char path[96]; // such as "cloths.0."
} place;

place item_of(const place *at, const char *key, uint32_t index);

void put_text(const place *at, const char *key, const char *value);
void put_bool(const place *at, const char *key, bool value);
void put_number(const place *at, const char *key, double x);
void put_number_or(const place *at, const char *key, double x, const char *word); // `word` for 0
void put_pair(const place *at, const char *key, const double x[2]);
void put_vector(const place *at, const char *key, const double x[3]);

// What is too long to spell stands as "checksum SUM (THINGS: COUNT)".
void put_checksum(const place *at, const char *key, size_t count, const char *things, uint64_t sum);
void put_indices(const place *at, const char *key, const uint32_t *indices, size_t count,
                 const char *things);

#endif
