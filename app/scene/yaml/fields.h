// Reads the maps of a scene into structs, as tables of fields direct.
#pragma once

#include "app/formats/character/character.h"
#include "app/scene/yaml/document.h"
#include "app/scene/yaml/request.h"

typedef struct loader {
    arena *memory;              // the scene's
    arena *scratch;             // lasts until the scene is loaded
    const char *folder;         // put before a relative path: "" or "DIR/"
    size_t particles;           // in the cloths so far
    const scene_input **inputs; // the scene's
    const scene_terms *terms;
    image_reader *read_image;       // as in scene_request
    crash_guard *survives;          // likewise
    double fps;                     // the scene's, once its cloths are reached
    bool released_presets;          // as in scene_request
    const struct earlier_fit *fits; // of the U3M files so far
    problem *problem;
} loader;

typedef struct field field;

// A value in the scene, with what is needed to read it and to complain about it.
typedef struct entry {
    loader *loader;
    const char *key;
    const node *node;   // NULL if the key is absent
    const field *field; // NULL unless a table led here
} entry;

#define REJECT(e, ...)                                                                             \
    BAD_INPUT_AT((e)->loader->problem, (e)->node->origin, (e)->node->line, __VA_ARGS__)

typedef bool reader(const entry *e, void *target);

typedef struct range {
    double min, max;
    const char *text; // follows "must be"
} range;

// A table ends with a field that has no key. Fields are read in the table's order.
struct field {
    const char *key;
    reader *read; // NULL: the map's own reader fetches it with entry_child
    size_t offset;
    size_t keys_offset; // of its value_keys, if it may be keyed in time; or 0
    bool required;
    bool unlimited;             // its default means infinity, so `.inf` leaves that
    bool unlisted;              // left out of the scene's settings, unless settings.c names it
    const char *if_infinite;    // for any other number: what would be wrong, and the remedy
    const range *range;         // of numbers; NULL allows any
    const field *fields;        // of a map
    const char *const *choices; // for read_choice
};

// Refuses unknown, repeated and missing keys, and reads the rest into the struct at `target`.
bool read_fields(const entry *map, const field *fields, void *target);

// Finds which of `keys`, a list that ends with NULL, the map has; it must have exactly one.
bool pick_one_key(const entry *map, const char *const *keys, int *index);

entry entry_child(const entry *map, const char *key);
entry entry_item(const entry *list, size_t index);

bool check_list(const entry *e);

// Checks that the entry is a list, and gives zeroed room for its items. NULL on failure.
void *allocate_items(const entry *list, size_t item_size, uint32_t *count);

// Keeps the entry's FILE:LINE for later messages.
bool keep_source(const entry *e, const char **source);

// Reads a map into the struct that the field's own table describes.
reader read_section;

// "'KEY' must be WANTED, not ...". Always false.
bool reject_kind(const entry *e, const char *wanted);

// Word processors and web pages put in dashes, quotes and spaces that pass for the plain ones.
bool is_ascii(const char *text);
#define RETYPE "retype it, as it has a character that is not plain ASCII"
